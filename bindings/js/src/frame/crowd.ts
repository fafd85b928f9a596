import type { Owner } from "../boundary/owner.js";
import type { Reply } from "../boundary/reply.js";
import type { Request } from "../boundary/request.js";
import type { EffectId, ImpactId, Walker } from "../ids.js";
import { List } from "../list.js";
import { writeMask } from "./contacts.js";

export interface WalkerSettings {
  /** Even ones, from 0, are left feet. */
  feet: number;
  /** What its steps are, such as a boot or a hoof. By default, the fallback impact. */
  impact?: ImpactId | null;
  /** Fills in the sounds, dust and track that a step's effect leaves unset. */
  defaultEffect?: EffectId | null;
  /** Multiplies its sounds' volume. */
  volume?: number;
  /** The scale of its dust, spawns and tracks. */
  scale?: number;
  /** How far its tracks are lifted along the normal. */
  trackOffset?: number;
  /** How far it moves between two steps of one foot. 1.4 m by default. */
  stride?: number;
  /** The least time between two steps of one foot. 0.1 s by default. */
  wait?: number;
  /** The physics layers that are ground to it, a bit for each. All by default. */
  groundLayers?: number;
  /** The states, from 0 to 63, in which it takes steps. With none, all do. */
  allowedStates?: readonly number[];
  /** Plays the sounds of a blend's two heaviest surfaces, at volumes by weight. */
  crossfade?: boolean;
  /** The pool that its tracks go to, from 0, the default, to 255. */
  pool?: number;
}

/** How many steps were taken, and how many were skipped for each reason. */
export type StepCounts = Record<
  "steps" | "inactive" | "state" | "waiting" | "notGround" | "replaced" | "inAir",
  number
>;

export class DueFoot {
  walker: Walker = 0n;
  walkerIndex = 0;
  foot = 0;

  /** @internal */
  read(reply: Reply): void {
    this.walker = reply.handle();
    this.walkerIndex = reply.integer();
    this.foot = reply.integer();
  }
}

function writeSettings(request: Request, settings: WalkerSettings): Request {
  request.number(settings.feet).maybeNumber(settings.impact).maybeNumber(settings.defaultEffect);
  request.maybeNumber(settings.volume).maybeNumber(settings.scale).maybeNumber(settings.trackOffset);
  request.maybeNumber(settings.stride).maybeNumber(settings.wait);
  writeMask(request, settings.groundLayers).list(settings.allowedStates ?? []);
  return request.flag(settings.crossfade ?? false).maybeNumber(settings.pool);
}

/** Walkers, whose steps come from your animations' events or from the distance that they move. */
export class Crowd {
  readonly #frame: Owner;
  readonly #due = new List(DueFoot);

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  add(settings: WalkerSettings): Walker {
    return writeSettings(this.#frame.request(), settings).call("crowd_add").handle();
  }

  remove(walker: Walker): void {
    this.#frame.request().handle(walker).call("crowd_remove");
  }

  /** A small number that no other walker has, for tables of your own. Numbers start at 0 and are reused. */
  indexOf(walker: Walker): number {
    return this.#frame.request().handle(walker).call("crowd_index_of").integer();
  }

  walkers(): Walker[] {
    return this.#frame.request().call("crowd_walkers").value();
  }

  /** Replaces all of a walker's settings. The number of feet cannot change. */
  setSettings(walker: Walker, settings: WalkerSettings): void {
    writeSettings(this.#frame.request().handle(walker), settings).call("crowd_set_settings");
  }

  /** An inactive walker takes no steps. */
  setActive(walker: Walker, active: boolean): void {
    this.#frame.request().handle(walker).flag(active).call("crowd_set_active");
  }

  /** Says what a walker is doing, by a number of your own. See `allowedStates`. */
  setState(walker: Walker, state: number): void {
    this.#frame.request().handle(walker).number(state).call("crowd_set_state");
  }

  /** Caps the steps that a frame samples. The rest are deferred, and served oldest first. */
  setCap(steps: number | null): void {
    this.#frame.request().numberOrNull(steps).call("crowd_set_cap");
  }

  /** Moves each walker by the distance at its index, and gives the feet that have come down. */
  walk(distances: Float32Array): List<DueFoot> {
    return this.#due.read(this.#frame.request().float32s(distances, distances.length).call("crowd_walk"));
  }

  /** Those of one walker, or of all that there have ever been. */
  counts(walker?: Walker): StepCounts {
    return this.#frame.request().maybeHandle(walker).call("crowd_counts").value();
  }
}

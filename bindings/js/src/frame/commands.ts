import type { Owner } from "../boundary/owner.js";
import { List } from "../list.js";
import { Decal, Dust, FrameEvent, Sound, Spawn, StateChange } from "./events.js";
import { Loop, Scrape, SkidMark } from "./loops.js";

/** What the last `resolve` asks of the engine. */
export class Commands {
  readonly #frame: Owner;
  readonly #events = new List(FrameEvent);
  readonly #sounds = new List(Sound);
  readonly #dust = new List(Dust);
  readonly #spawns = new List(Spawn);
  readonly #states = new List(StateChange);
  readonly #decals = new List(Decal);
  readonly #loops = new List(Loop);
  readonly #scrapes = new List(Scrape);
  readonly #skidMarks = new List(SkidMark);
  readonly #tracks = new List(SkidMark);

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  /** One for each step that was taken, then for each strike that met anything, and then two for each blow of a collision. */
  events(): List<FrameEvent> {
    return this.#events.read(this.#frame.request().call("commands_events"));
  }

  sounds(): List<Sound> {
    return this.#sounds.read(this.#frame.request().call("commands_sounds"));
  }

  dust(): List<Dust> {
    return this.#dust.read(this.#frame.request().call("commands_dust"));
  }

  spawns(): List<Spawn> {
    return this.#spawns.read(this.#frame.request().call("commands_spawns"));
  }

  states(): List<StateChange> {
    return this.#states.read(this.#frame.request().call("commands_states"));
  }

  /** The new decals, for an engine with a pool of its own. Others draw `frame.decals.all()`. */
  decals(): List<Decal> {
    return this.#decals.read(this.#frame.request().call("commands_decals"));
  }

  /** In the order to do them. */
  loops(): List<Loop> {
    return this.#loops.read(this.#frame.request().call("commands_loops"));
  }

  /** In the order to do them. */
  scrapes(): List<Scrape> {
    return this.#scrapes.read(this.#frame.request().call("commands_scrapes"));
  }

  /** The new stretches, for an engine that keeps its own. Others draw `frame.marks.all()`. */
  skidMarks(): List<SkidMark> {
    return this.#skidMarks.read(this.#frame.request().call("commands_skid_marks"));
  }

  /** Likewise those of wheels that only roll. */
  tracks(): List<SkidMark> {
    return this.#tracks.read(this.#frame.request().call("commands_tracks"));
  }
}

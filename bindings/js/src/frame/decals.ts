// The decals and the marks that are showing. Each follows its receiver.

import { type Owner, writeOwner } from "../boundary/owner.js";
import type { Reply } from "../boundary/reply.js";
import type { AssetId } from "../ids.js";
import { List } from "../list.js";
import type { World } from "../world/world.js";
import { Decal } from "./events.js";
import { SkidMark } from "./loops.js";

export interface DecalSettings {
  /** How many of the newest stay opaque. 100 by default. */
  intact?: number;
  /** How many before those are dimmed. 20 by default. */
  dimmed?: number;
  /** How many before those may be fading out at once. 40 by default. */
  fading?: number;
  /** 1 s by default. */
  fadeTime?: number;
  /** Rejects a decal that has a corner farther than this from its receiver. It costs four searches a decal. */
  maxOverhang?: number;
  /** The width and length of a decal with no size of its own. 0.3 m each by default. */
  defaultSize?: readonly [number, number];
}

export class PooledDecal extends Decal {
  /** The same for as long as it shows, for your own array of instances. */
  index = 0;
  opacity = NaN;

  /** @internal */
  override read(reply: Reply): void {
    super.read(reply);
    this.index = reply.integer();
    this.opacity = reply.words[reply.next()];
  }
}

export class RemovedDecal {
  index = 0;

  /** @internal */
  read(reply: Reply): void {
    this.index = reply.integer();
  }
}

export class DecalPool {
  readonly #frame: Owner;
  readonly #all = new List(PooledDecal);
  readonly #removed = new List(RemovedDecal);

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  /** Replaces all the settings of a pool, from 0 to 255. Only a pool's own decals push out those in it. */
  setSettings(pool: number, settings: DecalSettings): void {
    const request = this.#frame.request().number(pool);
    request.maybeNumber(settings.intact).maybeNumber(settings.dimmed).maybeNumber(settings.fading);
    request.maybeNumber(settings.fadeTime).maybeNumber(settings.maxOverhang);
    if (request.has(settings.defaultSize)) request.numbers(settings.defaultSize, 2);
    request.call("decals_set_settings");
  }

  /** Gives a decal its own width and length, for `maxOverhang`. */
  setSize(world: World, asset: AssetId, size: readonly [number, number]): void {
    writeOwner(this.#frame.request(), world).number(asset).numbers(size, 2).call("decals_set_size");
  }

  /** The decals to draw, oldest first. */
  all(): List<PooledDecal> {
    return this.#all.read(this.#frame.request().call("decals_all"));
  }

  /** Those that went in the last frame. Hide them before you show `all`, which may reuse their indices. */
  removed(): List<RemovedDecal> {
    return this.#removed.read(this.#frame.request().call("decals_removed"));
  }

  /** Has the next frame remove them all. */
  clear(): void {
    this.#frame.request().call("decals_clear");
  }
}

export class Marks {
  readonly #frame: Owner;
  readonly #all = new List(SkidMark);

  /** @internal */
  constructor(frame: Owner) {
    this.#frame = frame;
  }

  /** The newest stretches of skid marks and tracks, oldest first. */
  all(): List<SkidMark> {
    return this.#all.read(this.#frame.request().call("marks_all"));
  }

  /** Sets how many it keeps, which is 1,024 at first. */
  setCapacity(stretches: number): void {
    this.#frame.request().number(stretches).call("marks_set_capacity");
  }

  clear(): void {
    this.#frame.request().call("marks_clear");
  }
}

// The commands of wheels and of bodies that slide.

import type { Reply } from "../boundary/reply.js";
import type { AssetId, Collider, EffectId, Vehicle } from "../ids.js";
import { unsetTriple } from "../list.js";

const KINDS = ["roll", "skid"] as const;
const CHANNELS = ["first", "second", "medium"] as const;
const ACTIONS = ["start", "change", "stop"] as const;

export type LoopKind = (typeof KINDS)[number];

/** Start, change or stop a sound and dust that go on. */
export abstract class Playing {
  /** Tells apart those that play at once: a surface's, another's in a crossfade or a scrape, and the medium's. */
  channel: (typeof CHANNELS)[number] = "first";
  action: (typeof ACTIONS)[number] = "start";
  /** What is new. Restart the clip only for `sound`. */
  readonly changed = { effect: false, sound: false, volume: false, strength: false };
  effect: EffectId = 0;
  strength = NaN;
  /** The clip to loop. There is none while it lacks a voice. */
  sound: AssetId | null = null;
  /** The strength is not in it. */
  volume = NaN;
  pitch = NaN;
  dust: AssetId | null = null;
  dustCount = 0;

  /** @internal */
  readPlaying(reply: Reply): void {
    this.channel = CHANNELS[reply.integer()];
    this.action = ACTIONS[reply.integer()];
    this.changed.effect = reply.flag();
    this.changed.sound = reply.flag();
    this.changed.volume = reply.flag();
    this.changed.strength = reply.flag();
    this.effect = reply.integer();
    this.strength = reply.words[reply.next()];
    this.sound = reply.maybeInteger();
    this.volume = reply.words[reply.next()];
    this.pitch = reply.words[reply.next()];
    this.dust = reply.maybeInteger();
    this.dustCount = reply.words[reply.next()];
  }
}

/** A wheel's loop, which is known by its vehicle, wheel, kind and channel. */
export class Loop extends Playing {
  vehicle: Vehicle = 0n;
  vehicleIndex = 0;
  wheel = 0;
  kind: LoopKind = "roll";

  /** @internal */
  read(reply: Reply): void {
    this.vehicle = reply.handle();
    this.vehicleIndex = reply.integer();
    this.wheel = reply.integer();
    this.kind = KINDS[reply.integer()];
    this.readPlaying(reply);
  }
}

/** The loop of two bodies that slide, which is known by its bodies and its channel. */
export class Scrape extends Playing {
  /** The lesser first. */
  readonly bodies = [NaN, NaN];
  readonly position = unsetTriple();

  /** @internal */
  read(reply: Reply): void {
    reply.numbers(this.bodies);
    reply.numbers(this.position);
    this.readPlaying(reply);
  }
}

/** A stretch of a skid mark or of a rolling wheel's track. */
export class SkidMark {
  vehicle: Vehicle = 0n;
  vehicleIndex = 0;
  wheel = 0;
  kind: LoopKind = "roll";
  asset: AssetId = 0;
  receiver: Collider | null = null;
  readonly from = unsetTriple();
  readonly to = unsetTriple();
  readonly normal = unsetTriple();
  /** The wheel's, which is 0 unless it was given one. */
  width = NaN;
  strength = NaN;
  /** Whether it starts a new mark. */
  first = false;

  /** @internal */
  read(reply: Reply): void {
    this.vehicle = reply.handle();
    this.vehicleIndex = reply.integer();
    this.wheel = reply.integer();
    this.kind = KINDS[reply.integer()];
    this.asset = reply.integer();
    this.receiver = reply.maybeHandle();
    reply.numbers(this.from);
    reply.numbers(this.to);
    reply.numbers(this.normal);
    this.width = reply.words[reply.next()];
    this.strength = reply.words[reply.next()];
    this.first = reply.flag();
  }
}

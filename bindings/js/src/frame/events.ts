// A frame's events, and the commands that happen once. Each command's `event` is the index of its cause.

import type { Reply } from "../boundary/reply.js";
import type { AssetId, Collider, EffectId, Emitter, ImpactId, SurfaceId, Walker } from "../ids.js";
import { unsetTriple } from "../list.js";

const MAKERS = ["foot", "strike", "collision"] as const;

/** A step, a strike or one side of a blow. Each gives exactly one, whatever is throttled or silent. */
export class FrameEvent {
  who: (typeof MAKERS)[number] = "foot";
  /** A step's walker, its index and its foot. Others have `null`, −1 and −1. */
  walker: Walker | null = null;
  walkerIndex = -1;
  foot = -1;
  /** Its index among the frame's strikes, of which casts come last, or among its collisions. A step has −1. */
  index = -1;
  /** A strike's. */
  emitter: Emitter | null = null;
  /** Which of a collision's two hits. Others have −1. */
  side = -1;
  readonly position = unsetTriple();
  readonly normal = unsetTriple();
  collider: Collider | null = null;
  surface: SurfaceId = 0;
  impact: ImpactId | null = null;
  effect: EffectId | null = null;
  volume = NaN;
  strength = NaN;
  /** The other body's surface. */
  with: SurfaceId | null = null;
  medium: SurfaceId | null = null;
  depth = NaN;
  mediumEffect: EffectId | null = null;
  /** The next heaviest surface under a step that crossfades, its effect, and its share of the two. */
  secondSurface: SurfaceId | null = null;
  secondEffect: EffectId | null = null;
  secondWeight = NaN;
  /** It happened before a rollback too. The game's logic may need it again, but audio middleware should skip it. */
  repeated = false;

  #readWho(reply: Reply): void {
    this.who = MAKERS[reply.integer()];
    const isStep = this.who === "foot";
    this.walker = isStep ? reply.handle() : null;
    this.walkerIndex = isStep ? reply.integer() : -1;
    this.foot = isStep ? reply.integer() : -1;
    this.index = isStep ? -1 : reply.integer();
    this.emitter = this.who === "strike" ? reply.maybeHandle() : null;
    this.side = this.who === "collision" ? reply.integer() : -1;
  }

  /** @internal */
  read(reply: Reply): void {
    this.#readWho(reply);
    reply.numbers(this.position);
    reply.numbers(this.normal);
    this.collider = reply.maybeHandle();
    this.surface = reply.integer();
    this.impact = reply.maybeInteger();
    this.effect = reply.maybeInteger();
    this.volume = reply.words[reply.next()];
    this.strength = reply.words[reply.next()];
    this.with = reply.maybeInteger();
    this.medium = reply.maybeInteger();
    this.depth = reply.words[reply.next()];
    this.mediumEffect = reply.maybeInteger();
    this.secondSurface = reply.maybeInteger();
    this.secondEffect = reply.maybeInteger();
    this.secondWeight = reply.words[reply.next()];
    this.repeated = reply.flag();
  }
}

/** Play a clip once. */
export class Sound {
  event = 0;
  effect: EffectId = 0;
  asset: AssetId = 0;
  readonly position = unsetTriple();
  volume = NaN;
  pitch = NaN;

  /** @internal */
  read(reply: Reply): void {
    this.event = reply.integer();
    this.effect = reply.integer();
    this.asset = reply.integer();
    reply.numbers(this.position);
    this.volume = reply.words[reply.next()];
    this.pitch = reply.words[reply.next()];
  }
}

/** Spawn an asset. */
export class Spawn {
  event = 0;
  asset: AssetId = 0;
  readonly position = unsetTriple();
  readonly normal = unsetTriple();
  scale = NaN;

  /** @internal */
  read(reply: Reply): void {
    this.event = reply.integer();
    this.asset = reply.integer();
    reply.numbers(this.position);
    reply.numbers(this.normal);
    this.scale = reply.words[reply.next()];
  }
}

/** Emit particles. */
export class Dust {
  event = 0;
  asset: AssetId = 0;
  count = 0;
  readonly position = unsetTriple();
  readonly normal = unsetTriple();
  scale = NaN;

  /** @internal */
  read(reply: Reply): void {
    this.event = reply.integer();
    this.asset = reply.integer();
    this.count = reply.words[reply.next()];
    reply.numbers(this.position);
    reply.numbers(this.normal);
    this.scale = reply.words[reply.next()];
  }
}

/** Set a state on the collider that was hit. */
export class StateChange {
  event = 0;
  state: AssetId = 0;
  collider: Collider = 0n;

  /** @internal */
  read(reply: Reply): void {
    this.event = reply.integer();
    this.state = reply.integer();
    this.collider = reply.handle();
  }
}

/** Place a decal. */
export class Decal {
  event = 0;
  asset: AssetId = 0;
  receiver: Collider | null = null;
  /** Its centre, already lifted. */
  readonly position = unsetTriple();
  readonly normal = unsetTriple();
  /** The way that its toes point, square to the normal. */
  readonly forward = unsetTriple();
  scale = NaN;
  lift = NaN;
  /** Flip it from side to side: it is a left foot's. */
  mirrored = false;
  pool = 0;

  /** @internal */
  read(reply: Reply): void {
    this.event = reply.integer();
    this.asset = reply.integer();
    this.receiver = reply.maybeHandle();
    reply.numbers(this.position);
    reply.numbers(this.normal);
    reply.numbers(this.forward);
    this.scale = reply.words[reply.next()];
    this.lift = reply.words[reply.next()];
    this.mirrored = reply.flag();
    this.pool = reply.integer();
  }
}

// The answer to one hit or cast.

import type { Reply } from "../boundary/reply.js";
import { type Collider, type EffectId, SOURCES, type Source, type SurfaceId } from "../ids.js";
import { unsetTriple } from "../list.js";

/** The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge. */
export class Blend {
  /** Heaviest first. Entries that are not needed repeat the first. */
  readonly surfaces: SurfaceId[] = [0, 0, 0, 0];
  /** They sum to 1. Entries that are not needed have 0. */
  readonly weights = [NaN, NaN, NaN, NaN];
  /** Mixed by weight. */
  friction = NaN;
  rollingResistance = NaN;

  /** @internal */
  read(reply: Reply): this {
    for (let index = 0; index < 4; index++) this.surfaces[index] = reply.integer();
    reply.numbers(this.weights);
    this.friction = reply.words[reply.next()];
    this.rollingResistance = reply.words[reply.next()];
    return this;
  }
}

/** What a cast has met. */
export class Contact {
  readonly point = unsetTriple();
  /** Of length 1, facing against the cast. */
  readonly normal = unsetTriple();
  distance = NaN;
  /** Its number in its mesh's file. A terrain has none. */
  triangle: number | null = null;
  /** Whether the cast met the side that an engine draws. */
  front = false;

  /** @internal */
  read(reply: Reply): this {
    reply.numbers(this.point);
    reply.numbers(this.normal);
    this.distance = reply.words[reply.next()];
    this.triangle = reply.maybeInteger();
    this.front = reply.flag();
    return this;
  }
}

/** Keep one, and give it to each call to fill, and those calls make no garbage. They reuse its contact and blend too. */
export class Answer {
  /** After conditions. A miss and an invalid hit have the fallback surface. */
  surface: SurfaceId = 0;
  /** What decided it. */
  source: Source = "invalid";
  collider: Collider | null = null;
  /** What the impact does on this surface. */
  effect: EffectId | null = null;
  /** Whether a decal may be left. */
  decals = false;
  /** The surface's friction, times its grip for the impact. */
  friction = NaN;
  rollingResistance = NaN;
  /** What the hit is in, such as water or tall grass, beside the ground that it is on. */
  medium: SurfaceId | null = null;
  /** How far under the top of its medium it is. In none, 0. */
  depth = NaN;
  /** What the impact does in that medium. */
  mediumEffect: EffectId | null = null;
  /** Whether a condition is on, and a roof or the collider keeps it off. */
  sheltered = false;
  /** What a cast met. A miss has none, and nor has a hit, whose point you already know. */
  contact: Contact | null = null;
  /** There is one only if it was asked for. */
  blend: Blend | null = null;
  #contact: Contact | undefined;
  #blend: Blend | undefined;

  /** @internal */
  read(reply: Reply): this {
    this.surface = reply.integer();
    this.source = SOURCES[reply.integer()];
    this.collider = reply.maybeHandle();
    this.effect = reply.maybeInteger();
    this.decals = reply.flag();
    this.friction = reply.words[reply.next()];
    this.rollingResistance = reply.words[reply.next()];
    this.medium = reply.maybeInteger();
    this.depth = reply.words[reply.next()];
    this.mediumEffect = reply.maybeInteger();
    this.sheltered = reply.flag();
    this.contact = reply.flag() ? (this.#contact ??= new Contact()).read(reply) : null;
    this.blend = reply.flag() ? (this.#blend ??= new Blend()).read(reply) : null;
    return this;
  }
}

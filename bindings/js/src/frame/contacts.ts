// What touches the level in a frame. Each is copied as it is added, so you may keep one object and change it for the next.

import type { Request } from "../boundary/request.js";
import type { Emitter, ImpactId, Vector } from "../ids.js";
import { type Cast, type Hit, type Manner, refuseHitField, startCast, startHit } from "../world/hits.js";

interface Grounded {
  /** The normal at the hit, of any length. By default it is up. */
  normal?: Vector | null;
}

/** A cast finds its own normal. */
interface Seeking {
  normal?: never;
}

interface Rolling {
  /** The direction along which the wheel's width lies. With none, the wheel is a point. */
  axle?: Vector | null;
  /** How strongly it rolls, in a unit of your own. At 0, the default, its loop is off. Each new value gives a command. */
  roll?: number;
  /** How strongly it skids, in the same way. Above 0, it leaves skid marks too. */
  skid?: number;
}

interface Stepping {
  /** The way that its toes point. With none, the track is turned at random. */
  heading?: Vector | null;
  /** Multiplies the walker's volume for this step. */
  volume?: number;
}

interface Blow {
  /** Whose sound it is. Blows with none share one emitter. */
  emitter?: Emitter | null;
  /** Multiplies its sounds' volume. */
  volume?: number;
  /** The scale of its dust, spawns and decal. */
  scale?: number;
  /** The pool that its decal goes to, from 0, the default, to 255. */
  pool?: number;
}

interface Striking extends Blow {
  /** The way that its decal points. With none, it is turned at random. */
  heading?: Vector | null;
  /** How far its decal is lifted along the normal. */
  lift?: number;
}

/** Its effects are chosen by its vehicle's settings, its `roll` and its `skid`. */
export interface WheelContact extends Omit<Hit, keyof Manner>, Grounded, Rolling {}
/** Its effects are chosen as a `WheelContact`'s are. */
export interface WheelCast extends Omit<Cast, keyof Manner>, Seeking, Rolling {}
export interface FootContact extends Hit, Grounded, Stepping {
  /** The physics layers of what it touches, a bit for each. All by default. */
  layers?: number;
  /** A trigger is never ground. */
  trigger?: boolean;
}
export interface FootCast extends Cast, Seeking, Stepping {
  // Only a `FootContact` has these.
  layers?: never;
  trigger?: never;
}
export interface Strike extends Hit, Grounded, Striking {}
export interface StrikeCast extends Cast, Seeking, Striking {}

/** One side of a collision. It has the collision's strength, and is made `with` the other side's surface. */
export type CollisionHit = Omit<Hit, "strength" | "with">;

/** A point at which two bodies touch. Its normal is the first body's. */
export interface Collision extends Grounded, Blow {
  /** Whole numbers of your own, under 2³², which tell one pair from another. */
  bodies: ArrayLike<number>;
  /** The point on each body, with the impact of a blow. */
  hits: readonly [CollisionHit, CollisionHit];
  /** How hard they meet, such as the speed at which they close. At 0 there is no blow. */
  strength: number;
  /** The impact whose effects loop while they slide. */
  scrape?: ImpactId | null;
  /** How strongly they slide. */
  slide?: number;
}

/** The module reads a strength after every hit or cast, though it never uses a wheel's. */
const UNUSED_STRENGTH = 1;

/** JavaScript's bit operators give signed results, and a mask has no sign. */
export function writeMask(request: Request, mask: number | undefined): Request {
  return request.maybeNumber(typeof mask === "number" ? mask >>> 0 : mask);
}

export function writeWheel(request: Request, wheel: WheelContact): Request {
  startHit(request, wheel, "addWheelCast");
  request.number(UNUSED_STRENGTH);
  const roll = wheel.roll ?? 0;
  const skid = wheel.skid ?? 0;
  request.words[request.next("roll", typeof roll)] = roll;
  request.words[request.next("skid", typeof skid)] = skid;
  return request.maybeVector(wheel.axle).maybeVector(wheel.normal);
}

export function writeWheelCast(request: Request, wheel: WheelCast): Request {
  refuseHitField("normal", wheel.normal, "addWheel");
  startCast(request, wheel, "addWheel");
  request.number(UNUSED_STRENGTH);
  const roll = wheel.roll ?? 0;
  const skid = wheel.skid ?? 0;
  request.words[request.next("roll", typeof roll)] = roll;
  request.words[request.next("skid", typeof skid)] = skid;
  return request.maybeVector(wheel.axle);
}

export function writeFoot(request: Request, foot: FootContact): Request {
  startHit(request, foot, "addFootCast");
  const strength = foot.strength ?? 1;
  const volume = foot.volume ?? 1;
  request.words[request.next("strength", typeof strength)] = strength;
  request.words[request.next("volume", typeof volume)] = volume;
  request.maybeVector(foot.heading).maybeVector(foot.normal);
  return writeMask(request, foot.layers).flag(foot.trigger ?? false);
}

export function writeFootCast(request: Request, foot: FootCast): Request {
  refuseHitField("normal", foot.normal, "addFoot");
  refuseHitField("layers", foot.layers, "addFoot");
  refuseHitField("trigger", foot.trigger, "addFoot");
  startCast(request, foot, "addFoot");
  const strength = foot.strength ?? 1;
  const volume = foot.volume ?? 1;
  request.words[request.next("strength", typeof strength)] = strength;
  request.words[request.next("volume", typeof volume)] = volume;
  return request.maybeVector(foot.heading);
}

export function writeStrike(request: Request, strike: Strike): Request {
  startHit(request, strike, "addStrikeCast");
  const strength = strike.strength ?? 1;
  const volume = strike.volume ?? 1;
  const scale = strike.scale ?? 1;
  const lift = strike.lift ?? 0;
  request.words[request.next("strength", typeof strength)] = strength;
  request.words[request.next("volume", typeof volume)] = volume;
  request.words[request.next("scale", typeof scale)] = scale;
  request.words[request.next("lift", typeof lift)] = lift;
  request.maybeVector(strike.heading).maybeVector(strike.normal);
  return request.maybeHandle(strike.emitter).maybeNumber(strike.pool);
}

export function writeStrikeCast(request: Request, strike: StrikeCast): Request {
  refuseHitField("normal", strike.normal, "addStrike");
  startCast(request, strike, "addStrike");
  const strength = strike.strength ?? 1;
  const volume = strike.volume ?? 1;
  const scale = strike.scale ?? 1;
  const lift = strike.lift ?? 0;
  request.words[request.next("strength", typeof strength)] = strength;
  request.words[request.next("volume", typeof volume)] = volume;
  request.words[request.next("scale", typeof scale)] = scale;
  request.words[request.next("lift", typeof lift)] = lift;
  return request.maybeVector(strike.heading).maybeHandle(strike.emitter).maybeNumber(strike.pool);
}

export function writeCollision(request: Request, collision: Collision): Request {
  request.numbers(collision.bodies, 2);
  const strength = collision.strength;
  for (let side = 0; side < 2; side++) {
    startHit(request, collision.hits[side], "answerCast");
    request.words[request.next("strength", typeof strength)] = strength;
  }
  const slide = collision.slide ?? 0;
  const volume = collision.volume ?? 1;
  const scale = collision.scale ?? 1;
  request.words[request.next("slide", typeof slide)] = slide;
  request.words[request.next("volume", typeof volume)] = volume;
  request.words[request.next("scale", typeof scale)] = scale;
  request.maybeVector(collision.normal).maybeNumber(collision.scrape);
  return request.maybeHandle(collision.emitter).maybeNumber(collision.pool);
}

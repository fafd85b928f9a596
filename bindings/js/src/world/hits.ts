// What is asked: hits and casts, alone and in batches. You may keep these objects and change them for each call.

import { type Request, isGiven } from "../boundary/request.js";
import type { Collider, ImpactId, SurfaceId, Vector } from "../ids.js";

/** What chooses the effect of a hit or a cast. */
export interface Manner {
  /** By default, the fallback impact. */
  impact?: ImpactId | null;
  /** How hard it is, in the game's own units, for the variants of effects. 1 by default. */
  strength?: number;
  /** The other body's surface, for the variants of effects. */
  with?: SurfaceId | null;
}

/** A point that is already on something, such as a contact from a physics engine. */
export interface Hit extends Manner {
  position: Vector;
  /** With none, the nearest within `reach` answers. */
  collider?: Collider | null;
  /** The triangle's number in the mesh's file. It is a hint: a wrong one costs a search, not a wrong surface. */
  triangle?: number | null;
  // Only a cast has these.
  vector?: never;
  width?: never;
  samples?: never;
  skip?: never;
}

/** A segment that finds its own contact, as from a foot's bone or a wheel's hub. */
export interface Cast extends Manner {
  position: Vector;
  /** Its direction and its length. By default, straight down for `reach`. */
  vector?: Vector | null;
  /** A vector across it, such as a tyre's tread. */
  width?: Vector | null;
  /** How many parallel casts stand for the width, from 1 to 16. 5 by default. */
  samples?: number;
  /** The only collider that it may meet. */
  collider?: Collider | null;
  /** A collider that it passes through, such as its own vehicle. */
  skip?: Collider | null;
  // Only a hit has this.
  triangle?: never;
}

/** A batch, as a typed array for each field. */
export interface Columns {
  /** How many rows of the arrays to answer. By default, all of `positions`. */
  count?: number;
  /** Three numbers a row. */
  positions: Float32Array;
  /** 0 is none. */
  colliders?: BigUint64Array;
  /** 0 is none. */
  impacts?: Uint16Array;
  strengths?: Float32Array;
  /** Each row's `with`, or `NO_SURFACE`. */
  otherSurfaces?: Uint16Array;
}

export interface Hits extends Columns {
  /** `NO_TRIANGLE` or −1 is none. */
  triangles?: Uint32Array | Int32Array;
  // Only casts have these.
  vectors?: never;
  widths?: never;
  samples?: never;
  skips?: never;
}

export interface Casts extends Columns {
  /** Three numbers a row. */
  vectors?: Float32Array;
  /** Three numbers a row. */
  widths?: Float32Array;
  /** How many parallel casts stand for every width. */
  samples?: number;
  /** 0 is none. */
  skips?: BigUint64Array;
  // Only hits have this.
  triangles?: never;
}

/** Throws if a hit was given a field of a cast. `castCall` is the call that takes it. */
function refuseCastField(name: string, value: unknown, castCall: string): void {
  if (isGiven(value)) throw new TypeError(`only a cast has \`${name}\`: to cast, call \`${castCall}\``);
}

/** Throws if a cast was given a field of a hit. `hitCall` is the call that takes it. */
export function refuseHitField(name: string, value: unknown, hitCall: string): void {
  if (isGiven(value)) throw new TypeError(`only a hit has \`${name}\`: for a known point, call \`${hitCall}\``);
}

/** Writes all of a hit but its strength, which must follow. `Request.words` says why each caller writes that itself. */
export function startHit(request: Request, hit: Hit, castCall: string): Request {
  refuseCastField("vector", hit.vector, castCall);
  refuseCastField("width", hit.width, castCall);
  refuseCastField("samples", hit.samples, castCall);
  refuseCastField("skip", hit.skip, castCall);
  request.vector(hit.position).maybeHandle(hit.collider).maybeNumber(hit.triangle);
  return request.maybeNumber(hit.impact).maybeNumber(hit.with);
}

/** As `startHit`. */
export function startCast(request: Request, cast: Cast, hitCall: string): Request {
  refuseHitField("triangle", cast.triangle, hitCall);
  request.vector(cast.position).maybeVector(cast.vector).maybeVector(cast.width).maybeNumber(cast.samples);
  request.maybeHandle(cast.collider).maybeHandle(cast.skip);
  return request.maybeNumber(cast.impact).maybeNumber(cast.with);
}

export function writeHit(request: Request, hit: Hit, castCall: string): Request {
  startHit(request, hit, castCall);
  const strength = hit.strength ?? 1;
  request.words[request.next("strength", typeof strength)] = strength;
  return request;
}

export function writeCast(request: Request, cast: Cast, hitCall: string): Request {
  startCast(request, cast, hitCall);
  const strength = cast.strength ?? 1;
  request.words[request.next("strength", typeof strength)] = strength;
  return request;
}

/** The fields of one hit or cast, and the columns that a batch has for them. */
const PLURALS = new Map([
  ["position", "positions"],
  ["collider", "colliders"],
  ["triangle", "triangles"],
  ["vector", "vectors"],
  ["width", "widths"],
  ["skip", "skips"],
  ["impact", "impacts"],
  ["strength", "strengths"],
  ["with", "otherSurfaces"],
]);

function refuseSingulars(batch: Columns): void {
  for (const key in batch) {
    const plural = PLURALS.get(key);
    if (plural) throw new TypeError(`a batch has no \`${key}\`: give it \`${plural}\`, a typed array with every row's`);
  }
}

export function countOf(batch: Columns): number {
  refuseSingulars(batch);
  if (!(batch.positions instanceof Float32Array)) throw new TypeError("a batch's `positions` must be a Float32Array");
  const count = batch.count ?? batch.positions.length / 3;
  if (typeof count !== "number") throw new TypeError("a batch's `count` must be a number");
  if (!Number.isInteger(count) || count < 0) throw new RangeError(`a batch cannot have ${count} rows of three numbers`);
  return count;
}

function writeManners(request: Request, batch: Columns, count: number): Request {
  if (request.has(batch.impacts)) request.uint16s(batch.impacts, count);
  if (request.has(batch.strengths)) request.float32s(batch.strengths, count);
  if (request.has(batch.otherSurfaces)) request.uint16s(batch.otherSurfaces, count);
  return request;
}

export function writeHits(request: Request, hits: Hits): Request {
  refuseCastField("vectors", hits.vectors, "cast");
  refuseCastField("widths", hits.widths, "cast");
  refuseCastField("samples", hits.samples, "cast");
  refuseCastField("skips", hits.skips, "cast");
  const count = countOf(hits);
  request.number(count).float32s(hits.positions, 3 * count);
  if (request.has(hits.colliders)) request.handles(hits.colliders, count);
  if (request.has(hits.triangles)) request.uint32s(hits.triangles, count);
  return writeManners(request, hits, count);
}

export function writeCasts(request: Request, casts: Casts): Request {
  refuseHitField("triangles", casts.triangles, "resolve");
  const count = countOf(casts);
  request.number(count).float32s(casts.positions, 3 * count);
  if (request.has(casts.vectors)) request.float32s(casts.vectors, 3 * count);
  if (request.has(casts.widths)) request.float32s(casts.widths, 3 * count);
  request.maybeNumber(casts.samples);
  if (request.has(casts.colliders)) request.handles(casts.colliders, count);
  if (request.has(casts.skips)) request.handles(casts.skips, count);
  return writeManners(request, casts, count);
}

// Ids are small numbers, which last through loads and reloads. Handles are 64 bits, and go stale when their thing is removed.

/** From 0 with no gaps, so it can index a table of your own. */
export type SurfaceId = number;
/** From 1 with no gaps. In a typed array, 0 is none. */
export type ImpactId = number;
/** From 1 with no gaps. In a typed array, 0 is none. */
export type EffectId = number;
/** A sound, particles, a decal or a state, from 1 with no gaps. */
export type AssetId = number;
export type ConditionId = number;
export type PackId = number;

/** It works in the world that gave it, and in any other of the same packs, as in a worker. In a typed array, 0 is none. */
export type Collider = bigint;
/** A volume or paint that was added at run time. */
export type PatchId = bigint;
export type Walker = bigint;
export type Vehicle = bigint;
export type Emitter = bigint;

/** Three numbers: an array, a typed array, or the `Vector3` of three.js or Babylon.js. */
export type Vector = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
export type Triple = [x: number, y: number, z: number];
/** Sixteen numbers, column after column, so that the position is in 12 to 14. Both three.js and Babylon.js store them so. */
export type Matrix = ArrayLike<number>;

/** What stands for no surface in a typed array. */
export const NO_SURFACE = 0xffff;
/** What stands for no triangle in a typed array. It is what −1 becomes there. */
export const NO_TRIANGLE = 0xffffffff;

/** What can decide a surface, by its number in `Answers.sources`. */
export const SOURCES = [
  "invalid",
  "volume",
  "override",
  "overlay",
  "tag",
  "mask",
  "atlas",
  "material",
  "texture",
  "tree",
  "terrain",
  "fallback",
  "miss",
] as const;
export type Source = (typeof SOURCES)[number];

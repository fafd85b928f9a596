// The tiling texture that gives surfaces their grain.

import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping } from "three";

import { hash } from "../random.js";

const SIDE = 256;

/** Its four channels are blotches, speckles, paving and boards. Each is about a half on average. */
export function patternTexture() {
  const texels = new Uint8ClampedArray(4 * SIDE * SIDE);
  for (let i = 0; i < SIDE * SIDE; i++) {
    const u = (i % SIDE) / SIDE;
    const v = Math.floor(i / SIDE) / SIDE;
    texels[4 * i] = 255 * (0.5 * noise(u, v, 5) + 0.3 * noise(u, v, 13) + 0.2 * noise(u, v, 31));
    texels[4 * i + 1] = 255 * (0.35 * noise(u, v, 43) + 0.65 * noise(u, v, 128));
    texels[4 * i + 2] = 255 * courses(u, v, 8, 12);
    texels[4 * i + 3] = 255 * courses(v, u, 1, 12);
  }
  const texture = new DataTexture(new Uint8Array(texels.buffer), SIDE, SIDE);
  texture.wrapS = RepeatWrapping;
  texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 4;
  texture.needsUpdate = true;
  return texture;
}

/**
 * Value noise that repeats after this many cells.
 * @type {(u: number, v: number, cells: number) => number}
 */
function noise(u, v, cells) {
  const column = Math.floor(u * cells);
  const row = Math.floor(v * cells);
  const across = MathUtils.smoothstep(u * cells - column, 0, 1);
  /** @param {number} at */
  const along = (at) =>
    MathUtils.lerp(hash(column % cells, at % cells), hash((column + 1) % cells, at % cells), across);
  return MathUtils.lerp(along(row), along(row + 1), MathUtils.smoothstep(v * cells - row, 0, 1));
}

/**
 * Rows of blocks with dark joints, each row shifted along.
 * @type {(u: number, v: number, columns: number, rows: number) => number}
 */
function courses(u, v, columns, rows) {
  const row = Math.floor(v * rows);
  const along = (u * columns + 0.5 * row + 0.3 * hash(row, 1)) % columns;
  /** @param {number} at */
  const toEdge = (at) => 0.5 - Math.abs((at % 1) - 0.5);
  const toJoint = Math.min(toEdge(along) / columns, toEdge(v * rows) / rows);
  return MathUtils.smoothstep(toJoint, 0, 0.009) * (0.42 + 0.3 * hash(Math.floor(along), row));
}

// Asks about a grid of points on each triangle of a sheet, and packs the answers into one map. So a mask, a volume or a
// puddle shows where it is, even in the middle of a triangle.

import { Vector3 } from "three";

import { survey } from "../level/survey.js";

/** @import { Level } from "../level/level.js" */
/** @import { Sheet } from "./sheets.js" */
/** @typedef {{ triangle: number, columns: number, rows: number, first: number }} Grid `first` is its first answer's index. */

export const ATLAS_WIDTH = 1024;
const LONGEST_GRID = 512;
/** How far the points are drawn in towards a triangle's middle, so that its neighbours do not answer for its edges. */
const INSET = 0.01;

/**
 * The map, and where each corner of each triangle is on it.
 * @param {Level} level
 * @param {Sheet} sheet
 */
export function atlasOf(level, sheet) {
  const { grids, hits } = layGrids(level, sheet);
  const { surfaces, overlaid } = survey(level, hits);
  for (const grid of grids) {
    const end = grid.first + grid.columns * grid.rows;
    const own = surfaces.subarray(grid.first, end);
    if (sheet.role === "solid") eraseOverlays(own, overlaid.subarray(grid.first, end));
    if (own.every((surface) => surface === own[0])) Object.assign(grid, { columns: 1, rows: 1 });
  }

  const { corners, height } = shelve(grids);
  const answers = new Uint32Array(ATLAS_WIDTH * height);
  const texels = new Float32Array(6 * grids.length);
  for (const { triangle, columns, rows, first } of grids) {
    const [x, y] = corners[triangle];
    for (let row = 0; row < rows; row++) {
      answers.set(surfaces.subarray(first + row * columns, first + (row + 1) * columns), (y + row) * ATLAS_WIDTH + x);
    }
    texels.set([x, y, x + columns - 1, y, x, y + rows - 1], 6 * triangle);
  }
  return { answers, texels };
}

/**
 * A grid's columns run from a triangle's first corner to its second, and its rows to its third. Points past the far
 * side are moved back onto it.
 * @param {Level} level
 * @param {Sheet} sheet
 */
function layGrids(level, sheet) {
  const [origin, across, along, point] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
  /** @param {number} triangle */
  const read = (triangle) => {
    origin.fromArray(sheet.corners, 9 * triangle);
    across.fromArray(sheet.corners, 9 * triangle + 3).sub(origin);
    along.fromArray(sheet.corners, 9 * triangle + 6).sub(origin);
  };
  /** @param {Vector3} side */
  const pointsOn = (side) => Math.min(LONGEST_GRID, Math.round(side.length() / sheet.spacing) + 1);

  let count = 0;
  const grids = sheet.numbers.map((_, triangle) => {
    read(triangle);
    const grid = { triangle, columns: pointsOn(across), rows: pointsOn(along), first: count };
    count += grid.columns * grid.rows;
    return grid;
  });

  const hits = {
    positions: new Float32Array(3 * count),
    colliders: new BigUint64Array(count),
    triangles: new Uint32Array(count),
  };
  for (const { triangle, columns, rows, first } of grids) {
    read(triangle);
    hits.colliders.fill(sheet.colliders[triangle], first, first + columns * rows);
    hits.triangles.fill(sheet.numbers[triangle], first, first + columns * rows);
    for (let i = 0; i < columns * rows; i++) {
      const u = columns > 1 ? (i % columns) / (columns - 1) : 1 / 3;
      const v = rows > 1 ? Math.floor(i / columns) / (rows - 1) : 1 / 3;
      const excess = Math.max(0, u + v - 1) / 2;
      point.copy(origin);
      point.addScaledVector(across, (u - excess) * (1 - INSET) + INSET / 3);
      point.addScaledVector(along, (v - excess) * (1 - INSET) + INSET / 3);
      level.inPack(point, point).toArray(hits.positions, 3 * (first + i));
    }
  }
  return { grids, hits };
}

/**
 * An overlay is drawn sharply by its own mesh, so the ground under it takes the answer beside it.
 * @type {(surfaces: Uint32Array, overlaid: Uint8Array) => void}
 */
function eraseOverlays(surfaces, overlaid) {
  let bare = overlaid.indexOf(0);
  for (let i = 0; bare >= 0 && i < surfaces.length; i++) {
    if (overlaid[i]) surfaces[i] = surfaces[bare];
    else bare = i;
  }
}

/**
 * Packs the grids onto shelves, tallest first.
 * @param {Grid[]} grids
 */
function shelve(grids) {
  /** @type {number[][]} */
  const corners = new Array(grids.length);
  let x = ATLAS_WIDTH;
  let y = 0;
  let height = 0;
  for (const { triangle, columns, rows } of [...grids].sort((a, b) => b.rows - a.rows)) {
    if (x + columns > ATLAS_WIDTH) {
      x = 0;
      y = height;
      height += rows;
    }
    corners[triangle] = [x, y];
    x += columns;
  }
  return { corners, height };
}

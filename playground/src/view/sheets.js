// Sorts the triangles of all the level's meshes into sheets: neighbours that are drawn, and asked about, together.

import { Box3, Matrix4, Triangle, Vector3 } from "three";

/** @import { Level } from "../level/level.js" */

/** About how many answers colour all of a level's meshes, and their finest spacing in metres. */
const ANSWER_BUDGET = 1_000_000;
const FINEST = 0.16;
/** A sheet is a cell of a grid this many wide, unless that would hold too many triangles. */
const CELLS = 6;
const MOST_TRIANGLES = 20_000;

export class Sheet {
  /** @type {number[]} Nine for each triangle, in metres. Its first corner faces its longest side. */
  corners = [];
  /** @type {bigint[]} */
  colliders = [];
  /** @type {number[]} Each triangle's number in its mesh. */
  numbers = [];
  bounds = new Box3();
  /** The distance between answers, in metres. */
  spacing = FINEST;

  /** @param {"solid" | "overlay" | "medium"} role */
  constructor(role) {
    this.role = role;
  }

  /** @type {(corners: Vector3[], collider: bigint, number: number) => void} */
  add(corners, collider, number) {
    const opposite = corners.map((_, i) => corners[(i + 1) % 3].distanceToSquared(corners[(i + 2) % 3]));
    const first = opposite.indexOf(Math.max(...opposite));
    for (let i = first; i < first + 3; i++) {
      corners[i % 3].toArray(this.corners, this.corners.length);
      this.bounds.expandByPoint(corners[i % 3]);
    }
    this.colliders.push(collider);
    this.numbers.push(number);
  }
}

/** @param {Level} level */
export function sheetsOf(level) {
  /** @type {Sheet[]} */
  const sheets = [];
  /** @type {Map<string, Sheet>} */
  const filling = new Map();
  const size = level.bounds.getSize(new Vector3());
  const cell = Math.max(size.x, size.z, 1) / CELLS;
  const triangle = new Triangle();
  const corners = [triangle.a, triangle.b, triangle.c];
  let totalArea = 0;

  for (const mesh of level.colliders.filter(({ kind }) => kind === "mesh")) {
    const role = mesh.mediumReach !== null ? "medium" : mesh.isOverlay ? "overlay" : "solid";
    const transform = new Matrix4().fromArray(mesh.transform).premultiply(level.fromPack);
    const coordinates = level.world.triangles(mesh.handle);
    for (let number = 0; number < coordinates.length / 9; number++) {
      corners.forEach((corner, i) => corner.fromArray(coordinates, 9 * number + 3 * i).applyMatrix4(transform));
      const area = triangle.getArea();
      // A face that the bake left out has NaN for its corners.
      if (!(area > 0)) continue;
      totalArea += area;

      const key = `${role} ${Math.floor(triangle.a.x / cell)} ${Math.floor(triangle.a.z / cell)}`;
      let sheet = filling.get(key);
      if (!sheet || sheet.numbers.length === MOST_TRIANGLES) {
        sheet = new Sheet(role);
        filling.set(key, sheet);
        sheets.push(sheet);
      }
      sheet.add(corners, mesh.handle, number);
    }
  }
  // A triangle's answers fill the parallelogram that it is half of.
  for (const sheet of sheets) sheet.spacing = Math.max(FINEST, Math.sqrt((2 * totalArea) / ANSWER_BUDGET));
  return sheets;
}

// Pines and tufts of grass.

import {
  BufferGeometry,
  ConeGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  InstancedMesh,
  MeshLambertMaterial,
  Object3D,
  Color,
  Vector3,
} from "three";
import { Answers, NO_SURFACE } from "underfoot";

import { hash } from "../random.js";
import { merge, paintwork, part } from "./shapes.js";

/** @import { Level } from "../level/level.js" */

const placed = new Object3D();
const color = new Color();

/**
 * A pack knows only the trunks of its trees, so the valley's are drawn from the file that they were baked from.
 * @param {string} placements Rows of x, y, z and scale, under a heading.
 */
export function pines(placements) {
  const rows = placements
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(",").map(Number));
  const geometry = merge(
    part(new CylinderGeometry(0.3, 0.45, 3.4, 6, 1, true), 0x6a4a30, [0, 1.1, 0]),
    part(new ConeGeometry(2.3, 3.6, 7), 0x35683c, [0, 4.1, 0]),
    part(new ConeGeometry(1.8, 3.2, 7).rotateY(0.4), 0x3e7642, [0, 5.8, 0]),
    part(new ConeGeometry(1.2, 3, 7), 0x4b8549, [0, 7.5, 0]),
  );
  const trees = new InstancedMesh(geometry, paintwork(), rows.length);
  rows.forEach(([x, y, z, scale], i) => {
    placed.position.set(x, y, z);
    placed.rotation.set(0, i, 0);
    placed.scale.setScalar(scale);
    placed.updateMatrix();
    trees.setMatrixAt(i, placed.matrix);
    trees.setColorAt(i, color.setRGB(0.8 + 0.7 * hash(i, 1), 0.85 + 0.35 * hash(i, 1), 0.9));
  });
  return Object.assign(trees, { castShadow: true });
}

/** Tufts stand one to a cell of a grid round the player. Lengths are in metres. */
const CELL = 0.42;
const CELLS = 104;
const REGROW_AFTER = 1.5;
/** The share of the cells that short grass fills. */
const SPARSE = 0.22;

/** Whatever grows near the player, where casts find a surface or a medium with blades. */
export class Tufts extends InstancedMesh {
  #middle = new Vector3(Infinity, 0, 0);
  #casts = { positions: new Float32Array(3 * CELLS * CELLS), vectors: new Float32Array(3 * CELLS * CELLS) };
  #answers = new Answers(CELLS * CELLS, ["media"]);

  /** @param {Level} level */
  constructor(level) {
    super(tuft(), new MeshLambertMaterial({ vertexColors: true }), CELLS * CELLS);
    this.level = level;
    this.setColorAt(0, color);
    this.frustumCulled = false;
    this.receiveShadow = true;
    const down = level.inPack(new Vector3(0, -16, 0), new Vector3());
    for (let i = 0; i < CELLS * CELLS; i++) down.toArray(this.#casts.vectors, 3 * i);
  }

  /** Has the next update ask again, after the level has changed. */
  invalidate() {
    this.#middle.x = Infinity;
  }

  /** @param {Vector3} middle */
  update(middle) {
    if (this.#middle.distanceTo(middle) < REGROW_AFTER) return;
    this.#middle.copy(middle);
    const { level } = this;
    /** @type {(i: number, draw: number) => number} */
    const random = (i, draw) => hash(column(i) + 7919 * draw, row(i));
    const column = (/** @type {number} */ i) => Math.round(middle.x / CELL) + (i % CELLS) - CELLS / 2;
    const row = (/** @type {number} */ i) => Math.round(middle.z / CELL) + Math.floor(i / CELLS) - CELLS / 2;
    for (let i = 0; i < CELLS * CELLS; i++) {
      placed.position.set((column(i) + random(i, 0)) * CELL, middle.y + 8, (row(i) + random(i, 1)) * CELL);
      level.inPack(placed.position, placed.position).toArray(this.#casts.positions, 3 * i);
    }
    level.world.cast(this.#casts, this.#answers);

    const { surfaces, media, points, distances } = this.#answers;
    this.count = 0;
    for (let i = 0; i < CELLS * CELLS; i++) {
      const look = level.looks[media[i] === NO_SURFACE ? surfaces[i] : media[i]];
      if (distances[i] === Infinity || look.blades === 0 || (look.blades < 0.5 && random(i, 2) > SPARSE)) continue;
      placed.position.fromArray(points, 3 * i).applyMatrix4(level.fromPack);
      const toRim = (CELLS * CELL) / 2 - placed.position.distanceTo(middle);
      if (toRim <= 0) continue;
      const height = look.blades * (0.7 + 0.5 * random(i, 3)) * Math.min(1, toRim / 8);
      placed.rotation.set(0, 6 * random(i, 4), 0);
      placed.scale.set(0.5 + 0.7 * height, height, 0.5 + 0.7 * height);
      placed.updateMatrix();
      this.setMatrixAt(this.count, placed.matrix);
      this.setColorAt(this.count, color.copy(look.color).multiplyScalar(0.85 + 0.3 * random(i, 5)));
      this.count++;
    }
    this.instanceMatrix.needsUpdate = true;
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }
}

/** Blades a metre tall, darker at the root. They are lit as the ground is, from either side. */
function tuft() {
  const positions = [];
  const colors = [];
  for (let blade = 0; blade < 5; blade++) {
    const angle = 1.26 * blade;
    /** @type {(radius: number, turn: number, y: number) => number[]} */
    const at = (radius, turn, y) => new Vector3().setFromCylindricalCoords(radius, angle + turn, y).toArray();
    const [left, right, tip] = [at(0.11, -0.35, 0), at(0.11, 0.35, 0), at(0.28, 0.3, 0.7 + 0.3 * hash(blade, 0))];
    positions.push(...left, ...right, ...tip, ...right, ...left, ...tip);
    colors.push(...[0.7, 0.7, 1.3, 0.7, 0.7, 1.3].flatMap((shade) => [shade, shade, shade]));
  }
  return new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute(
      "normal",
      new Float32BufferAttribute(
        positions.map((_, i) => Number(i % 3 === 1)),
        3,
      ),
    )
    .setAttribute("color", new Float32BufferAttribute(colors, 3));
}

// Draws a terrain from the pack's own heights.

import { BackSide, Box3, BufferAttribute, BufferGeometry, FrontSide, Group, Mesh, Sphere, Vector3 } from "three";
import { Answers } from "underfoot";

import { survey } from "../level/survey.js";
import { SurfaceMaterial } from "./surface-material.js";

/** @import { DataTexture } from "three" */
/** @import { Collider, Level } from "../level/level.js" */

/** The most vertices, and the most answers, along each side of a level that has one terrain. Several share as many. */
const MOST_SAMPLES = 1025;
/** The finest spacing of answers, in metres. */
const SPACING = 0.5;
/** The cells along each side of a piece that is drawn or culled as one. */
const CHUNK = 64;

export class TerrainView extends Group {
  /**
   * @param {Level} level
   * @param {Collider} terrain
   * @param {DataTexture} palette
   * @param {number} terrains How many the level has.
   */
  constructor(level, terrain, palette, terrains) {
    super();
    const most = Math.max(2, Math.ceil(MOST_SAMPLES / Math.sqrt(terrains)));
    const size = level.boxFromPack(terrain.bounds ?? []).getSize(new Vector3());
    const side = Math.min(most, Math.ceil(Math.max(size.x, size.z) / SPACING) + 1);
    this.level = level;
    this.terrain = terrain;
    /** Where the answers are asked for, in the pack's units. */
    this.samples = level.world.terrainPoints(terrain.handle, side, side);
    this.answers = this.#survey(this.samples);
    this.material = new SurfaceMaterial(palette, this.answers, side, 0.9);

    const [columns, rows] = (terrain.terrainSamples ?? [2, 2]).map((count) => Math.min(count, most));
    const points = level.world.terrainPoints(terrain.handle, columns, rows);
    const isGround = findGround(level, terrain, points, columns, rows);
    const position = new BufferAttribute(points, 3).applyMatrix4(level.fromPack);
    const attributes = { position, normal: normals(position, columns, rows), texel: texels(columns, rows, side) };
    // With z up, the rows run the other way round, and so do the triangles.
    this.material.side = attributes.normal.getY(0) > 0 ? FrontSide : BackSide;
    for (let row = 0; row < rows - 1; row += CHUNK) {
      for (let column = 0; column < columns - 1; column += CHUNK) {
        const geometry = chunk(position, isGround, [column, row], [columns, rows]);
        for (const [name, attribute] of Object.entries(attributes)) geometry.setAttribute(name, attribute);
        this.add(Object.assign(new Mesh(geometry, this.material), { receiveShadow: true }));
      }
    }
  }

  /**
   * Asks again about all that is in these spheres.
   * @param {Sphere[]} spheres
   */
  refresh(spheres) {
    const inPack = spheres.map((sphere) => sphere.clone().applyMatrix4(this.level.toPack));
    const box = inPack.reduce((all, sphere) => all.union(sphere.getBoundingBox(new Box3())), new Box3());
    const point = new Vector3();
    const changed = [];
    const positions = [];
    for (let i = 0; i < this.answers.length; i++) {
      if (!box.containsPoint(point.fromArray(this.samples, 3 * i))) continue;
      changed.push(i);
      positions.push(point.x, point.y, point.z);
    }
    if (changed.length === 0) return;
    const answers = this.#survey(new Float32Array(positions));
    changed.forEach((texel, i) => (this.answers[texel] = answers[i]));
    this.material.answers.needsUpdate = true;
  }

  /** @param {Float32Array} positions */
  #survey(positions) {
    const colliders = new BigUint64Array(positions.length / 3).fill(this.terrain.handle);
    return survey(this.level, { positions, colliders }).surfaces;
  }
}

/**
 * Says of each cell, by its first vertex, whether it is ground. A cast through its middle misses in a hole.
 * @type {(level: Level, terrain: Collider, points: Float32Array, columns: number, rows: number) => Uint8Array}
 */
function findGround(level, terrain, points, columns, rows) {
  const count = columns - 1;
  const height = level.bounds.max.y - level.bounds.min.y + 1;
  const up = level.inPack(new Vector3(0, height, 0), new Vector3());
  const casts = {
    positions: new Float32Array(3 * count),
    vectors: new Float32Array(3 * count).map((_, i) => -2 * up.getComponent(i % 3)),
    colliders: new BigUint64Array(count).fill(terrain.handle),
  };
  const answers = new Answers(count, ["sources"]);
  const isGround = new Uint8Array(columns * rows);
  for (let first = 0; first < columns * (rows - 1); first += columns) {
    for (let i = 0; i < 3 * count; i++) {
      const middle = (points[3 * first + i] + points[3 * (first + columns + 1) + i]) / 2;
      casts.positions[i] = middle + up.getComponent(i % 3);
    }
    level.world.cast(casts, answers);
    for (let i = 0; i < count; i++) isGround[first + i] = Number(answers.distances[i] < Infinity);
  }
  return isGround;
}

/** @type {(position: BufferAttribute, columns: number, rows: number) => BufferAttribute} */
function normals(position, columns, rows) {
  const normal = new BufferAttribute(new Float32Array(3 * position.count), 3);
  const [across, along, back] = [new Vector3(), new Vector3(), new Vector3()];
  /** @type {(into: Vector3, column: number, row: number) => Vector3} */
  const read = (into, column, row) => {
    const index = Math.max(0, Math.min(rows - 1, row)) * columns + Math.max(0, Math.min(columns - 1, column));
    return into.fromBufferAttribute(position, index);
  };
  for (let i = 0; i < position.count; i++) {
    const column = i % columns;
    const row = Math.floor(i / columns);
    read(across, column + 1, row).sub(read(back, column - 1, row));
    read(along, column, row + 1).sub(read(back, column, row - 1));
    along
      .cross(across)
      .normalize()
      .toArray(normal.array, 3 * i);
  }
  return normal;
}

/** @type {(columns: number, rows: number, side: number) => BufferAttribute} */
function texels(columns, rows, side) {
  const texel = new BufferAttribute(new Float32Array(2 * columns * rows), 2);
  for (let i = 0; i < texel.count; i++) {
    texel.setXY(i, ((i % columns) / (columns - 1)) * (side - 1), (Math.floor(i / columns) / (rows - 1)) * (side - 1));
  }
  return texel;
}

/** @type {(position: BufferAttribute, isGround: Uint8Array, first: number[], size: number[]) => BufferGeometry} */
function chunk(position, isGround, [firstColumn, firstRow], [columns, rows]) {
  const indices = [];
  for (let row = firstRow; row < Math.min(firstRow + CHUNK, rows - 1); row++) {
    for (let column = firstColumn; column < Math.min(firstColumn + CHUNK, columns - 1); column++) {
      const i = row * columns + column;
      if (isGround[i]) indices.push(i, i + columns, i + 1, i + 1, i + columns, i + columns + 1);
    }
  }
  const box = new Box3();
  const point = new Vector3();
  for (const index of indices) box.expandByPoint(point.fromBufferAttribute(position, index));
  const geometry = new BufferGeometry().setIndex(indices);
  geometry.boundingSphere = box.getBoundingSphere(new Sphere());
  return geometry;
}

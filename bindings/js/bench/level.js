// A level for both contenders, and casts on it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { BufferAttribute, BufferGeometry, Matrix4, Triangle, Vector3 } from "three";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import { World } from "underfoot";

/**
 * @param {string} command The `underfoot` command.
 * @param {string} path A configuration, or a scene file, which is baked as one surface.
 * @param {number} scale Multiplies a scene file's lengths.
 */
export async function bake(command, path, scale) {
  const folder = mkdtempSync(join(tmpdir(), "underfoot-"));
  try {
    let configuration = path;
    if (extname(path) !== ".toml") {
      configuration = join(folder, "surfaces.toml");
      const scene = `file = ${JSON.stringify(resolve(path))}\nscale = ${scale}`;
      const rules = 'fallback.surface = "other"\nsurface.other = {}\nsurface.ground.materials = ["*"]';
      writeFileSync(configuration, `${rules}\n[[scene]]\n${scene}\n`);
    }
    const pack = join(folder, "level.ufp");
    execFileSync(command, ["bake", configuration, "-o", pack], { stdio: "pipe", encoding: "utf8" });
    return await World.open(pack);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * @param {Float32Array} numbers
 * @returns {Vector3[]}
 */
function pointsOf(numbers) {
  return Array.from({ length: numbers.length / 3 }, (_, index) => new Vector3().fromArray(numbers, 3 * index));
}

/**
 * Two triangles for each cell of a terrain's heightmap.
 * @param {Vector3[]} points
 * @param {number} columns
 */
function* terrainTriangles(points, columns) {
  for (let corner = 0; corner + columns + 1 < points.length; corner++) {
    if (corner % columns === columns - 1) continue;
    yield new Triangle(points[corner], points[corner + columns], points[corner + columns + 1]);
    yield new Triangle(points[corner], points[corner + columns + 1], points[corner + 1]);
  }
}

/**
 * All that a cast can meet, where it stands.
 * @param {World} world
 */
export function solidTriangles(world) {
  /** @type {Triangle[]} */
  const meshes = [];
  /** @type {Triangle[]} */
  const terrains = [];
  for (const collider of world.colliders()) {
    const info = world.colliderInfo(collider);
    if (!info?.isSolid) continue;
    if (info.terrainSamples) {
      const points = pointsOf(world.terrainPoints(collider, ...info.terrainSamples));
      for (const triangle of terrainTriangles(points, info.terrainSamples[0])) terrains.push(triangle);
    } else {
      const matrix = new Matrix4().fromArray(info.transform);
      const corners = pointsOf(world.triangles(collider)).map((corner) => corner.applyMatrix4(matrix));
      for (let first = 0; first < corners.length; first += 3)
        meshes.push(new Triangle(...corners.slice(first, first + 3)));
    }
  }
  return { meshes: meshes.filter((triangle) => triangle.getArea() > 0), terrains };
}

/**
 * One indexed mesh, which spares the peer any walk of a scene and any change of space.
 * @param {Triangle[]} triangles
 */
export function oneGeometry(triangles) {
  const positions = Float32Array.from(triangles.flatMap(({ a, b, c }) => [...a, ...b, ...c]));
  return mergeVertices(new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3)), 1e-5);
}

/**
 * Gives a function that fills an array with fresh positions, each 10 to 50 cm above a point that is even by area.
 * @param {Triangle[]} triangles
 */
export function scatterOver(triangles) {
  let area = 0;
  const areaUpTo = triangles.map((triangle) => (area += triangle.getArea()));
  const point = new Vector3();

  /** @param {number} wanted */
  function triangleAt(wanted) {
    let low = 0;
    let high = triangles.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (areaUpTo[middle] < wanted) low = middle + 1;
      else high = middle;
    }
    return triangles[low];
  }

  return (/** @type {Float32Array} */ positions) => {
    for (let start = 0; start < positions.length; start += 3) {
      const { a, b, c } = triangleAt(Math.random() * area);
      point.lerpVectors(b, c, Math.random()).lerp(a, 1 - Math.sqrt(Math.random()));
      // A cast in the very plane of a wall grazes edges, which the two contenders may round either way.
      point.x += 0.02 * (Math.random() - 0.5);
      point.z += 0.02 * (Math.random() - 0.5);
      point.y += 0.1 + 0.4 * Math.random();
      point.toArray(positions, start);
    }
  };
}

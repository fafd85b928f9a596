// Times casts beside three-mesh-bvh's `raycastFirst`: node bench/casts.js [--scale N] [SCENE_FILE...]
//
// Each cast goes straight down for 1 m. Ours give the surface, the point and the normal, and are copied in and out of the
// WebAssembly memory. The peer has the same triangles as one mesh, with the fastest of its settings. UNDERFOOT names the command.

import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { DoubleSide, Ray, Vector3 } from "three";
import { CENTER, MeshBVH, SAH } from "three-mesh-bvh";
import { Answer, Answers } from "underfoot";
import { bake, oneGeometry, scatterOver, solidTriangles } from "./level.js";

const BATCH = 4096;
const WARM_UP_ROUNDS = 20;
const ROUNDS = 60;
/** The share of casts on which the two may differ, as at an edge or on a cliff. */
const MAX_DISAGREEMENT = 0.01;

/** @typedef {(positions: Float32Array, distances: Float32Array) => void} Contender */
/** @typedef {import("underfoot").World} World */

/**
 * @param {MeshBVH} bvh
 * @returns {Contender}
 */
function peer(bvh) {
  const ray = new Ray(new Vector3(), new Vector3(0, -1, 0));
  return (positions, distances) => {
    for (let row = 0; row < BATCH; row++) {
      ray.origin.fromArray(positions, 3 * row);
      distances[row] = bvh.raycastFirst(ray, DoubleSide, 0, 1)?.distance ?? Infinity;
    }
  };
}

/**
 * @param {World} world
 * @returns {Contender}
 */
function inBatches(world) {
  const vectors = new Float32Array(3 * BATCH).map((_, index) => (index % 3 === 1 ? -1 : 0));
  const answers = new Answers(BATCH, []);
  return (positions, distances) => distances.set(world.cast({ positions, vectors }, answers).distances);
}

/**
 * @param {World} world
 * @returns {Contender}
 */
function singly(world) {
  const cast = { position: new Vector3(), vector: new Vector3(0, -1, 0) };
  const answer = new Answer();
  return (positions, distances) => {
    for (let row = 0; row < BATCH; row++) {
      cast.position.fromArray(positions, 3 * row);
      distances[row] = world.answerCast(cast, answer).contact?.distance ?? Infinity;
    }
  };
}

/**
 * The contenders take turns, each on fresh casts. Gives each one's median of nanoseconds of the processor's time a cast.
 * @param {Contender[]} contenders
 * @param {(positions: Float32Array) => void} scatter
 * @param {number} rounds
 */
function race(contenders, scatter, rounds) {
  const positions = new Float32Array(3 * BATCH);
  const distances = new Float32Array(BATCH);
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < rounds; round++) {
    contenders.forEach((contender, index) => {
      scatter(positions);
      const start = process.cpuUsage();
      contender(positions, distances);
      const { user, system } = process.cpuUsage(start);
      times[index].push((1000 * (user + system)) / BATCH);
    });
  }
  return times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
}

/**
 * @param {Contender[]} contenders
 * @param {(positions: Float32Array) => void} scatter
 * @param {number} tolerance
 */
function checkAgreement(contenders, scatter, tolerance) {
  const positions = new Float32Array(3 * BATCH);
  scatter(positions);
  const [expected, ...others] = contenders.map((contender) => {
    const distances = new Float32Array(BATCH);
    contender(positions, distances);
    return distances;
  });
  for (const distances of others) {
    const differing = distances.filter(
      (distance, row) => distance !== expected[row] && !(Math.abs(distance - expected[row]) < tolerance),
    );
    if (differing.length > MAX_DISAGREEMENT * BATCH)
      throw new Error(`${differing.length} of ${BATCH} casts differ from the peer's`);
  }
}

/**
 * @param {string} name
 * @param {World} world
 */
function measure(name, world) {
  if (world.upAxis !== 1) throw new Error(`${name}: the benchmark needs a level whose up is y`);
  const { meshes, terrains } = solidTriangles(world);
  const triangles = [...meshes, ...terrains];
  const geometry = oneGeometry(triangles);
  const settings = [SAH, CENTER].flatMap((strategy) =>
    [1, 3, 10].map((targetLeafSize) => ({ strategy, targetLeafSize })),
  );
  const peers = settings.map((options) => peer(new MeshBVH(geometry.clone(), options)));

  const workloads = new Map([[name, triangles]]);
  if (terrains.length > 0 && meshes.length > 0) workloads.set(`${name}, over its meshes`, meshes);
  for (const [workload, ground] of workloads) {
    const scatter = scatterOver(ground);
    const trial = race(peers, scatter, 7);
    const contenders = [peers[trial.indexOf(Math.min(...trial))], inBatches(world), singly(world)];
    // Our terrain is bilinear, and the peer's is flat triangles.
    checkAgreement(contenders, scatter, terrains.length > 0 ? 0.1 : 0.001);
    race(contenders, scatter, WARM_UP_ROUNDS);
    const [theirs, batched, single] = race(contenders, scatter, ROUNDS);
    const ours = [batched, single].map((time) => `${time.toFixed(0)} (${(theirs / time).toFixed(1)}×)`);
    console.log(`| ${[workload, triangles.length, theirs.toFixed(0), ...ours].join(" | ")} |`);
  }
}

const root = join(import.meta.dirname, "../../..");
const command = process.env.UNDERFOOT ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug/underfoot");
const { values, positionals } = parseArgs({
  options: { scale: { type: "string", default: "1" } },
  allowPositionals: true,
});

console.log("Nanoseconds a cast, and how many times as fast as the peer\n");
console.log(`| Level | Triangles | three-mesh-bvh | In batches of ${BATCH} | Singly |\n|---|---|---|---|---|`);
if (positionals.length === 0) measure("Valley", await bake(command, join(root, "fixtures/valley/surfaces.toml"), 1));
for (const path of positionals) measure(basename(path), await bake(command, path, Number(values.scale)));

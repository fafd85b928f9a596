// Every column that the runtime declares reaches JavaScript, in batches and in single answers.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Answers, NO_SURFACE, NO_TRIANGLE, SOURCES, World } from "underfoot";
import { startRequest } from "../dist/boundary/request.js";
import { randomNumbers, root, valley } from "./levels.js";

const world = await World.open(valley());
world.setConditionAmount(world.condition("rain"), 1);

const several = (column, width, row) => [...column.subarray(width * row, width * (row + 1))];

/** For each column: a row of a batch, and the same of a single answer. */
const COLUMNS = {
  surfaces: (all, row, one) => [all.surfaces[row], one.surface],
  sources: (all, row, one) => [SOURCES[all.sources[row]], one.source],
  colliders: (all, row, one) => [all.colliders[row], one.collider ?? 0n],
  effects: (all, row, one) => [all.effects[row], one.effect ?? 0],
  decals: (all, row, one) => [all.decals[row] === 1, one.decals],
  frictions: (all, row, one) => [all.frictions[row], one.friction],
  rolling_resistances: (all, row, one) => [all.rollingResistances[row], one.rollingResistance],
  media: (all, row, one) => [all.media[row], one.medium ?? NO_SURFACE],
  depths: (all, row, one) => [all.depths[row], one.depth],
  medium_effects: (all, row, one) => [all.mediumEffects[row], one.mediumEffect ?? 0],
  sheltered: (all, row, one) => [all.sheltered[row] === 1, one.sheltered],
  blends: ({ blends }, row, { blend }) => [
    [
      several(blends.surfaces, 4, row),
      several(blends.weights, 4, row),
      blends.frictions[row],
      blends.rollingResistances[row],
    ],
    [blend.surfaces, blend.weights, blend.friction, blend.rollingResistance],
  ],
  points: (all, row, { contact }) => [contact && several(all.points, 3, row), contact && contact.point],
  normals: (all, row, { contact }) => [contact && several(all.normals, 3, row), contact && contact.normal],
  distances: (all, row, { contact }) => [all.distances[row], contact?.distance ?? Infinity],
  triangles: (all, row, { contact }) => [all.triangles[row], contact?.triangle ?? NO_TRIANGLE],
  fronts: (all, row, { contact }) => [all.fronts[row] === 1, contact?.front ?? false],
};

test("each of the runtime's columns varies over the valley, and is the same in a batch and alone", () => {
  const random = randomNumbers(2);
  const places = [
    [119, 3.5, 184.5],
    [118, 4, 141],
    [176, 5.5, 133],
    [80, 7, 170],
  ];
  const starts = Array.from({ length: 2001 }, (_, row) => places[row % 4].map((part) => part + 4 * (random() - 0.5)));
  const vectors = starts.map((_, row) => [0, row % 7 === 0 ? 3 : -3, 0]);
  const casts = { positions: Float32Array.from(starts.flat()), vectors: Float32Array.from(vectors.flat()) };
  const all = world.cast(
    casts,
    new Answers(3000, ["sources", "colliders", "effects", "decals", "frictions", "media", "sheltered", "blends"]),
  );
  const singles = starts.map((position, row) => world.answerCastBlended({ position, vector: vectors[row] }));

  const declared = startRequest().call("column_names").value();
  assert.deepEqual(Object.keys(COLUMNS).sort(), declared.sort());
  for (const [name, read] of Object.entries(COLUMNS)) {
    const pairs = singles.map((one, row) => read(all, row, one));
    for (const [inBatch, alone] of pairs) assert.deepEqual(inBatch, alone, name);
    assert.ok(new Set(pairs.map(([inBatch]) => String(inBatch))).size > 1, name);
  }
});

test("a column that is wanted alone is filled, and the others are empty", () => {
  const casts = {
    positions: Float32Array.of(119, 3.2, 184.5, 118, 3.5, 141, 176, 5.5, 133),
    vectors: Float32Array.of(0, -3, 0, 0, -3, 0, 0, -3, 0),
  };
  const names = ["sources", "colliders", "effects", "decals", "frictions", "media", "sheltered"];
  const whole = world.cast(casts);
  for (const wanted of names) {
    const answers = world.cast(casts, new Answers(3, [wanted]));
    assert.ok(whole[wanted].some(Boolean), wanted);
    for (const name of names) assert.deepEqual([...answers[name]], name === wanted ? [...whole[name]] : []);
  }
});

test("the sources have the runtime's names and numbers", () => {
  const source = readFileSync(join(root, "crates/underfoot/src/answer/sources.rs"), "utf8");
  const variants = [...source.match(/pub enum Source \{.*?\n\}/s)[0].matchAll(/^ +(\w+) = (\d+),/gm)];
  assert.deepEqual(
    variants.map(([, name, number]) => [Number(number), name.toLowerCase()]),
    [...SOURCES.entries()],
  );
});

test("the scripts call just what the module exports", () => {
  const dist = join(import.meta.dirname, "../dist");
  const scripts = readdirSync(dist, { recursive: true }).filter((name) => name.endsWith(".js"));
  const text = scripts.map((name) => readFileSync(join(dist, name), "utf8")).join();
  const called = [...text.matchAll(/(?:call|run|#remember)\("(\w+)"/g)].map(([, name]) => name);
  const exports = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(join(dist, "underfoot.wasm"))));
  const functions = exports.filter(({ kind }) => kind === "function").map(({ name }) => name);
  assert.deepEqual(new Set([...called, "column_names"]), new Set(functions));
});

// The package gives what the native runtime gives.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Answers, NO_SURFACE, NO_TRIANGLE, SOURCES, World } from "underfoot";
import { parseCsv, randomNumbers, root, target, underfoot, valley } from "./levels.js";

const EVERYTHING = ["sources", "colliders", "effects", "decals", "frictions", "media", "sheltered", "blends"];

const readCsv = (...path) => parseCsv(readFileSync(join(...path), "utf8"));
const vectors = (rows, names) => Float32Array.from(rows.flatMap((row) => names.map((name) => Number(row[name]))));

test("the golden packs give their stored answers", async () => {
  const golden = join(root, "crates/underfoot/tests/golden/v1");
  for (const name of ["level", "far"]) {
    const opened = await World.open(join(golden, `${name}.ufp`));
    const rows = readCsv(golden, `${name}.csv`);
    assert.ok(rows.length >= 10);
    for (const row of rows) {
      const world = opened.clone();
      for (const condition of row.conditions.split(" ").filter(Boolean))
        world.setConditionAmount(world.condition(condition), 1);
      const answer = world.answerBlended({
        position: vectors([row], ["x", "y", "z"]),
        collider: row.collider ? world.collider(row.collider) : null,
        triangle: row.triangle ? Number(row.triangle) : null,
        impact: row.impact ? world.impact(row.impact) : null,
      });
      const weights = answer.blend.weights.filter((weight) => weight > 0);
      const found = {
        surface: world.surfaceName(answer.surface),
        source: answer.source,
        found: answer.collider ? world.colliderInfo(answer.collider).name : "",
        effect: answer.effect ? world.effectName(answer.effect) : "",
        decals: String(answer.decals),
        blend: weights
          .map((weight, at) => `${world.surfaceName(answer.blend.surfaces[at])}:${weight.toFixed(2)}`)
          .join(" "),
      };
      assert.deepEqual({ ...row, ...found }, row);
      assert.deepEqual(
        [answer.friction, answer.rollingResistance],
        [...vectors([row], ["friction", "rolling_resistance"])],
      );
    }
  }
});

/** Goes on with a 64-bit FNV-1a hash, over the words that the runtime's `determinism.rs` takes. */
function hashOfAnswers(hash, world, answers) {
  const colliders = world.colliders();
  const { blends } = answers;
  for (let row = 0; row < answers.length; row++) {
    const four = (column) => column.subarray(4 * row, 4 * row + 4);
    const facts = [
      answers.sources[row],
      colliders.indexOf(answers.colliders[row]),
      answers.effects[row],
      answers.decals[row],
    ];
    const mixed = [blends.frictions[row], blends.rollingResistances[row], ...four(blends.weights)];
    const whole = Uint32Array.of(...facts, answers.surfaces[row], ...four(blends.surfaces));
    const numbers = Float32Array.of(answers.frictions[row], answers.rollingResistances[row], ...mixed);
    for (const byte of [...new Uint8Array(whole.buffer), ...new Uint8Array(numbers.buffer)]) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
  }
  return hash;
}

test("the pinned hash of answers holds", async () => {
  // The runtime's test `the_workload_is_written_for_webassembly` fills it.
  const folder = join(target, "tmp/pinned");
  const levels = readCsv(folder, "levels.csv");
  let hash = 0xcbf29ce484222325n;
  for (const { level, c0 } of levels) {
    const world = await World.open(join(folder, `${level}.ufp`));
    world.setConditionAmount(world.condition("c0"), Number(c0));
    const rows = readCsv(folder, `${level}.csv`);
    const hits = {
      positions: vectors(rows, ["x", "y", "z"]),
      colliders: BigUint64Array.from(rows, (row) => BigInt(row.collider)),
      triangles: Uint32Array.from(rows, (row) => row.triangle),
      impacts: Uint16Array.from(rows, (row) => row.impact),
      strengths: vectors(rows, ["strength"]),
      otherSurfaces: Uint16Array.from(rows, (row) => row.with),
    };
    hash = hashOfAnswers(hash, world, world.resolve(hits, new Answers(rows.length, EVERYTHING)));
  }
  assert.equal(hash, BigInt(levels[0].pinned));
});

/** The fixture's own rows, and 4000 scattered round them. Coordinates are multiples of 1/1024, which no origin rounds. */
function scatter(file, vary) {
  const random = randomNumbers(1);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const known = readCsv(root, "fixtures/valley", file);
  const moved = (row, spread) => {
    const coordinates = ["x", "y", "z"].map((axis) => {
      const shift = (axis === "y" ? Math.min(spread, 1) : spread) * (2 * random() - 1);
      return [axis, Math.round((Number(row[axis]) + shift) * 1024) / 1024];
    });
    return { collider: "", triangle: "", ...row, ...Object.fromEntries(coordinates) };
  };
  const rows = [
    ...known.map((row) => moved(row, 0)),
    ...Array.from({ length: 4000 }, () => moved(pick(known), pick([0.05, 1, 20]))),
  ];
  return rows.map((row, index) => ({ ...row, strength: pick([1, 6]), ...vary(row, pick, index < known.length) }));
}

/** Gives the rows to `underfoot query` and to the package, in half a rain. The command works round the pack's origin. */
async function askBoth(rows, columns, options) {
  const table = [columns, ...rows.map((row) => columns.map((name) => row[name]))].join("\n");
  const printed = parseCsv(underfoot(["query", valley(), "-", "--condition", "rain=0.6", ...options], table));
  const world = await World.open(valley());
  const [{ origin }] = world.packs();
  world.setOrigin(origin);
  world.setConditionAmount(world.condition("rain"), 0.6);
  const batch = {
    positions: vectors(rows, ["x", "y", "z"]).map((value, index) => value - origin[index % 3]),
    colliders: BigUint64Array.from(rows, (row) => (row.collider ? world.collider(row.collider) : 0n)),
    impacts: Uint16Array.from(rows, (row) => (row.impact ? world.impact(row.impact) : 0)),
    strengths: vectors(rows, ["strength"]),
  };
  assert.equal(printed.length, rows.length);
  return { printed, world, batch, answers: new Answers(rows.length, EVERYTHING) };
}

function assertNear(cell, number, message) {
  assert.ok(
    Math.abs(Number(cell) - number) <= 1e-5 * Math.max(1, Math.abs(number)),
    `${message}: ${cell}, not ${number}`,
  );
}

function assertAsPrinted(world, answers, printed) {
  const effect = (id) => (id ? world.effectName(id) : "");
  printed.forEach((cells, row) => {
    const found = {
      surface: world.surfaceName(answers.surfaces[row]),
      source: SOURCES[answers.sources[row]],
      collider: answers.colliders[row] ? world.colliderInfo(answers.colliders[row]).name : "",
      effect: effect(answers.effects[row]),
      decals: String(answers.decals[row] === 1),
      medium: answers.media[row] === NO_SURFACE ? "" : world.surfaceName(answers.media[row]),
      medium_effect: effect(answers.mediumEffects[row]),
    };
    assert.deepEqual({ ...cells, ...found }, cells);
    assertNear(cells.friction, answers.frictions[row], "friction");
    assertNear(cells.rolling_resistance, answers.rollingResistances[row], "rolling resistance");
    assertNear(cells.depth, answers.depths[row], "depth");
    assertNear(cells.blend_friction, answers.blends.frictions[row], "the blend's friction");
  });
  assert.ok(new Set(answers.surfaces).size > 10);
}

test("hits on the valley are answered as `underfoot query` answers them", async () => {
  const rows = scatter("hits.csv", (row, pick, isKnown) =>
    isKnown ? {} : { collider: pick(["", row.collider]), triangle: pick(["", 17]) },
  );
  const columns = ["x", "y", "z", "collider", "triangle", "impact", "strength"];
  const { printed, world, batch, answers } = await askBoth(rows, columns, [
    "--add",
    "collider,medium,depth,medium_effect,blend_friction",
  ]);
  world.resolve(
    { ...batch, triangles: Int32Array.from(rows, (row) => (row.triangle === "" ? -1 : row.triangle)) },
    answers,
  );
  assertAsPrinted(world, answers, printed);
});

test("casts on the valley are answered as `underfoot query --cast` answers them", async () => {
  const vary = (row, pick) => ({
    y: row.y + 1,
    dx: pick([0, 0.5]),
    dy: -3,
    dz: pick([0, -1]),
    wx: pick([0, 0.25]),
    wy: 0,
    wz: 0,
    collider: "",
  });
  const rows = [...scatter("hits.csv", vary), ...scatter("steps.csv", vary)];
  const columns = ["x", "y", "z", "dx", "dy", "dz", "wx", "wy", "wz", "impact", "strength"];
  const { printed, world, batch, answers } = await askBoth(rows, columns, [
    "--cast",
    "--add",
    "medium,depth,medium_effect,blend_friction",
  ]);
  world.cast(
    { ...batch, vectors: vectors(rows, ["dx", "dy", "dz"]), widths: vectors(rows, ["wx", "wy", "wz"]) },
    answers,
  );
  assertAsPrinted(world, answers, printed);

  const { origin } = world;
  printed.forEach((cells, row) => {
    if (cells.distance === "") return assert.equal(answers.distances[row], Infinity);
    assert.equal(cells.triangle, answers.triangles[row] === NO_TRIANGLE ? "" : String(answers.triangles[row]));
    assert.equal(cells.front, String(answers.fronts[row] === 1));
    assertNear(cells.distance, answers.distances[row], "distance");
    ["x", "y", "z"].forEach((name, axis) => {
      assertNear(cells[`hit_${name}`], answers.points[3 * row + axis] + origin[axis], "point");
      assertNear(cells[`normal_${name}`], answers.normals[3 * row + axis], "normal");
    });
  });
});

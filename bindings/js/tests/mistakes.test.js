// Arguments that could be misread, and so give a wrong surface with no error.

import assert from "node:assert/strict";
import { test } from "node:test";
import { FrameLoop, NO_SURFACE, World } from "underfoot";
import { valley } from "./levels.js";

const MEADOW = [80, 6.6, 170];

const opened = await World.open(valley());
const [road, mud, boot] = [opened.collider("Road"), opened.surface("mud"), opened.impact("boot")];
const surfaceAt = (world, position) => world.surfaceName(world.answer({ position }).surface);

/** The calls that take one hit, one cast or a collision, by name, each with the rest of its arguments given. */
function singleCalls() {
  const frame = new FrameLoop();
  const car = frame.fleet.add({ wheels: 4 });
  const walker = frame.crowd.add({ feet: 2 });
  return {
    answer: (hit) => opened.answer(hit),
    answerCast: (cast) => opened.answerCast(cast),
    answerBlended: (hit) => opened.answerBlended(hit),
    answerCastBlended: (cast) => opened.answerCastBlended(cast),
    explain: (hit) => opened.explain(hit),
    explainCast: (cast) => opened.explainCast(cast),
    addWheel: (hit) => frame.addWheel(car, 0, hit),
    addWheelCast: (cast) => frame.addWheelCast(car, 0, cast),
    addFoot: (hit) => frame.addFoot(walker, 0, hit),
    addFootCast: (cast) => frame.addFootCast(walker, 0, cast),
    addStrike: (hit) => frame.addStrike(hit),
    addStrikeCast: (cast) => frame.addStrikeCast(cast),
    addCollision: (collision) => frame.addCollision(collision),
  };
}

/** Asserts that a call throws a `TypeError` that names a field, and then the call that takes that field. */
function assertRedirects(call, field, rightCall) {
  assert.throws(call, { name: "TypeError", message: new RegExp(`\`${field}\`.* call \`${rightCall}\`$`) });
}

test("a getter that calls underfoot throws, whether or not its own call works", () => {
  const world = opened.clone();
  const frame = new FrameLoop();
  const positions = Float32Array.from(MEADOW);
  const innerCalls = [() => opened.origin, () => assert.throws(() => opened.surface(5)), () => opened.save()];
  const outerCalls = [
    [(hit) => world.answer(hit), { position: positions, impact: boot, strength: 1 }],
    [(cast) => world.answerCast(cast), { position: MEADOW, vector: { x: 0, y: -1, z: 0 } }],
    [(casts) => world.cast(casts), { positions, impacts: Uint16Array.of(boot) }],
    [(volume) => world.addVolume(volume), { surface: mud, center: MEADOW, radius: 1, replaces: [0] }],
    [(strike) => frame.addStrike(strike), { position: MEADOW, volume: 1 }],
    [(settings) => frame.crowd.add(settings), { feet: 2 }],
  ];
  for (const inner of innerCalls) {
    for (const [outer, argument] of outerCalls) {
      for (const [key, value] of Object.entries(argument)) {
        const get = () => {
          inner();
          return value;
        };
        assert.throws(() => outer(Object.defineProperty({ ...argument }, key, { get })), /a getter of an argument/);
      }
    }
  }
  assert.equal(surfaceAt(world, MEADOW), "grass");
});

test("a lookup takes the last id of each kind, and refuses the next", () => {
  const lookups = {
    surfaces: [
      (id) => opened.surfaceName(id),
      (id) => opened.surfaceInfo(id),
      (id) => opened.surfaceProperties(id),
      (id) => opened.friction(id),
      (id) => opened.effectIn(id, {}),
      (id) => opened.effectIn(mud, { with: id }),
      (id) => opened.mediumEffectIn({ medium: id }),
    ],
    impacts: [
      (id) => opened.impactName(id),
      (id) => opened.impactProperties(id),
      (id) => opened.friction(mud, id),
      (id) => opened.effectIn(mud, { impact: id }),
    ],
    effects: [(id) => opened.effectName(id), (id) => opened.effectInfo(id), (id) => opened.effectProperties(id)],
    conditions: [(id) => opened.conditionName(id), (id) => opened.conditionAmount(id)],
    assets: [(id) => opened.assetName(id)],
  };
  for (const [kind, calls] of Object.entries(lookups)) {
    const last = opened[kind]().at(-1);
    const message = `the world has no ${kind.slice(0, -1)} ${last + 1}`;
    for (const call of calls) {
      call(last);
      assert.throws(() => call(last + 1), { kind: "InvalidArgument", message });
    }
  }
  assert.throws(() => opened.surfaceName(NO_SURFACE), /the world has no surface 65535/);
});

test("a volume has one shape, and a field that is null is left out", () => {
  const world = opened.clone();
  const volume = { surface: mud, center: MEADOW };
  assert.throws(() => world.addVolume({ ...volume, radius: 0.01, size: [4, 4, 4] }), /either a `radius` or a `size`/);
  assert.throws(() => world.addVolume(volume), /either a `radius` or a `size`/);
  world.addVolume({ ...volume, radius: null, size: [4, 4, 4], rotation: null, medium: null, replaces: null });
  assert.deepEqual([surfaceAt(world, [81.9, 6.6, 171.9]), surfaceAt(world, [82.1, 6.6, 170])], ["mud", "grass"]);
});

test("a vector holds only numbers, and a flag is true or false", () => {
  for (const position of [[80, null, 170], ["80", 7, 170], { x: null, y: 7, z: 170 }]) {
    assert.throws(() => opened.answer({ position }), TypeError);
  }
  assert.throws(() => opened.clone().setHidden(road, "false"), /expected true or false/);
});

test("each number of a hit, a cast or a collision is checked, and a collision needs its strength", () => {
  const hit = { position: MEADOW };
  const collision = { bodies: [1, 2], hits: [hit, hit], strength: 1 };
  const calls = singleCalls();
  const cases = [
    [["answer", "answerCast"], hit, ["strength"]],
    [["addWheel", "addWheelCast"], hit, ["roll", "skid"]],
    [["addFoot", "addFootCast"], hit, ["strength", "volume"]],
    [["addStrike", "addStrikeCast"], hit, ["strength", "volume", "scale", "lift"]],
    [["addCollision"], collision, ["strength", "slide", "volume", "scale"]],
  ];
  const assertRefuses = (call, argument, field, value) => {
    const message = new RegExp(`expected a number for \`${field}\``);
    assert.throws(() => call({ ...argument, [field]: value }), { name: "TypeError", message });
  };
  for (const [names, argument, fields] of cases) {
    for (const name of names) {
      for (const field of fields) {
        for (const value of ["2", true, [2], 2n]) assertRefuses(calls[name], argument, field, value);
      }
      calls[name](argument);
    }
  }
  for (const missing of [undefined, null]) assertRefuses(calls.addCollision, collision, "strength", missing);
  assert.throws(() => opened.resolve({ positions: Float32Array.from(MEADOW), count: "1" }), /TypeError: .*`count`/);
});

test("a batch refuses the fields of a single hit or cast", () => {
  const positions = Float32Array.from(MEADOW);
  for (const key of ["position", "collider", "triangle", "vector", "width", "skip", "impact", "strength", "with"]) {
    const batch = { positions, [key]: 1 };
    for (const call of [() => opened.resolve(batch), () => opened.cast(batch), () => opened.castThrough(batch, 2)]) {
      assert.throws(call, new RegExp(`a batch has no \`${key}\``));
    }
  }
});

test("a hit and a cast refuse each other's fields unless they are null, and name the call that takes them", () => {
  const calls = singleCalls();
  const castFields = { vector: [0, -1, 0], width: [1, 0, 0], samples: 3, skip: road };
  const normal = [0, 1, 0];
  const pairs = [
    ["answer", "answerCast", { triangle: 0 }],
    ["answerBlended", "answerCastBlended", { triangle: 0 }],
    ["explain", "explainCast", { triangle: 0 }],
    ["addWheel", "addWheelCast", { triangle: 0, normal }],
    ["addFoot", "addFootCast", { triangle: 0, normal, layers: 1, trigger: true }],
    ["addStrike", "addStrikeCast", { triangle: 0, normal }],
  ];
  const assertOnlyFor = (rightCall, wrongCall, fields) => {
    for (const [field, value] of Object.entries(fields)) {
      const argument = { position: MEADOW, [field]: value };
      assertRedirects(() => calls[wrongCall](argument), field, rightCall);
      calls[rightCall](argument);
      calls[wrongCall]({ ...argument, [field]: null });
    }
  };
  for (const [hitCall, castCall, hitFields] of pairs) {
    assertOnlyFor(castCall, hitCall, castFields);
    assertOnlyFor(hitCall, castCall, hitFields);
  }

  const hits = [{ position: MEADOW }, { position: MEADOW, vector: [0, -1, 0] }];
  assertRedirects(() => calls.addCollision({ bodies: [1, 2], hits, strength: 1 }), "vector", "answerCast");
});

test("batches of hits and of casts refuse each other's columns, and name the call that takes them", () => {
  const positions = Float32Array.from(MEADOW);
  const castColumns = { vectors: positions, widths: positions, samples: 3, skips: BigUint64Array.of(road) };
  for (const [field, value] of Object.entries(castColumns)) {
    assertRedirects(() => opened.resolve({ positions, [field]: value }), field, "cast");
  }
  const hits = { positions, triangles: Uint32Array.of(0) };
  assertRedirects(() => opened.cast(hits), "triangles", "resolve");
  assertRedirects(() => opened.castThrough(hits, 2), "triangles", "resolve");
});

test("only null undoes an edit or a limit", () => {
  const world = opened.clone();
  const frame = new FrameLoop();
  const edits = [
    (value) => world.setSurface(road, value),
    (value) => world.setMaterialSurface(road, "*", value),
    (value) => world.setDecals(road, value),
    (value) => world.setHidden(road, value),
    (value) => world.addCollider("Door", value),
    (value) => world.bindMaterial("*", value),
    (value) => world.bindTexture("*", value),
    (value) => world.setFriction(mud, value),
    (value) => world.setGrip(mud, boot, value),
    (value) => world.setEffect(mud, boot, value),
    (value) => frame.crowd.setCap(value),
    (value) => frame.voices.setBudget(value),
  ];
  for (const edit of edits) {
    assert.throws(() => edit(undefined), /or null, not undefined/);
    edit(null);
  }
  assert.throws(() => frame.crowd.setActive(frame.crowd.add({ feet: 2 })), /true or false, not undefined/);
});

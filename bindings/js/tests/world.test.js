import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { Answer, Answers, FrameLoop, Pack, SOURCES, World } from "underfoot";
import { bake, bakeStrips, root, valley } from "./levels.js";

const MEADOW = [80, 6.6, 170];
const COURTYARD = [176, 5.5, 133];

const opened = await World.open(valley());
const surfaceAt = (world, hit) => world.surfaceName(world.answer(hit).surface);
const moveTo = (x, y, z) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

test("a pack opens from a path, a URL, a response, a file and bytes at any offset", async (context) => {
  const bytes = readFileSync(valley());
  const server = createServer((request, response) =>
    response.writeHead(request.url === "/valley.ufp" ? 200 : 404).end(bytes),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${server.address().port}`;

  const shifted = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const sources = [
    pathToFileURL(valley()),
    `${site}/valley.ufp`,
    new Response(bytes),
    new Blob([bytes]),
    shifted,
    new Uint8Array(bytes).buffer,
  ];
  for (const source of sources) assert.equal(surfaceAt(await World.open(source), { position: MEADOW }), "grass");
  await assert.rejects(World.open(`${site}/gone.ufp`), {
    kind: "Io",
    message: `${site}/gone.ufp: the server answered 404`,
  });
});

test("a file that is no whole pack is refused, with its name and the cause", async () => {
  const bytes = readFileSync(valley());
  const damaged = Buffer.from(bytes);
  damaged[bytes.length >> 1] ^= 1;
  await assert.rejects(World.open(new File(["<html>"], "page.ufp")), {
    name: "UnderfootError",
    kind: "NotAPack",
    message: /^page\.ufp: /,
  });
  await assert.rejects(World.open(bytes.subarray(0, 5000)), { kind: "Truncated" });
  await assert.rejects(World.open(damaged), { kind: "Damaged" });
  await assert.rejects(World.open("missing.ufp"), { kind: "Io", message: /^missing\.ufp: / });
  await assert.rejects(World.open(undefined), TypeError);
});

test("a wrong argument throws, and the next call works", () => {
  const world = opened.clone();
  const positions = Float32Array.from(MEADOW);
  assert.throws(() => world.surface("gras"), { kind: "UnknownName", message: /no surface is named `gras`.*`grass`/ });
  assert.throws(
    () => world.answer({ position: MEADOW, impact: "boot" }),
    /TypeError: expected a number, not the string boot/,
  );
  assert.throws(() => world.answer({ position: MEADOW, collider: 5 }), /TypeError: expected a handle/);
  assert.throws(() => world.answer({ position: [1, 2] }), /TypeError: expected 3 numbers/);
  assert.throws(() => world.answer({ position: { x: 1, y: 2 } }), /TypeError: expected a vector/);
  assert.throws(() => world.answer(MEADOW), /TypeError: expected a vector, not undefined/);
  assert.throws(() => world.setFriction(1.5, 1), /1.5 is not a whole number/);
  assert.throws(() => world.setFriction(0, -1), { kind: "InvalidArgument" });
  assert.throws(() => world.resolve({ positions: MEADOW }), /TypeError: .*Float32Array/);
  assert.throws(() => world.resolve({ positions: new Float32Array(4) }), RangeError);
  assert.throws(
    () => world.resolve({ positions, impacts: new Uint32Array(1) }),
    /expected a Uint16Array, not a Uint32Array/,
  );
  assert.throws(
    () => world.resolve({ positions, impacts: new Uint16Array(0) }),
    /`impacts` has 0 rows for a batch of 1/,
  );
  assert.throws(() => world.resolve({ positions, count: 2 }), /`positions` has 1 rows for a batch of 2/);
  assert.throws(() => world.resolve({ positions }, new Answers(0)), /room for 0 rows, not 1/);
  assert.throws(() => world.load(world), { kind: "InvalidArgument" });
  assert.throws(() => world.terrainPoints(world.collider("Valley"), 1e5, 1e5), { kind: "InvalidArgument" });
  assert.equal(world.answer({ position: [NaN, 0, 0] }).source, "invalid");
  assert.equal(surfaceAt(world, { position: { x: 80, y: 6.6, z: 170 } }), "grass");
});

test("what has been freed throws, even once another has its place", async () => {
  const pack = await Pack.open(valley());
  const world = new World(pack);
  const frame = new FrameLoop();
  const snapshot = world.clone();
  world.surfaceName(0);
  for (const object of [pack, world, frame, world]) object.free();
  const others = [snapshot.clone(), snapshot.clone(), new FrameLoop()];

  assert.throws(() => world.answer({ position: MEADOW }), { kind: "Stale", message: "the world has been freed" });
  assert.throws(() => world.surfaceName(0), /the world has been freed/);
  assert.throws(() => others[2].resolve(world), /the world has been freed/);
  assert.throws(() => new World(pack), /the pack has been freed/);
  assert.throws(() => frame.crowd.add({ feet: 2 }), /the frame loop has been freed/);
  assert.equal(surfaceAt(others[0], { position: MEADOW }), "grass");
});

test("results stay valid when the memory grows", async () => {
  const { startedRuntime } = await import("../dist/boundary/runtime.js");
  const casts = { positions: Float32Array.from(COURTYARD) };
  const answers = opened.cast(casts);
  const kept = [answers.surfaces, answers.points, opened.triangles(answers.colliders[0])];
  const copies = structuredClone(kept);

  const before = startedRuntime().heap.bytes.length;
  const count = Math.ceil(before / 50);
  const large = opened.cast({ positions: new Float32Array(3 * count).map((_, index) => COURTYARD[index % 3]) });
  assert.ok(startedRuntime().heap.bytes.length > 2 * before);

  assert.deepEqual(kept, copies);
  assert.ok(large.surfaces.every((surface) => surface === answers.surfaces[0]));
  opened.cast({ positions: Float32Array.from([80, 7, 170]) }, answers);
  assert.equal(opened.surfaceName(kept[0][0]), "grass");
});

test("only a cast that meets something has a contact, and an answer reuses it", () => {
  const answer = new Answer();
  const { contact } = opened.answerCast({ position: COURTYARD }, answer);
  assert.deepEqual(Object.keys(contact), ["point", "normal", "distance", "triangle", "front"]);
  assert.equal(opened.answerCast({ position: [80, 500, 170] }, answer).contact, null);
  assert.equal(opened.answerBlended({ position: MEADOW }, answer).contact, null);
  assert.notEqual(answer.blend, null);
  assert.equal(opened.answerCast({ position: [80, 7, 170] }, answer).contact, contact);
  assert.deepEqual([contact.point[0], contact.point[2]], [80, 170]);
});

test("a worker answers with the handles of this thread", async () => {
  const script = `
    import { parentPort, workerData } from "node:worker_threads";
    const { World } = await import(workerData.module);
    const world = await World.open(workerData.pack);
    parentPort.postMessage(world.surfaceName(world.answer(workerData.hit).surface));`;
  const hit = { position: [0, 0, 0], collider: opened.collider("Hitbox") };
  const workerData = { module: import.meta.resolve("underfoot"), pack: valley(), hit };
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(script)}`), { workerData });
  assert.deepEqual(await once(worker, "message"), ["flesh"]);
});

test("names and properties come through whole, and follow a reload", async () => {
  const rules = (depth) => `fallback.surface = "é"
    impact.step = { properties = { heavy = true } }
    surface."é" = { color = "#ff8000", properties = { depth = ${depth}, curve = [1, 2.5], __proto__ = "x" }, on.step = { sounds = ["<足>.ogg"], dust = false } }`;
  const world = await World.open(bake(rules(1)));
  const surface = world.surface("é");
  const effect = world.effectIn(surface, { impact: world.impact("step") });
  assert.deepEqual(
    new Map(Object.entries(world.surfaceProperties(surface))),
    new Map([
      ["depth", 1],
      ["curve", [1, 2.5]],
      ["__proto__", "x"],
    ]),
  );
  assert.deepEqual(world.impactProperties(world.impact("step")), { heavy: true });
  assert.deepEqual(world.surfaceInfo(surface).color, [255, 128, 0]);
  const { name, sounds, dust, track } = world.effectInfo(effect);
  assert.deepEqual(
    [name, sounds.map((sound) => world.assetName(sound)), dust, track],
    ["é.step", ["<足>.ogg"], false, null],
  );

  assert.deepEqual(world.reload(world.packs()[0].id, await Pack.open(bake(rules(2)))), []);
  assert.equal(world.surfaceProperties(surface).depth, 2);
});

test("edits of colliders show at once, and not in a clone", async () => {
  const world = await World.open(bakeStrips());
  const before = world.clone();
  const [road, wood, ice] = [world.collider("Road way.001"), world.surface("wood"), world.surface("ice")];
  const onAsphalt = { position: [5, 0, 0] };

  world.setMaterialSurface(road, "asph*", wood);
  assert.deepEqual([surfaceAt(world, onAsphalt), surfaceAt(before, onAsphalt)], ["wood", "asphalt"]);
  assert.notEqual(world.revision, before.revision);
  world.setMaterialSurface(road, "asph*", null);
  assert.equal(world.bindMaterial("asphalt", ice), 1);
  assert.equal(surfaceAt(world, onAsphalt), "ice");
  world.resetBindings();
  world.setSurface(road, wood);
  world.setDecals(road, false);
  assert.deepEqual([world.answer(onAsphalt).source, world.answer(onAsphalt).decals], ["override", false]);

  const copy = world.spawn(road, moveTo(0, 10, 0));
  const through = world.castThrough({ positions: Float32Array.of(5, 11, 0), vectors: Float32Array.of(0, -20, 0) }, 3);
  assert.deepEqual([...through.colliders], [copy, road, 0n]);
  world.setHidden(road, true);
  world.removeCollider(copy);
  assert.equal(SOURCES[world.cast({ positions: Float32Array.of(5, 0.2, 0) }).sources[0]], "miss");
  assert.throws(() => world.setSurface(copy, wood), { kind: "Stale" });

  const door = world.addCollider("Door", world.classify({ material: "Wood" }));
  assert.equal(surfaceAt(world, { position: [0, 0, 0], collider: door }), "wood");
});

test("edits of rules and patches show at once", () => {
  const world = opened.clone();
  const [grass, mud, boot] = [world.surface("grass"), world.surface("mud"), world.impact("boot")];
  const step = { position: MEADOW, impact: boot };

  world.setFriction(grass, 0.5);
  world.setGrip(grass, boot, 0.25);
  world.setEffect(grass, boot, null);
  assert.deepEqual(
    [world.answer(step).friction, world.friction(grass, boot), world.answer(step).effect],
    [0.125, 0.125, null],
  );
  world.resetEffect(grass, boot);
  assert.equal(world.effectName(world.answer(step).effect), "grass.footstep");

  const patch = world.paint(world.collider("Valley"), MEADOW, 1, mud);
  assert.equal(surfaceAt(world, step), "mud");
  world.removePatch(patch);
  world.addVolume({ surface: mud, center: MEADOW, radius: 2, replaces: [world.surface("rock")] });
  assert.equal(surfaceAt(world, step), "grass");
  const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  world.addVolume({ surface: mud, center: [80, 6.6, 173], size: [8, 1, 1], rotation: quarterTurn, medium: true });
  assert.deepEqual([surfaceAt(world, step), world.answer(step).medium], ["grass", mud]);
});

test("a condition is turned wholly on and off", () => {
  const world = opened.clone();
  const rain = world.condition("rain");
  world.setCondition(rain, true);
  assert.equal(world.conditionAmount(rain), 1);
  world.setCondition(rain, false);
  assert.equal(world.conditionAmount(rain), 0);
  assert.throws(() => world.setCondition(rain, 0.5), /TypeError: expected true or false/);
});

test("each edit that the Rust manual lists is here, in camel case", () => {
  const manual = readFileSync(join(root, "docs/runtime.md"), "utf8");
  const [section] = manual.match(/^## Edits$.*?^## /ms);
  const names = [...section.matchAll(/`([a-z_]+)`/g)].map(([, name]) => name);
  assert.ok(names.length >= 20);
  for (const name of names) {
    const method = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
    assert.equal(typeof opened[method], "function", method);
  }
});

test("a second pack comes and goes", async () => {
  const world = opened.clone();
  const { id, notices } = world.load(await Pack.open(bakeStrips()));
  assert.ok(notices.some((notice) => notice.includes("asphalt")));
  const road = world.collider("Road way.001", id);
  assert.equal(world.colliderInfo(road).pack, id);
  world.unload(id);
  assert.equal(world.colliderInfo(road), null);
});

test("a world tells why, and has the geometry to draw", () => {
  const { sources, layers } = opened.explainCast({ position: [80, 7, 170] });
  assert.deepEqual([sources.at(-1).source, layers[0].surface], ["terrain", opened.surface("grass")]);
  assert.match(sources.at(-1).line, /^surfaces\.toml:\d+$/);
  const { point } = opened.answerCast({ position: COURTYARD }).contact;
  assert.equal(opened.explain({ position: point }).material, "Courtyard");

  const terrain = opened.collider("Valley");
  const points = opened.terrainPoints(terrain, 3, 2);
  assert.deepEqual([...points.subarray(12, 15)], opened.ground(terrain, [128, 0, 256]));
});

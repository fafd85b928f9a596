import assert from "node:assert/strict";
import { test } from "node:test";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Answer, Answers, FrameLoop, World } from "underfoot";
import { bake } from "./levels.js";

const world = await World.open(
  bake(`
fallback.surface = "mud"
impact = { boot = {}, tyre = {}, slide = {}, bullet = {}, knock = {} }
terrain = [{ name = "Field", size = [100, 0, 100], layers = [{ surface = "mud" }] }]
collider = [{ name = "Barrel", surface = "steel" }]

[surface.mud]
friction = 0.5
rolling_resistance = 2
properties.sinking = 0.25
on.boot = { sounds = ["step.ogg"], volume = 0.5, pitch = 2, track = "print" }
on.tyre = { sounds = ["roll.ogg"], track = "rut", dust = { asset = "spray", count = 3 } }
on.slide = { sounds = ["skid.ogg"], track = "smear" }
on.bullet = { decal = "crater", dust = { asset = "puff", count = 7 }, spawn = [{ asset = "clod", probability = 1 }], state = "shot" }

[surface.steel]
on.knock = { sounds = ["clang.ogg"] }
on.slide = { sounds = ["screech.ogg"] }
`),
);
const [field, barrel, mud] = [world.collider("Field"), world.collider("Barrel"), world.surface("mud")];
const [boot, tyre, slide, bullet, knock] = ["boot", "tyre", "slide", "bullet", "knock"].map((name) => world.impact(name));
const UP = [0, 1, 0];

/** Asserts the fields that are named, of each item. */
function assertItems(list, expected) {
  const named = (item, index) => Object.fromEntries(Object.keys(expected[index] ?? item).map((name) => [name, item[name]]));
  assert.deepEqual([...list].map(named), expected);
}

function play(frame, add, wheels) {
  frame.begin(1 / 64);
  add();
  frame.resolve(world, wheels);
  return frame.commands;
}

test("a step gives an event, a sound and a track, whether it is cast or given", () => {
  for (const method of ["addFootCast", "addFoot"]) {
    const frame = new FrameLoop(7);
    frame.crowd.add({ feet: 4 });
    const walker = frame.crowd.add({ feet: 2, impact: boot, volume: 0.5, scale: 3, trackOffset: 0.25, pool: 2 });
    const position = [5, method === "addFoot" ? 0 : 0.25, 6];
    const commands = play(frame, () => frame[method](walker, 0, { position, heading: [2, 0, 0], volume: 0.5, strength: 4 }));

    const event = { who: "foot", walker, walkerIndex: 1, foot: 0, position: [5, 0, 6], normal: UP, collider: field, surface: mud };
    assertItems(commands.events(), [{ ...event, impact: boot, volume: 0.25, strength: 4, medium: null, secondWeight: 0 }]);
    assertItems(commands.sounds(), [{ event: 0, asset: world.asset("step.ogg"), position: [5, 0, 6], volume: 0.125, pitch: 2 }]);
    const decal = { asset: world.asset("print"), receiver: field, position: [5, 0.25, 6], normal: UP, forward: [1, 0, 0] };
    assertItems(commands.decals(), [{ ...decal, scale: 3, lift: 0.25, mirrored: true, pool: 2 }]);
    assertItems(frame.decals.all(), [{ ...decal, index: 0, opacity: 1 }]);

    frame.decals.clear();
    assertItems(play(frame, () => {}).events(), []);
    assertItems(frame.decals.removed(), [{ index: 0 }]);
    assert.throws(() => commands.events().at(0), RangeError);
  }
});

test("walkers step by distance, and skipped steps are counted", () => {
  const frame = new FrameLoop(7);
  const { crowd } = frame;
  const walker = crowd.add({ feet: 2, stride: 1, allowedStates: [0, 63], groundLayers: 1 << 31 });
  const walkTwoMetres = (contact) => {
    for (let step = 0; step < 64; step++) {
      play(frame, () => {
        for (const due of crowd.walk(Float32Array.of(2 / 64))) frame.addFoot(due.walker, due.foot, { position: [5, 0, 5], ...contact });
      });
    }
  };
  walkTwoMetres({ layers: 1 << 31 });
  walkTwoMetres({ layers: 1 });
  walkTwoMetres({ trigger: true });
  crowd.setState(walker, 5);
  walkTwoMetres();
  crowd.setActive(walker, false);
  walkTwoMetres();
  assert.deepEqual(crowd.counts(walker), { steps: 4, inactive: 4, state: 4, waiting: 0, notGround: 8, replaced: 0, inAir: 0 });

  assert.deepEqual([crowd.walkers(), crowd.indexOf(walker)], [[walker], 0]);
  crowd.remove(walker);
  assert.throws(() => crowd.indexOf(walker), { kind: "Stale" });
});

test("a wheel grips, loops and leaves marks, whether it is cast or given", () => {
  for (const [method, height] of [["addWheelCast", 0.25], ["addWheel", 0]]) {
    const frame = new FrameLoop(7);
    const car = frame.fleet.add({ wheels: 2, tyre, skid: slide, interval: 0, width: 0.25 });
    const drive = (x, skid) => play(frame, () => frame[method](car, 1, { position: [x, height, 5], collider: field, axle: [0, 0, 1], roll: 2, skid }), "all");
    const wheel = { vehicle: car, vehicleIndex: 0, wheel: 1 };

    const rolling = { kind: "roll", channel: "first", action: "start", strength: 2, sound: world.asset("roll.ogg") };
    assertItems(drive(5, 0).loops(), [{ ...wheel, ...rolling, dust: world.asset("spray"), dustCount: 3 }]);
    const grip = { surface: mud, collider: field, friction: 0.5, rollingResistance: 2, distance: height || Infinity };
    assertItems(frame.fleet.wheels(car), [{ surface: null, met: false }, grip]);
    assert.deepEqual([frame.fleet.surface(car), frame.fleet.wheels(car).at(1).blend.weights], [mud, [1, 0, 0, 0]]);

    const track = { ...wheel, kind: "roll", asset: world.asset("rut"), from: [5, 0, 5], to: [6, 0, 5], normal: UP, width: 0.25, first: true };
    assertItems(drive(6, 0).tracks(), [track]);
    drive(7, 3);
    assertItems(drive(8, 3).skidMarks(), [{ kind: "skid", asset: world.asset("smear"), to: [8, 0, 5], strength: 3, receiver: field }]);
    assertItems([frame.marks.all().at(0)], [track]);

    frame.fleet.remove(car);
    assertItems(play(frame, () => {}).loops(), [{ action: "stop" }, { action: "stop" }]);
  }
});

test("a strike raises dust, spawns, sets a state and leaves a decal", () => {
  const frame = new FrameLoop(7);
  const emitter = frame.emitters.add();
  frame.decals.setSettings({ intact: 1, dimmed: 1 }, 3);
  const commands = play(frame, () => {
    frame.addStrikeCast({ position: [2, 1, 1], vector: [0, -2, 0], impact: bullet, emitter, scale: 2, pool: 3 });
    frame.addStrike({ position: [9, 0, 9], impact: bullet, lift: 0.5, volume: 0.5, heading: [0, 0, 1], pool: 3 });
  });
  assertItems(commands.events(), [{ who: "strike", index: 0, emitter: null, volume: 0.5 }, { index: 1, emitter, position: [2, 0, 1] }]);
  assertItems(commands.dust(), [{ event: 0, asset: world.asset("puff"), count: 7, position: [9, 0, 9], normal: UP }, { event: 1, scale: 2 }]);
  assertItems(commands.spawns(), [{ asset: world.asset("clod"), position: [9, 0, 9], normal: UP }, { scale: 2 }]);
  assertItems(commands.states(), [{ event: 0, state: world.asset("shot"), collider: field }, { event: 1 }]);
  assertItems(frame.decals.all(), [{ position: [9, 0.5, 9], forward: [0, 0, 1], opacity: 0.25 }, { opacity: 1 }]);
});

test("a collision gives a blow and a scrape, unless there are no voices", () => {
  const hits = [field, barrel].map((collider) => ({ position: [5, 0, 5], collider, impact: knock }));
  const collision = { bodies: [9, 2], hits, strength: 3, scrape: slide, slide: 4 };
  const frame = new FrameLoop(7);
  const silent = frame.clone();
  silent.voices.setBudget(0);

  const commands = play(frame, () => frame.addCollision(collision));
  assertItems(commands.events(), [{ who: "collision", index: 0, side: 0, strength: 3 }, { side: 1, collider: barrel, with: mud }]);
  assertItems(commands.sounds(), [{ asset: world.asset("clang.ogg") }]);
  assertItems(commands.scrapes(), [{ bodies: [2, 9], action: "start", position: [5, 0, 5], strength: 4 }, { channel: "second" }]);
  assertItems(play(silent, () => silent.addCollision(collision)).sounds(), []);
});

/** The bytes that JavaScript allocates while it runs a function, whether or not they are collected meanwhile. */
function bytesAllocatedBy(run) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  run();
  const after = getHeapStatistics().used_heap_size;
  const freed = ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return after - before + profiler.stop().statistics.reduce((sum, collection) => sum + freed(collection), 0);
}

/** A frame that makes each kind of call, with objects that it keeps and numbers that change. */
function busyGame() {
  const frame = new FrameLoop(7);
  const distances = new Float32Array(200).fill(0.05);
  distances.forEach(() => frame.crowd.add({ feet: 2, impact: boot }));
  const car = frame.fleet.add({ wheels: 4, tyre, skid: slide, interval: 0, blended: true });
  frame.marks.setCapacity(16);
  frame.decals.setSettings({ intact: 8, dimmed: 4, fading: 4 });

  const position = { x: 0.5, y: 0.25, z: 0.5 };
  const foot = { position, heading: [0.5, 0, 0.5], volume: 0.5, strength: 0.5 };
  const wheel = { position: [0.5, 0.25, 0.5], vector: [0, -0.5, 0], roll: 0.5, skid: 0.5 };
  const shot = { position, vector: Float32Array.of(0.5, -2, 0), impact: bullet, scale: 0.5 };
  const hit = { position, collider: field, impact: boot, strength: 0.5 };
  const collision = { bodies: [1, 2], hits: [hit, { ...hit, collider: barrel }], strength: 0.5, scrape: slide, slide: 0.5 };
  const batch = { positions: new Float32Array(300).fill(0.25), colliders: new BigUint64Array(100).fill(field), count: 0 };
  const answers = new Answers(100);
  const answer = new Answer();
  const seen = new Float64Array(1);

  function touch(number) {
    const due = frame.crowd.walk(distances);
    for (let index = 0; index < due.length; index++) frame.addFootCast(due.at(index).walker, due.at(index).foot, foot);
    wheel.position[0] = position.x;
    wheel.roll = foot.strength = collision.slide = 0.5 + (number % 7);
    const wheels = frame.fleet.due();
    for (let index = 0; index < wheels.length; index++) frame.addWheelCast(car, wheels.at(index).wheel, wheel);
    frame.addStrikeCast(shot);
    frame.addCollision(collision);
  }

  function act() {
    const { commands } = frame;
    const sounds = commands.sounds();
    for (let index = 0; index < sounds.length; index++) seen[0] += world.assetName(sounds.at(index).asset).length;
    seen[0] += commands.events().length + commands.dust().length + commands.spawns().length + commands.states().length;
    seen[0] += commands.decals().length + commands.loops().length + commands.scrapes().length + commands.skidMarks().length;
    seen[0] += frame.decals.all().length + frame.decals.removed().length + frame.marks.all().length;
    seen[0] += frame.fleet.wheels(car).at(0).friction;
  }

  function ask(number) {
    batch.count = number % 100;
    world.cast(batch, answers);
    world.resolve(batch, answers);
    seen[0] += world.answerCastBlended(shot, answer).distance;
    seen[0] += world.surfaceProperties(world.answer(hit, answer).surface).sinking;
  }

  return (frames) => {
    for (let number = 0; number < frames; number++) {
      position.x = 0.5 + (number % 900) / 10;
      frame.begin(1 / 60);
      touch(number);
      frame.resolve(world);
      act();
      ask(number);
    }
  };
}

test("once the engine has optimised it, a frame makes no garbage", () => {
  const FRAMES = 2000;
  const playFrames = busyGame();
  // Unoptimised code allocates for each fraction that it computes, and optimising takes a while on a busy machine.
  let bytes = Infinity;
  for (let round = 0; round < 100 && bytes >= FRAMES; round++) bytes = bytesAllocatedBy(() => playFrames(FRAMES));
  assert.ok(bytes < FRAMES, `${bytes / FRAMES} bytes a frame`);

  const withNewAnswers = bytesAllocatedBy(() => Array.from({ length: FRAMES }).forEach(() => world.answer({ position: UP })));
  assert.ok(withNewAnswers > 100 * FRAMES, "the measure sees garbage");
});

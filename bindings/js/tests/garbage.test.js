import assert from "node:assert/strict";
import { test } from "node:test";
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Answer, Answers, FrameLoop } from "underfoot";
import { barrel, boot, bullet, field, slide, tyre, world } from "./field.js";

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
  const bike = frame.fleet.add({ wheels: 1, tyre, skid: slide, interval: 0 });
  const runner = frame.crowd.add({ feet: 2, impact: boot });
  frame.marks.setCapacity(16);
  frame.decals.setSettings(0, { intact: 8, dimmed: 4, fading: 4 });

  const position = { x: 0.5, y: 0.25, z: 0.5 };
  const foot = { position, heading: [0.5, 0, 0.5], volume: 0.5, strength: 0.5 };
  const wheel = { position: [0.5, 0.25, 0.5], vector: [0, -0.5, 0], roll: 0.5, skid: 0.5 };
  const shot = { position, vector: Float32Array.of(0.5, -2, 0), impact: bullet, scale: 0.5 };
  const hit = { position, collider: field, impact: boot, strength: 0.5 };
  const givenFoot = { position, collider: field, volume: 0.5, strength: 0.5 };
  const givenWheel = { position, collider: field, roll: 0.5, skid: 0.5 };
  const strike = { position, impact: bullet, strength: 0.5, volume: 0.5, scale: 0.5, lift: 0.5 };
  const collision = {
    bodies: [1, 2],
    hits: [hit, { ...hit, collider: barrel }],
    strength: 0.5,
    scrape: slide,
    slide: 0.5,
  };
  const batch = {
    positions: new Float32Array(300).fill(0.25),
    colliders: new BigUint64Array(100).fill(field),
    count: 0,
  };
  const answers = new Answers(100);
  const answer = new Answer();
  const snapshots = { frame: frame.clone(), world: world.clone() };
  const seen = new Float64Array(1);

  function touch(number) {
    const due = frame.crowd.walk(distances);
    for (let index = 0; index < due.length; index++) frame.addFootCast(due.at(index).walker, due.at(index).foot, foot);
    wheel.position[0] = position.x;
    wheel.roll = foot.strength = collision.slide = 0.5 + (number % 7);
    const wheels = frame.fleet.due();
    for (let index = 0; index < wheels.length; index++) {
      if (wheels.at(index).vehicle === car) frame.addWheelCast(car, wheels.at(index).wheel, wheel);
    }
    frame.addWheel(bike, 0, givenWheel);
    frame.addFoot(runner, 0, givenFoot);
    frame.addStrike(strike);
    frame.addStrikeCast(shot);
    frame.addCollision(collision);
  }

  function act() {
    const { commands } = frame;
    const sounds = commands.sounds();
    for (let index = 0; index < sounds.length; index++) seen[0] += world.assetName(sounds.at(index).asset).length;
    seen[0] += commands.events().length + commands.dust().length + commands.spawns().length + commands.states().length;
    seen[0] +=
      commands.decals().length + commands.loops().length + commands.scrapes().length + commands.skidMarks().length;
    seen[0] += frame.decals.all().length + frame.decals.removed().length + frame.marks.all().length;
    seen[0] += frame.fleet.wheels(car).at(0).friction;
  }

  function ask(number) {
    batch.count = number % 100;
    world.cast(batch, answers);
    world.resolve(batch, answers);
    seen[0] += world.answerCastBlended(shot, answer).contact.distance;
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
      snapshots.frame.copyFrom(frame);
      snapshots.world.copyFrom(world);
    }
  };
}

test("once the engine has optimised it, a frame makes no garbage", () => {
  const FRAMES = 2000;
  const playFrames = busyGame();
  // Unoptimised code allocates for each fraction that it computes, and optimising takes a while on a busy machine.
  let bytes = Infinity;
  for (let round = 0; round < 50 && bytes >= FRAMES; round++) bytes = bytesAllocatedBy(() => playFrames(FRAMES));
  assert.ok(bytes < FRAMES, `${bytes / FRAMES} bytes a frame`);

  const withNewAnswers = bytesAllocatedBy(() =>
    Array.from({ length: FRAMES }).forEach(() => world.answer({ position: [0, 0, 0] })),
  );
  assert.ok(withNewAnswers > 100 * FRAMES, "the measure sees garbage");
});

import assert from "node:assert/strict";
import { test } from "node:test";
import { FrameLoop } from "underfoot";
import { barrel, boot, bullet, field, knock, mud, slide, tyre, world } from "./field.js";

const UP = [0, 1, 0];

/** Asserts the fields that are named, of each item. */
function assertItems(list, expected) {
  const named = (item, index) =>
    Object.fromEntries(Object.keys(expected[index] ?? item).map((name) => [name, item[name]]));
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
    const commands = play(frame, () =>
      frame[method](walker, 0, { position, heading: [2, 0, 0], volume: 0.5, strength: 4 }),
    );

    const event = {
      who: "foot",
      walker,
      walkerIndex: 1,
      foot: 0,
      position: [5, 0, 6],
      normal: UP,
      collider: field,
      surface: mud,
    };
    assertItems(commands.events(), [
      { ...event, impact: boot, volume: 0.25, strength: 4, medium: null, secondWeight: 0 },
    ]);
    assertItems(commands.sounds(), [
      { event: 0, asset: world.asset("step.ogg"), position: [5, 0, 6], volume: 0.125, pitch: 2 },
    ]);
    const decal = {
      asset: world.asset("print"),
      receiver: field,
      position: [5, 0.25, 6],
      normal: UP,
      forward: [1, 0, 0],
    };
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
        for (const due of crowd.walk(Float32Array.of(2 / 64)))
          frame.addFoot(due.walker, due.foot, { position: [5, 0, 5], ...contact });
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
  assert.deepEqual(crowd.counts(walker), {
    steps: 4,
    inactive: 4,
    state: 4,
    waiting: 0,
    notGround: 8,
    replaced: 0,
    inAir: 0,
  });

  assert.deepEqual([crowd.walkers(), crowd.indexOf(walker)], [[walker], 0]);
  crowd.remove(walker);
  assert.throws(() => crowd.indexOf(walker), { kind: "Stale" });
});

test("a wheel grips, loops and leaves marks, whether it is cast or given", () => {
  for (const [method, height] of [
    ["addWheelCast", 0.25],
    ["addWheel", 0],
  ]) {
    const frame = new FrameLoop(7);
    const car = frame.fleet.add({ wheels: 2, tyre, skid: slide, interval: 0, width: 0.25 });
    const drive = (x, skid) =>
      play(
        frame,
        () => frame[method](car, 1, { position: [x, height, 5], collider: field, axle: [0, 0, 1], roll: 2, skid }),
        "all",
      );
    const wheel = { vehicle: car, vehicleIndex: 0, wheel: 1 };

    const rolling = { kind: "roll", channel: "first", action: "start", strength: 2, sound: world.asset("roll.ogg") };
    assertItems(drive(5, 0).loops(), [{ ...wheel, ...rolling, dust: world.asset("spray"), dustCount: 3 }]);
    const grip = { surface: mud, collider: field, friction: 0.5, rollingResistance: 2 };
    assertItems(frame.fleet.wheels(car), [{ surface: null, contact: null, blend: null }, grip]);
    assert.deepEqual([frame.fleet.surface(car), frame.fleet.wheels(car).at(1).blend.weights], [mud, [1, 0, 0, 0]]);

    const track = {
      ...wheel,
      kind: "roll",
      asset: world.asset("rut"),
      from: [5, 0, 5],
      to: [6, 0, 5],
      normal: UP,
      width: 0.25,
      first: true,
    };
    assertItems(drive(6, 0).tracks(), [track]);
    drive(7, 3);
    assertItems(drive(8, 3).skidMarks(), [
      { kind: "skid", asset: world.asset("smear"), to: [8, 0, 5], strength: 3, receiver: field },
    ]);
    assertItems([frame.marks.all().at(0)], [track]);

    frame.fleet.remove(car);
    assertItems(play(frame, () => {}).loops(), [{ action: "stop" }, { action: "stop" }]);
  }
});

test("a wheel on the ground has a surface, and a contact only if it was cast", () => {
  const frame = new FrameLoop(7);
  const bike = frame.fleet.add({ wheels: 1, tyre, interval: 0 });
  const stateAfter = (add) => {
    play(frame, add);
    const { surface, contact } = frame.fleet.wheels(bike).at(0);
    return { surface, point: contact && contact.point };
  };
  const cast = () => frame.addWheelCast(bike, 0, { position: [5, 0.25, 5] });
  const give = () => frame.addWheel(bike, 0, { position: [6, 0, 5] });
  const jump = () => frame.addWheelCast(bike, 0, { position: [7, 50, 5] });

  assert.deepEqual(stateAfter(cast), { surface: mud, point: [5, 0, 5] });
  assert.deepEqual(stateAfter(give), { surface: mud, point: null });
  assert.deepEqual(stateAfter(jump), { surface: null, point: null });
});

test("a strike raises dust, spawns, sets a state and leaves a decal", () => {
  const frame = new FrameLoop(7);
  const emitter = frame.emitters.add();
  frame.decals.setSettings(3, { intact: 1, dimmed: 1 });
  const commands = play(frame, () => {
    frame.addStrikeCast({ position: [2, 1, 1], vector: [0, -2, 0], impact: bullet, emitter, scale: 2, pool: 3 });
    frame.addStrike({ position: [9, 0, 9], impact: bullet, lift: 0.5, volume: 0.5, heading: [0, 0, 1], pool: 3 });
  });
  assertItems(commands.events(), [
    { who: "strike", index: 0, emitter: null, volume: 0.5 },
    { index: 1, emitter, position: [2, 0, 1] },
  ]);
  assertItems(commands.dust(), [
    { event: 0, asset: world.asset("puff"), count: 7, position: [9, 0, 9], normal: UP },
    { event: 1, scale: 2 },
  ]);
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
  assertItems(commands.events(), [
    { who: "collision", index: 0, side: 0, strength: 3 },
    { side: 1, collider: barrel, with: mud },
  ]);
  assertItems(commands.sounds(), [{ asset: world.asset("clang.ogg") }]);
  assertItems(commands.scrapes(), [
    { bodies: [2, 9], action: "start", position: [5, 0, 5], strength: 4 },
    { channel: "second" },
  ]);
  assertItems(play(silent, () => silent.addCollision(collision)).sounds(), []);
});

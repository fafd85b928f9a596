import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { FrameLoop, Pack, World } from "underfoot";
import { boot, field, world as opened } from "./field.js";
import { bake, bakeStrips, valley } from "./levels.js";

const HERE = { position: [5, 0, 5] };
const steel = opened.surface("steel");

test("a save brings back edits, patches and added colliders", () => {
  const world = opened.clone();
  const patch = world.paint(field, HERE.position, 1, steel);
  const door = world.addCollider("Door", steel);

  const later = opened.clone();
  const { notices, colliders } = later.restore(world.save().buffer);
  assert.deepEqual(
    [notices, later.answer(HERE).surface, later.colliderInfo(colliders.get(door)).name],
    [[], steel, "Door"],
  );
  later.removePatch(patch);
  assert.notEqual(later.answer(HERE).surface, steel);
});

test("a save tells what a new bake lacks, and bytes that are no save change nothing", async () => {
  const world = opened.clone();
  world.setFriction(steel, 0.125);
  const saved = world.save();
  const patched = await World.open(bake('fallback.surface = "mud"\nsurface.mud = {}'));
  assert.match(patched.restore(saved).notices.join(), /steel/);

  assert.throws(() => world.restore(new TextEncoder().encode("this is a text of some length, and no save")), {
    kind: "NotASave",
  });
  assert.throws(() => world.restore(saved.subarray(0, -1)), { name: "UnderfootError" });
  assert.throws(() => new FrameLoop().restore(world, saved), { name: "UnderfootError" });
  assert.equal(world.friction(steel), 0.125);
});

test("deltas keep a client in step, and say when one is late or lost", () => {
  const [server, sent, client, unlucky] = Array.from({ length: 4 }, () => opened.clone());
  const deltas = [() => server.paint(field, HERE.position, 1, steel), () => server.setFriction(steel, 0.125)].map(
    (edit) => {
      edit();
      const delta = server.deltaSince(sent);
      sent.copyFrom(server);
      return delta;
    },
  );

  for (const delta of [...deltas, server.deltaSince(server)]) client.applyDelta(delta);
  assert.equal(client.answer(HERE).friction, 0.125);
  assert.throws(() => client.applyDelta(deltas[0]), { kind: "Stale" });
  assert.throws(() => unlucky.applyDelta(deltas[1]), { kind: "OutOfStep" });
});

test("a copy has the names of its source, until one of them changes its packs", async () => {
  const copy = opened.clone();
  const source = await World.open(bakeStrips());
  const names = (world) => world.surfaces().map((surface) => world.surfaceName(surface));
  const before = names(copy);
  copy.copyFrom(source);
  assert.deepEqual(names(copy), names(source));
  assert.notDeepEqual(names(copy), before);

  source.reload(
    source.packs()[0].id,
    await Pack.open(bake('fallback.surface = "dirt"\nsurface.dirt.properties.new = 1')),
  );
  assert.deepEqual(
    [source, copy].map((world) => world.surfaceProperties(world.surface("dirt"))),
    [{ new: 1 }, {}],
  );
});

test("a server that has been started again is told from its last run", async () => {
  const server = `
    import { World } from "underfoot";
    const world = await World.open(process.argv[1]);
    process.stdout.write(world.deltaSince(world));`;
  const run = () =>
    execFileSync(process.execPath, ["--input-type=module", "--eval", server, valley()], { cwd: import.meta.dirname });
  const client = await World.open(valley());
  client.applyDelta(run());
  assert.throws(() => client.applyDelta(run()), { kind: "OutOfStep" });
});

function step(frame, walker) {
  frame.begin(1 / 4);
  frame.addFoot(walker, 0, HERE);
  frame.resolve(opened);
  return { repeated: frame.commands.events().at(0).repeated, sounds: frame.commands.sounds().length };
}

test("a restored loop has the saved one's walkers and decals", () => {
  const frame = new FrameLoop(7);
  const walker = frame.crowd.add({ feet: 2, impact: boot });
  step(frame, walker);

  const later = new FrameLoop();
  later.restore(opened.clone(), frame.save(opened));
  for (const loop of [frame, later]) step(loop, walker);
  assert.equal(later.decals.all().length, 2);
  assert.deepEqual([...later.decals.all()], [...frame.decals.all()]);
});

test("a step that is replayed after a rollback makes no second sound", () => {
  const frame = new FrameLoop(7);
  const walker = frame.crowd.add({ feet: 2, impact: boot });
  const snapshot = new FrameLoop();
  snapshot.copyFrom(frame);
  assert.deepEqual(step(frame, walker), { repeated: false, sounds: 1 });

  frame.rollBack(snapshot);
  assert.equal(frame.isReplaying, true);
  assert.deepEqual(step(frame, walker), { repeated: true, sounds: 0 });
  assert.deepEqual(step(frame, walker), { repeated: false, sounds: 1 });
  assert.throws(() => frame.rollBack(frame), { kind: "InvalidArgument" });
});

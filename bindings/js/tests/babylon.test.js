import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as Babylon from "@babylonjs/core";
import HavokPhysics from "@babylonjs/havok";
import "@babylonjs/loaders/glTF/2.0/index.js";
import { World } from "underfoot";
import { BabylonLevel } from "underfoot/babylon";
import { bakeStrips, writeStrips } from "./levels.js";

const { PhysicsAggregate, PhysicsShapeType, Vector3 } = Babylon;
const MIRRORED = 'axes = ["-x", "y", "z"]';
const GRAVITY = 9.81;
const SPEED = 6;

Babylon.Logger.LogLevels = Babylon.Logger.ErrorLogLevel;
const wasmBinary = readFileSync(createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
const havok = await HavokPhysics({ wasmBinary });

async function load(context, rightHanded) {
  const engine = new Babylon.NullEngine();
  context.after(() => engine.dispose());
  const scene = new Babylon.Scene(engine);
  scene.useRightHandedSystem = rightHanded;
  const loaded = await Babylon.ImportMeshAsync(new Uint8Array(writeStrips()), scene, { pluginExtension: ".glb" });
  return { scene, loaded };
}

function enablePhysics(scene) {
  scene.enablePhysics(new Vector3(0, -GRAVITY, 0), new Babylon.HavokPlugin(true, havok));
}

/** Makes the road's node one body, with one shape. */
function addGround(scene) {
  enablePhysics(scene);
  const road = scene.getTransformNodeByName("Road way.001");
  const body = new Babylon.PhysicsBody(road, Babylon.PhysicsMotionType.STATIC, false, scene);
  const parameters = { mesh: road, includeChildMeshes: true };
  body.shape = new Babylon.PhysicsShape({ type: PhysicsShapeType.MESH, parameters }, scene);
}

function addBox(scene, x, velocity) {
  const box = Babylon.MeshBuilder.CreateBox("box", { width: 1, height: 0.2, depth: 1 }, scene);
  box.position.set(x, 0.1, -20);
  const { body } = new PhysicsAggregate(box, PhysicsShapeType.BOX, { mass: 1, restitution: 0 }, scene);
  body.setLinearVelocity(velocity);
  return body;
}

function play(scene, seconds) {
  for (let step = 0; step < seconds * 60; step++) scene.getPhysicsEngine()._step(1 / 60);
}

const stoppingDistance = (friction) => SPEED ** 2 / (2 * friction * GRAVITY);

for (const [handedness, sign, sceneLines] of [
  ["left", -1, MIRRORED],
  ["right", 1, ""],
]) {
  test(`in a ${handedness}-handed scene, a box slides farther on the ice than on the asphalt of one mesh`, async (context) => {
    const world = await World.open(bakeStrips(sceneLines));
    const { scene, loaded } = await load(context, handedness === "right");
    const level = new BabylonLevel(world, loaded);
    addGround(scene);
    const [onAsphalt, onIce, plainOnAsphalt, plainOnIce] = [3, 13, 7, 17].map((x) =>
      addBox(scene, sign * x, new Vector3(0, 0, SPEED)),
    );
    level.applyFriction(onAsphalt);
    level.applyFriction(onIce);
    play(scene, 8);

    const slide = (body) => body.transformNode.position.z + 20;
    assert.ok(Math.abs(slide(plainOnIce) - slide(plainOnAsphalt)) < 0.1, "Havok alone knows no ice");
    for (const [body, friction] of [
      [onAsphalt, 0.9],
      [onIce, 0.1],
    ]) {
      assert.ok(Math.abs(slide(body) / stoppingDistance(friction) - 1) < 0.15, `${slide(body)} m at ${friction}`);
    }
  });

  test(`in a ${handedness}-handed scene, picks get their surfaces`, async (context) => {
    const world = await World.open(bakeStrips(sceneLines));
    const { scene, loaded } = await load(context, handedness === "right");
    const level = new BabylonLevel(world, loaded);
    const under = (x) => level.hit(scene.pickWithRay(new Babylon.Ray(new Vector3(sign * x, 5, 0.1), Vector3.Down())));

    assert.deepEqual(level.unbound, []);
    assert.deepEqual(
      [5, 15, 30, 40].map((x) => world.surfaceName(world.answer(under(x)).surface)),
      ["asphalt", "ice", "wood", "wood"],
    );
    assert.equal(under(40).collider, world.colliderNear("Post", [sign * 40, 1, 0]));
    assert.equal(under(25), null);
  });
}

test("a box that slides off the ice stops on the asphalt, where each primitive is a body", async (context) => {
  const world = await World.open(bakeStrips(MIRRORED));
  const { scene, loaded } = await load(context, false);
  enablePhysics(scene);
  for (const mesh of loaded.meshes.filter(({ name }) => name.startsWith("Road"))) {
    new PhysicsAggregate(mesh, PhysicsShapeType.MESH, { mass: 0 }, scene);
  }
  const body = addBox(scene, -13, new Vector3(SPEED, 0, 0));
  new BabylonLevel(world, loaded).applyFriction(body);
  play(scene, 4);
  const { x } = body.transformNode.position;
  assert.ok(x > -10 && x < -7, `it stopped at ${x}`);
});

test("a bake whose x is not mirrored as the scene's is refused, with the cure", async (context) => {
  for (const [rightHanded, sceneLines] of [
    [false, ""],
    [true, MIRRORED],
  ]) {
    const world = await World.open(bakeStrips(sceneLines));
    const { loaded } = await load(context, rightHanded);
    assert.throws(() => new BabylonLevel(world, loaded), /useRightHandedSystem.*axes = \["-x", "y", "z"\]/);
  }
});

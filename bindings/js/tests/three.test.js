import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { DoubleSide, MeshBasicMaterial, Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { World } from "underfoot";
import { ThreeLevel } from "underfoot/three";
import { bakeStrips, randomNumbers, root, valley, writeStrips } from "./levels.js";

/** Node has no images, so every material is a plain one. It has two sides, as a cast meets both. */
function load(glb) {
  const loader = new GLTFLoader().register(() => ({
    name: "plain materials",
    loadMaterial: async () => new MeshBasicMaterial({ side: DoubleSide }),
  }));
  return loader.parseAsync(new Uint8Array(glb).buffer, "");
}

const DOWN = new Vector3(0, -1, 0);

test("the Raycaster's hits and our casts agree all over the valley's meshes", async () => {
  const world = await World.open(valley());
  const gltf = await load(readFileSync(join(root, "fixtures/valley/valley.glb")));
  const level = new ThreeLevel(world, gltf);
  const meshes = gltf.scene.getObjectsByProperty("isMesh", true).filter((mesh) => level.colliderOf(mesh));
  const solid = meshes.filter((mesh) => world.colliderInfo(level.colliderOf(mesh)).isSolid);
  const baked = world.colliders().map((collider) => world.colliderInfo(collider));
  assert.equal(
    new Set(meshes.map((mesh) => level.colliderOf(mesh))).size,
    baked.filter((info) => info.kind === "mesh" && !info.isTemplate).length,
  );
  assert.ok(level.unbound.length > 0, "the scenery is ignored");

  const random = randomNumbers(1);
  const surfaces = new Set();
  let compared = 0;
  for (let round = 0; round < 4000; round++) {
    const [low, high] = world.colliderInfo(level.colliderOf(solid[round % solid.length])).bounds;
    const position = new Vector3(...low.map((end, axis) => Math.fround(end + random() * (high[axis] - end))));
    position.y = Math.fround(high[1] + 0.5);
    const direction = new Vector3(random() - 0.5, -4, random() - 0.5).normalize();
    const [found, next] = new Raycaster(position, direction, 0, 20).intersectObjects(solid, false);
    const ours = world.answerCast({
      position,
      vector: direction.clone().multiplyScalar(20),
      skip: world.collider("Valley"),
    });

    assert.equal(ours.contact !== null, found !== undefined);
    if (!found) continue;
    assert.ok(found.point.distanceTo(new Vector3(...ours.contact.point)) < 1e-3);
    const isTie = next?.distance - found.distance < 1e-3;
    if (isTie) continue;
    const hit = level.hit(found);
    assert.deepEqual(
      [hit.collider, hit.triangle, world.answer(hit).surface],
      [ours.collider, ours.contact.triangle, ours.surface],
    );
    surfaces.add(ours.surface);
    compared++;
  }
  assert.ok(compared > 2000 && surfaces.size > 8, `${compared} hits on ${surfaces.size} surfaces`);
});

test("primitives, repeated names and names that the loader changes are bound, and a collider follows its mesh", async () => {
  const world = await World.open(bakeStrips());
  const gltf = await load(writeStrips());
  const level = new ThreeLevel(world, gltf);
  const under = (x) => new Raycaster(new Vector3(x, 5, 0.1), DOWN).intersectObject(gltf.scene)[0];

  assert.deepEqual(level.unbound, []);
  assert.deepEqual(
    [5, 15, 30, 40].map((x) => world.surfaceName(world.answer(level.hit(under(x))).surface)),
    ["asphalt", "ice", "wood", "wood"],
  );
  assert.equal(level.hit(under(40)).collider, world.colliderNear("Post", [40, 1, 0]));

  const post = under(40).object;
  post.position.set(60, 2, 0);
  level.follow(post);
  assert.equal(world.answerCast({ position: [60, 2.2, 0] }).collider, level.colliderOf(post));
});

test("a scene that is not where it was baked is refused", async () => {
  const world = await World.open(bakeStrips());
  const gltf = await load(writeStrips());
  gltf.scene.scale.setScalar(2);
  assert.throws(
    () => new ThreeLevel(world, gltf),
    /no mesh is where it was baked, starting with `Road way.001`. Bake it with/,
  );
});

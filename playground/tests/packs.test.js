import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, play, share } from "./driver.js";

const MARKUP = "<script>window.ran=1</script><img/src=x/onerror=window.ran=1>";
const RULES = `
  fallback.surface = "lava"
  surface.lava = { color = "#ff0000", materials = ["<script>*"], friction = 0.25 }
  scene = [{ file = "level.obj" }]
`;

/** A square floor round the origin. `corner` puts two level coordinates in the file's order. */
function floor(half, corner = (a, b) => [a, 0, b]) {
  const corners = [
    [-half, -half],
    [-half, half],
    [half, half],
    [half, -half],
  ].map((at) => `v ${corner(...at).join(" ")}`);
  return [`o ${MARKUP}`, `usemtl ${MARKUP}`, ...corners, "f 1 2 3 4", ""].join("\n");
}

const player = await play({ viewport: { width: 720, height: 480 } });
const { page } = player;
const isRed = ([red, green]) => red > 150 && green < 60;
const GROUND = [0.1, 0.8, 0.2, 0.15];

test("a file that cannot be played gives a message, and the level stays open", async () => {
  const pack = bake(RULES, floor(10));
  const files = [
    ["notes.txt", Buffer.from("Remember the milk. ".repeat(20)), /not an? .*pack/],
    ["empty.ufp", Buffer.alloc(0), /pack/],
    ["cut.ufp", pack.subarray(0, pack.length - 70), /truncated|cut short/],
    ["bare.ufp", bake(RULES, floor(10), "--no-geometry"), /--no-geometry/],
    ["rules.ufp", bake('fallback.surface = "mud"\nsurface.mud = {}', ""), /no mesh or terrain/],
  ];
  for (const [name, bytes, cause] of files) {
    await player.drop(name, bytes);
    const message = await player.text("#message.error");
    assert.ok(message.startsWith(`Cannot open ${name}: `), message);
    assert.match(message, cause);
    assert.equal(await player.text("#level"), "the valley");
  }
  assert.ok((await player.travel(() => player.hold(["w"], 1))) > 2);
  assert.equal(await player.text("#surface"), "cobbles");
});

test("a dropped pack is drawn from its own geometry, and its names stay text", async () => {
  await player.drop(`${MARKUP}.ufp`, bake(RULES, floor(10)));
  assert.equal(await player.text("#level"), `${MARKUP}.ufp`);
  assert.deepEqual([await player.text("#surface"), await player.text("#friction")], ["lava", "0.25"]);
  assert.equal((await player.text("#reasons")).split(MARKUP).length - 1, 2);
  assert.equal(await page.locator("body script, body img").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(share(await player.pixels(GROUND), isRed), 1);
  assert.ok(await page.isDisabled("#weather"));
});

test("neither a walker nor a car leaves the level", async () => {
  await player.drop("small.ufp", bake(RULES, floor(5)));
  await player.slide("#walkers", 100);
  for (const key of ["w", "s"]) {
    await player.hold([key], 6);
    const [x, y, z] = await player.position();
    assert.ok(Math.max(Math.abs(x), Math.abs(z)) > 3 && Math.max(Math.abs(x), Math.abs(z)) <= 5, `${x}, ${z}`);
    assert.equal(Math.abs(y), 0);
    await page.keyboard.press("e");
  }
});

test("a pack in centimetres with z up is walked at the same speed", async () => {
  const rules = `world = { up = "z", units_per_metre = 100 }\n${RULES}`;
  await player.drop(
    "unreal.ufp",
    bake(
      rules,
      floor(2000, (a, b) => [b, a, 0]),
    ),
  );
  assert.equal(share(await player.pixels(GROUND), isRed), 1);
  await player.hold(["w"], 1);
  const centimetres = await player.travel(() => player.hold(["w"], 1));
  assert.ok(Math.abs(centimetres - 320) < 40, `${centimetres} cm`);
  assert.equal(Math.abs((await player.position())[2]), 0);
});

test("a terrain with z up is drawn, and its steps sound though the pack has no effects", async () => {
  const terrain = 'terrain = [{ name = "Plain", size = [60, 60, 0], layers = [{ surface = "lava" }] }]';
  await player.drop("plain.ufp", bake(`world.up = "z"\n${RULES.replace(/scene = .*/, terrain)}`, ""));
  assert.equal(share(await player.pixels(GROUND), isRed), 1);
  await player.sounds();
  await player.hold(["w"], 1);
  assert.ok((await player.sounds()).steps >= 2);
});

test("the valley comes back", async () => {
  await page.getByRole("button", { name: "Valley", exact: true }).click();
  await player.opened();
  assert.equal(await player.text("#surface"), "cobbles");
});

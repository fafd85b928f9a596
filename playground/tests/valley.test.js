import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import { play, share } from "./driver.js";

const player = await play({ viewport: { width: 720, height: 480 } });
const { page } = player;
beforeEach(async () => {
  await player.slide("#weather", 0);
  await player.press("The hamlet");
  await player.sounds();
});

const isBlue = ([red, , blue]) => blue > red + 40;
/** The ground just ahead of the player, and that just behind. */
const AHEAD = [0.4, 0.76, 0.05, 0.03];
const BEHIND = [0.35, 0.85, 0.3, 0.14];
const brightness = ([red, green, blue]) => red + green + blue;

test("the panel gives the surface under you, its friction and the rule that chose it", async () => {
  assert.equal(await player.text("#surface"), "cobbles");
  assert.equal(await player.text("#friction"), "0.80");
  assert.match(await player.text("#reasons .decisive"), /^material Cobbles\.001 matches .*\(library\.toml:\d+\)$/);
});

test("each step plays a sound, and the bridge's are wooden", async () => {
  await player.hold(["w"], 2);
  assert.match(await player.text("#heard"), /hard_\d/);
  const { steps } = await player.sounds();
  assert.ok(steps >= 4 && steps <= 8, `${steps} steps`);

  await player.hold(["ArrowUp", "Shift"], 2.8);
  assert.equal(await player.text("#surface"), "wood");
  assert.match(await player.text("#heard"), /wood_\d/);
});

test("with the sound off, nothing plays", async () => {
  await page.uncheck("#sound");
  await player.pass(0.5);
  await player.sounds();
  await player.hold(["w"], 1);
  assert.deepEqual(await player.sounds(), { steps: 0, loops: 0 });
  await page.check("#sound");
});

test("a house stops a walker and a car", async () => {
  for (const driving of [false, true]) {
    await player.press("The hamlet");
    await player.look(302, 0);
    await player.hold(["w"], 0.3);
    if (driving) await page.keyboard.press("e");
    await player.hold(["w"], 4);
    const [, , z] = await player.position();
    assert.ok(z > 132 && z < 137, `z is ${z}`);
  }
});

test("the ford is sand under water, where steps wade", async () => {
  await player.press("Wade the ford");
  await player.hold(["w"], 2.5);
  assert.equal(await player.text("#surface"), "sand");
  assert.match(await player.text("#medium"), /^in 0\.[45]\d m of water$/);
  assert.match(await player.text("#heard"), /wade_\d/);
});

test("a car slides much farther on ice than on asphalt", async () => {
  await player.press("Slide on ice");
  assert.equal(await player.text("#surface"), "ice");
  const onIce = await player.travel(async () => {
    await player.hold(["Space"], 1);
    assert.match(await player.text("#heard"), /scrape_ice/);
    await player.hold(["Space"], 5);
  });

  await player.press("Skid on asphalt");
  await player.hold(["w"], 0.9);
  const onAsphalt = await player.travel(() => player.hold(["Space"], 6));
  assert.ok(onAsphalt > 1 && onIce > 2.5 * onAsphalt, `${onIce} m and ${onAsphalt} m`);
});

test("a skid squeals and leaves its marks on the road", async () => {
  await player.press("Skid on asphalt");
  await player.hold(["w"], 1.6);
  assert.ok((await player.sounds()).loops >= 4);
  await player.hold(["Space"], 0.5);
  assert.match(await player.text("#heard"), /squeal/);
  await player.hold(["Space"], 2);
  await page.keyboard.press("e");
  await player.pass(2);
  const marked = share(await player.pixels(BEHIND), (pixel) => brightness(pixel) < 150);
  assert.ok(marked > 0.04 && marked < 0.6, `${marked} is dark`);
});

test("steps leave prints in the snow", async () => {
  await player.press("Climb in snow");
  assert.equal(await player.text("#surface"), "snow");
  const isPrint = (pixel) => brightness(pixel) < 520;
  const trail = [0.47, 0.88, 0.06, 0.11];
  const before = share(await player.pixels(trail), isPrint);
  await player.hold(["w"], 1.2);
  await player.pass(1);
  assert.ok(share(await player.pixels(trail), isPrint) > before + 0.02);
});

test("rain takes the grip away by degrees, and then swaps the surface", async () => {
  await player.slide("#weather", 20);
  assert.deepEqual([await player.text("#surface"), await player.text("#friction")], ["cobbles", "0.74"]);
  await player.slide("#weather", 100);
  assert.deepEqual([await player.text("#surface"), await player.text("#friction")], ["wet_cobbles", "0.50"]);
  assert.match(await player.text("#reasons"), /rain turns it into wet_cobbles/);
});

test("a painted puddle is seen, splashes, and can be wiped", async () => {
  assert.equal(share(await player.pixels(AHEAD), isBlue), 0);
  await page.keyboard.press("p");
  assert.ok(share(await player.pixels(AHEAD), isBlue) > 0.9);
  await player.hold(["w"], 0.8);
  assert.equal(await player.text("#surface"), "puddle");
  assert.match(await player.text("#heard"), /splash_\d/);

  await player.press("Wipe");
  assert.equal(await player.text("#surface"), "cobbles");
  assert.equal(share(await player.pixels(AHEAD), isBlue), 0);
});

test("10,000 walkers take their steps, and the page says how long that took", async () => {
  await player.slide("#walkers", 10_000);
  await player.pass(1.3);
  assert.equal(await player.text("#walker-count"), "10,000");
  // They go at 1.35 m/s on average, in steps of 0.75 m, and a frame is 20 ms.
  const steps = Number((await player.text("#steps")).match(/\d+/));
  assert.ok(Math.abs(steps - 360) < 25, `${steps} steps`);
  assert.ok(parseFloat(await player.text("#time")) > 0);

  await player.slide("#walkers", 0);
  await player.pass(1.3);
  assert.equal(await player.text("#steps"), "in underfoot");
});

test("the keyboard alone works the controls, and gets back to the level", async () => {
  await page.getByRole("button", { name: "Climb in snow" }).focus();
  await page.keyboard.press("Tab");
  assert.equal(await player.travel(() => player.hold(["ArrowRight"], 0.5)), 0);
  assert.equal(await player.text("#weather-amount"), "5%");
  await page.keyboard.press("Escape");
  assert.ok((await player.travel(() => player.hold(["ArrowRight"], 0.5))) > 0.8);
});

import assert from "node:assert/strict";
import { test } from "node:test";

import { bake, play } from "./driver.js";

const player = await play({ viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
const { page } = player;
const touchscreen = await page.context().newCDPSession(page);

/** Puts a finger on each element, drags it by so many pixels, and holds them all there. */
async function holdFingers(drags, seconds) {
  const boxes = await Promise.all(drags.map(([selector]) => page.locator(selector).boundingBox()));
  const starts = boxes.map(({ x, y, width, height }, id) => ({ id, x: x + width / 2, y: y + height / 2 }));
  const ends = starts.map(({ id, x, y }) => ({ id, x: x + drags[id][1], y: y + drags[id][2] }));
  await touchscreen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: starts });
  await touchscreen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: ends });
  await player.pass(seconds);
  await touchscreen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function tap(selector) {
  await page.tap(selector);
  await player.pass(0.2);
}

test("everything fits on the screen, either way up, and nothing lies over anything else", async () => {
  for (const screen of [
    { width: 640, height: 360 },
    { width: 360, height: 640 },
  ]) {
    await page.setViewportSize(screen);
    const boxes = await Promise.all(
      ["#answer", "#options", "#stick", "#actions"].map((id) => page.locator(id).boundingBox()),
    );
    for (const a of boxes) {
      assert.ok(
        a.x >= 0 && a.y >= 0 && a.x + a.width <= screen.width && a.y + a.height <= screen.height,
        JSON.stringify(a),
      );
      const overlaps = (b) =>
        a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      assert.deepEqual(boxes.filter(overlaps), [a]);
    }
  }
});

test("the stick walks, with sound, and stops when it is let go", async () => {
  await tap("#stage");
  assert.ok((await player.travel(() => holdFingers([["#stick", 0, -35]], 2))) > 4);
  assert.ok((await player.sounds()).steps > 2);
  await player.pass(0.5);
  assert.equal(await player.travel(() => player.pass(1)), 0);
});

test("a second finger turns the view while the first walks", async () => {
  const [x] = await player.position();
  // 628 pixels are half a turn, so the walk that led west now leads east.
  await holdFingers([["#stage", 157, 0]], 0.1);
  await holdFingers([["#stage", 157, 0]], 0.1);
  await holdFingers([["#stage", 157, 0]], 0.1);
  await holdFingers(
    [
      ["#stick", 0, -35],
      ["#stage", 157, 0],
    ],
    1,
  );
  assert.ok((await player.position())[0] > x + 1.5);
});

test("buttons paint, go to a place, and work the handbrake", async () => {
  await tap("#paint");
  assert.equal(await player.text("#surface"), "puddle");
  await tap("#options summary");
  await tap("text=Skid on asphalt");
  assert.ok(await page.isHidden("#places"));
  await holdFingers([["#stick", 0, -50]], 1.5);
  await holdFingers(
    [
      ["#stick", 0, -50],
      ["#action", 0, 0],
    ],
    0.4,
  );
  assert.match(await player.text("#heard"), /squeal/);
});

test("the file button opens a pack", async () => {
  const buffer = bake(
    'fallback.surface = "sand"\nsurface.sand = {}\nterrain = [{ name = "Beach", size = [40, 0, 40], layers = [{ surface = "sand" }] }]',
    "",
  );
  await tap("#options summary");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.tap("#open")]);
  await chooser.setFiles({ name: "beach.ufp", mimeType: "application/octet-stream", buffer });
  await player.opened();
  assert.deepEqual([await player.text("#level"), await player.text("#surface")], ["beach.ufp", "sand"]);
});

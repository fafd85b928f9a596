import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { loopLayers, stepLayers } from "../src/sound/clips.js";
import { SAMPLE_RATE, oneShot, seamless } from "../src/sound/synthesis.js";

const step = (name) => oneShot(stepLayers(name), name);
const loudness = (samples) => Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
const slopes = (samples) => samples.slice(1).map((sample, i) => sample - samples[i]);
/** About the frequency that its energy centres on. */
const brightness = (samples) => ((loudness(slopes(samples)) / loudness(samples)) * SAMPLE_RATE) / (2 * Math.PI);

const configuration = ["../../fixtures/valley/library.toml", "../valley.toml"].map((file) =>
  readFileSync(new URL(file, import.meta.url)),
);
const clips = [...new Set(configuration.join().match(/sfx\/\w+\.ogg/g))];
const isLoop = (name) => /roll|squeal|scrape/.test(name);

test("every step of the valley can be heard, is not clipped, and dies away", () => {
  const steps = clips.filter((name) => !isLoop(name));
  assert.ok(steps.length > 20);
  for (const name of steps) {
    const samples = step(name);
    const peak = Math.max(...samples.map(Math.abs));
    assert.ok(peak > 0.15 && peak < 0.95, `${name} peaks at ${peak}`);
    assert.ok(loudness(samples.slice(-100)) < 0.002, `${name} ends with a click`);
  }
});

test("every loop of the valley can be heard, and has no jump where it repeats", () => {
  for (const name of clips.filter(isLoop)) {
    const samples = seamless(loopLayers(name), name);
    assert.ok(loudness(samples) > 0.03 && loudness(samples) < 0.25, `${name} is at ${loudness(samples)}`);
    assert.ok(Math.abs(samples[0] - samples.at(-1)) < 4 * loudness(slopes(samples)), name);
  }
});

test("gravel is brighter than wood, wading is duller than a splash, and metal rings longer than stone", () => {
  assert.ok(brightness(step("crunch_1")) > 2 * brightness(step("wood_1")));
  assert.ok(brightness(step("splash_1")) > 1.5 * brightness(step("wade_1")));
  const tail = (name) => loudness(step(name).slice(0.2 * SAMPLE_RATE));
  assert.ok(tail("metal_1") > 10 * tail("hard_1"));
});

test("two clips of one effect differ, and one clip is always the same", () => {
  assert.notDeepEqual(step("soft_1"), step("soft_2"));
  assert.deepEqual(step("soft_1"), step("soft_1"));
});

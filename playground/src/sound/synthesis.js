// Turns a clip's layers into samples.

import { seeded } from "../random.js";

/** @import { Grains, Layer, Noise, Tone } from "./clips.js" */
/** @typedef {() => number} Random */

export const SAMPLE_RATE = 32000;
const TURN = 2 * Math.PI;
const STEP_SECONDS = 0.8;
const LOOP_SECONDS = 2;
/** How much of a loop's end is faded into its start, in seconds. */
const OVERLAP = 0.1;

/**
 * A clip to play once.
 * @param {Layer[]} layers
 * @param {string} name Seeds it, so that clips of one recipe differ.
 */
export function oneShot(layers, name) {
  const samples = mix(layers, name, STEP_SECONDS);
  return samples.map((sample, i) => sample * (1 - (i / samples.length) ** 4));
}

/**
 * A clip whose end runs on into its start.
 * @param {Layer[]} layers
 * @param {string} name
 */
export function seamless(layers, name) {
  const samples = mix(layers, name, LOOP_SECONDS + OVERLAP);
  const length = LOOP_SECONDS * SAMPLE_RATE;
  const overlap = samples.length - length;
  for (let i = 0; i < overlap; i++) {
    samples[i] = samples[i] * Math.sqrt(i / overlap) + samples[length + i] * Math.sqrt(1 - i / overlap);
  }
  return samples.slice(0, length);
}

/** @type {(layers: Layer[], name: string, seconds: number) => Float32Array<ArrayBuffer>} */
function mix(layers, name, seconds) {
  const random = seeded(name);
  const samples = new Float32Array(Math.round(seconds * SAMPLE_RATE));
  for (const layer of layers) {
    const pitch = layer.pitch * (0.92 + 0.16 * random());
    if (layer.kind === "noise") addNoise(samples, { ...layer, pitch }, random);
    else if (layer.kind === "tone") addTone(samples, { ...layer, pitch }, random);
    else addGrains(samples, { ...layer, pitch }, random);
  }
  return samples.map(Math.tanh);
}

/** @type {(time: number, attack?: number, decay?: number) => number} */
function envelope(time, attack = 0.001, decay = Infinity) {
  return time < attack ? time / attack : Math.exp((attack - time) / decay);
}

/**
 * White noise through a two-pole band-pass filter.
 * @type {(samples: Float32Array, layer: Noise, random: Random) => void}
 */
function addNoise(samples, { pitch, q, gain, attack, decay, pulse }, random) {
  const angle = (TURN * pitch) / SAMPLE_RATE;
  const width = Math.sin(angle) / (2 * q);
  // A narrow band lets less through, so it is turned up to be as loud as a wide one.
  const level = gain * Math.sqrt(3 / width);
  let first = 0;
  let second = 0;
  for (let i = 0; i < samples.length; i++) {
    const time = i / SAMPLE_RATE;
    const input = ((2 * random() - 1) * width) / (1 + width);
    const output = input + first;
    first = second + (2 * Math.cos(angle) * output) / (1 + width);
    second = -input - ((1 - width) * output) / (1 + width);
    const swell = pulse ? Math.sin(Math.PI * time * pulse) ** 4 : 1;
    samples[i] += output * level * swell * envelope(time, attack, decay);
  }
}

/** @type {(samples: Float32Array, layer: Tone, random: Random) => void} */
function addTone(samples, { pitch, gain, decay, waver = 0 }, random) {
  let phase = 0;
  let drift = 0;
  for (let i = 0; i < samples.length; i++) {
    drift = 0.998 * drift + 0.1 * (random() - 0.5);
    phase += (TURN * pitch * (1 + waver * drift)) / SAMPLE_RATE;
    samples[i] += Math.sin(phase) * gain * envelope(i / SAMPLE_RATE, undefined, decay);
  }
}

/** @type {(samples: Float32Array, layer: Grains, random: Random) => void} */
function addGrains(samples, { pitch, rate, gain, length, rise = 0, decay }, random) {
  for (let left = (rate * samples.length) / SAMPLE_RATE; left > 0; left--) {
    const start = Math.floor(random() * samples.length);
    const end = Math.min(samples.length, start + 6 * length * SAMPLE_RATE);
    const level = gain * random() * envelope(start / SAMPLE_RATE, 0.01, decay);
    const ownPitch = pitch * 2 ** (1.6 * random() - 0.8);
    for (let i = start; i < end; i++) {
      const time = (i - start) / SAMPLE_RATE;
      samples[i] += level * Math.sin(TURN * ownPitch * time * (1 + (rise * time) / 2)) * Math.exp(-time / length);
    }
  }
}

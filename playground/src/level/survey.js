// Asks underfoot what many points of the level are, so that they can be coloured.

import { Answers, SOURCES } from "underfoot";

/** @import { Level } from "./level.js" */

const BATCH = 16384;
const OVERLAY = SOURCES.indexOf("overlay");

/**
 * Each hit's surface without the weather in the low 16 bits, and with it in the high 16.
 * @param {Level} level
 * @param {{ positions: Float32Array, colliders: BigUint64Array, triangles?: Uint32Array }} hits In the pack's units.
 * @returns {{ surfaces: Uint32Array, overlaid: Uint8Array }} `overlaid` is 1 where an overlay answered.
 */
export function survey(level, { positions, colliders, triangles }) {
  const surfaces = new Uint32Array(colliders.length);
  const overlaid = new Uint8Array(colliders.length);
  const answers = new Answers(BATCH, ["sources"]);
  const amountBefore = level.weatherAmount;
  for (const amount of [0, 1]) {
    level.weatherAmount = amount;
    for (let first = 0; first < colliders.length; first += BATCH) {
      const end = Math.min(colliders.length, first + BATCH);
      const batch = {
        positions: positions.subarray(3 * first, 3 * end),
        colliders: colliders.subarray(first, end),
        triangles: triangles?.subarray(first, end),
      };
      level.world.resolve(batch, answers);
      for (let i = first; i < end; i++) {
        surfaces[i] |= answers.surfaces[i - first] << (16 * amount);
        overlaid[i] = Number(answers.sources[i - first] === OVERLAY);
      }
    }
  }
  level.weatherAmount = amountBefore;
  return { surfaces, overlaid };
}

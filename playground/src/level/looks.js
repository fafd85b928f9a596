// How a surface is drawn. A pack gives at most its colour, so the words in its name choose the rest.

import { Color } from "three";

import { seeded } from "../random.js";

/**
 * @typedef {object} Look
 * @property {Color} color
 * @property {number[]} pattern How much it has of blotches, speckles, paving joints and board joints.
 * @property {number} gloss How much of the sky it mirrors, from 0 to 1.
 * @property {number} ripple How much that reflection moves.
 * @property {number} blades How tall what grows on it is, in metres.
 */

/** @typedef {Partial<Omit<Look, "color">> & { words: RegExp, color: number }} Family */

/** Hues that are this far apart stay well spread, however many there are. */
const GOLDEN_RATIO = 0.618;

/** @type {Family[]} */
const FAMILIES = [
  { words: /\b(water|puddle|river|sea\b|lake)/, color: 0x4f97c2, pattern: [0.1, 0, 0, 0], gloss: 0.8, ripple: 1 },
  { words: /\b(ice|glass)/, color: 0xa9d6e0, pattern: [0.25, 0.05, 0, 0], gloss: 0.6 },
  { words: /\b(tall grass|reed)/, color: 0x4e8a3a, blades: 1 },
  { words: /\b(wheat|corn|barley)/, color: 0xd9b956, pattern: [0.2, 0.4, 0, 0], blades: 0.85 },
  { words: /\b(grass|lawn|meadow|turf)/, color: 0x8db45c, pattern: [0.38, 0.2, 0, 0], blades: 0.24 },
  { words: /\b(foliage|lea[fv]|forest|bush|hedge|moss|tree|vegetation)/, color: 0x4f7d45, pattern: [0.45, 0.4, 0, 0] },
  { words: /\b(hay|straw|thatch)/, color: 0xd9b956, pattern: [0.2, 0.5, 0, 0] },
  { words: /\bfield/, color: 0x86613f, pattern: [0.3, 0.4, 0, 0.3] },
  { words: /\bmud/, color: 0x6b4e34, pattern: [0.5, 0.2, 0, 0], gloss: 0.2 },
  { words: /\b(dirt|soil|earth|ground|clay)/, color: 0xb08d5f, pattern: [0.25, 0.25, 0, 0] },
  { words: /\b(sand|beach)/, color: 0xe2d2a2, pattern: [0.12, 0.15, 0, 0] },
  { words: /\bsnow/, color: 0xf3f6fa, pattern: [0.08, 0.06, 0, 0] },
  { words: /\b(gravel|scree|pebble)/, color: 0xcbc0ad, pattern: [0.2, 0.7, 0, 0] },
  { words: /\b(rock|cliff|boulder)/, color: 0x85858a, pattern: [0.5, 0.25, 0, 0] },
  { words: /\b(asphalt|tarmac|road)/, color: 0x555962, pattern: [0.15, 0.3, 0, 0] },
  { words: /\bcobble/, color: 0x8f8184, pattern: [0.15, 0.15, 0.7, 0] },
  { words: /\b(brick|roof|tile)/, color: 0xb85f42, pattern: [0.15, 0.1, 0.4, 0] },
  { words: /\b(stone|paving)/, color: 0xa8a094, pattern: [0.15, 0.1, 0.22, 0] },
  { words: /\b(concrete|cement|plaster)/, color: 0xbdbfc1 },
  { words: /\b(wood|plank|timber)/, color: 0xa06a38, pattern: [0.15, 0.1, 0, 0.65] },
  { words: /\b(metal|steel|iron|grat)/, color: 0x7189a3, pattern: [0.1, 0, 0, 0.15], gloss: 0.2 },
  { words: /\b(cloth|fabric|carpet|kerb|curb)/, color: 0xc4473d },
];

/**
 * @param {number} surface
 * @param {string} name
 * @param {string | null} color The surface's own, if it has one.
 * @returns {Look}
 */
export function lookOf(surface, name, color) {
  const words = name.toLowerCase().replace(/[^a-z]+/g, " ");
  const family = FAMILIES.find((family) => family.words.test(words));
  const random = seeded(name);
  // Surfaces of one family are told apart by a small shift.
  const automatic = family
    ? new Color(family.color).offsetHSL(0.03 * (random() - 0.5), 0, 0.08 * (random() - 0.5))
    : new Color().setHSL(0.08 + GOLDEN_RATIO * surface, 0.45, 0.3);
  return {
    color: color ? new Color(color) : automatic,
    pattern: family?.pattern ?? [0.15, 0.1, 0, 0],
    gloss: /\bwet\b/.test(words) && !family?.blades ? 0.4 : (family?.gloss ?? 0),
    ripple: family?.ripple ?? 0,
    blades: family?.blades ?? 0,
  };
}

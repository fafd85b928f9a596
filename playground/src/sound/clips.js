// What each clip is made of. A pack only names its clips, so the words in a name choose the layers.

/**
 * @typedef {{ pitch: number, gain: number, decay?: number }} Shared
 * @typedef {Shared & { kind: "noise", q: number, attack?: number, pulse?: number }} Noise
 *   A band of noise round `pitch` hertz, which swells `pulse` times a second.
 * @typedef {Shared & { kind: "tone", waver?: number }} Tone
 *   A sine, whose pitch wanders by the share `waver`.
 * @typedef {Shared & { kind: "grains", rate: number, length: number, rise?: number }} Grains
 *   `rate` pings a second, each of `length` seconds. Those that `rise` in pitch are bubbles.
 * @typedef {Noise | Tone | Grains} Layer Times are in seconds. A layer with no `decay` lasts.
 * @typedef {[RegExp, Layer[]][]} Recipes The first that matches is used.
 */

/** @type {(pitch: number, gain: number) => Tone} */
const heel = (pitch, gain) => ({ kind: "tone", pitch, gain, decay: 0.03 });

/** @type {Layer[]} */
const SOFT_STEP = [heel(85, 0.5), { kind: "noise", pitch: 520, q: 0.8, gain: 0.22, attack: 0.006, decay: 0.04 }];

/** @type {Recipes} */
const STEPS = [
  [
    /wade/,
    [
      { kind: "noise", pitch: 480, q: 1, gain: 0.22, attack: 0.12, decay: 0.17 },
      { kind: "grains", pitch: 420, rate: 45, gain: 0.2, length: 0.025, rise: 14, decay: 0.3 },
    ],
  ],
  [
    /splash|water|puddle/,
    [
      { kind: "noise", pitch: 1900, q: 0.6, gain: 0.22, attack: 0.015, decay: 0.09 },
      { kind: "grains", pitch: 1000, rate: 90, gain: 0.18, length: 0.012, rise: 25, decay: 0.16 },
    ],
  ],
  [
    /mud/,
    [
      heel(70, 0.4),
      { kind: "noise", pitch: 750, q: 3, gain: 0.16, attack: 0.06, decay: 0.07 },
      { kind: "grains", pitch: 520, rate: 70, gain: 0.2, length: 0.008, rise: 50, decay: 0.13 },
    ],
  ],
  [/snow/, [heel(75, 0.3), { kind: "grains", pitch: 1100, rate: 1100, gain: 0.2, length: 0.0016, decay: 0.11 }]],
  [/crunch|gravel|scree/, [heel(95, 0.3), { kind: "grains", pitch: 2700, rate: 750, gain: 0.32, length: 0.001, decay: 0.08 }]],
  [
    /rustle|lea[fv]|foliage|hay/,
    [
      { kind: "noise", pitch: 4300, q: 0.7, gain: 0.11, attack: 0.06, decay: 0.11 },
      { kind: "grains", pitch: 4000, rate: 200, gain: 0.12, length: 0.0006, decay: 0.15 },
    ],
  ],
  [/grass/, [heel(80, 0.4), { kind: "noise", pitch: 3000, q: 0.6, gain: 0.08, attack: 0.02, decay: 0.055 }]],
  [
    /metal|steel|iron/,
    [
      heel(130, 0.3),
      { kind: "tone", pitch: 437, gain: 0.2, decay: 0.14 },
      { kind: "tone", pitch: 1180, gain: 0.14, decay: 0.11 },
      { kind: "tone", pitch: 2310, gain: 0.08, decay: 0.07 },
    ],
  ],
  [
    /wood|plank/,
    [
      { kind: "tone", pitch: 165, gain: 0.45, decay: 0.05 },
      { kind: "tone", pitch: 395, gain: 0.22, decay: 0.03 },
      { kind: "noise", pitch: 1100, q: 1.5, gain: 0.15, decay: 0.012 },
    ],
  ],
  [
    /(?<![a-z])ice|glass/,
    [
      heel(120, 0.25),
      { kind: "tone", pitch: 2500, gain: 0.1, decay: 0.035 },
      { kind: "noise", pitch: 5200, q: 2, gain: 0.08, decay: 0.06 },
    ],
  ],
  [/hard|clop|stone|rock|concrete|asphalt|tile|brick/, [heel(125, 0.35), { kind: "noise", pitch: 1700, q: 1.2, gain: 0.3, decay: 0.014 }]],
];

/** @type {Layer[]} */
const HARD_ROLL = [
  { kind: "noise", pitch: 170, q: 1, gain: 0.12 },
  { kind: "noise", pitch: 850, q: 1.2, gain: 0.04 },
];

/** @type {Recipes} */
const LOOPS = [
  [
    /scrape/,
    [
      { kind: "noise", pitch: 3600, q: 2, gain: 0.07 },
      { kind: "grains", pitch: 4500, rate: 300, gain: 0.05, length: 0.0005 },
    ],
  ],
  [
    /squeal|skid/,
    [
      { kind: "tone", pitch: 930, gain: 0.07, waver: 0.05 },
      { kind: "tone", pitch: 1420, gain: 0.035, waver: 0.06 },
      { kind: "noise", pitch: 1150, q: 6, gain: 0.06 },
    ],
  ],
  [/(?<![a-z])ice/, [{ kind: "noise", pitch: 320, q: 5, gain: 0.06 }]],
  [
    /wet|water|puddle/,
    [
      { kind: "noise", pitch: 2600, q: 0.5, gain: 0.1 },
      { kind: "grains", pitch: 800, rate: 60, gain: 0.07, length: 0.012, rise: 25 },
    ],
  ],
  [
    /cobble/,
    [
      { kind: "noise", pitch: 150, q: 1.5, gain: 0.26, pulse: 22 },
      { kind: "noise", pitch: 700, q: 1, gain: 0.05, pulse: 22 },
    ],
  ],
  [/plank|wood/, [{ kind: "noise", pitch: 190, q: 5, gain: 0.3, pulse: 12 }]],
  [
    /loose|gravel|dirt|sand|grass|snow|mud/,
    [
      { kind: "noise", pitch: 210, q: 0.8, gain: 0.1 },
      { kind: "grains", pitch: 2000, rate: 450, gain: 0.1, length: 0.001 },
    ],
  ],
];

/** @type {Layer[]} */
export const RAIN = [
  { kind: "noise", pitch: 4200, q: 0.4, gain: 0.04 },
  { kind: "grains", pitch: 2600, rate: 140, gain: 0.04, length: 0.002, rise: 40 },
];

/** @type {(recipes: Recipes, name: string) => Layer[] | undefined} */
const find = (recipes, name) => recipes.find(([words]) => words.test(name.toLowerCase()))?.[1];

/** @param {string} name */
export const stepLayers = (name) => find(STEPS, name) ?? SOFT_STEP;

/** @param {string} name */
export const loopLayers = (name) => find(LOOPS, name) ?? HARD_ROLL;

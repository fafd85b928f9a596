// What the package's types take and refuse. installed.test.js compiles this file, and nothing runs it.

import type { Cast, Casts, FrameLoop, Hit, Hits, PatchId, SkidMark, World } from "underfoot";

declare const world: World;
declare const frame: FrameLoop;
declare const hit: Hit;
declare const hits: Hits;
declare const cast: Cast;
declare const casts: Casts;

const position = [0, 0, 0];

// @ts-expect-error An impact is an id, not a name.
world.answer({ position, impact: "boot" });

export const puddle: PatchId = world.addVolume({ surface: 0, center: position, radius: 1 });
export const mark: SkidMark = frame.marks.all().at(0);

frame.decals.setSettings(3, { intact: 1 });
// @ts-expect-error The pool comes first.
frame.decals.setSettings({ intact: 1 }, 3);

// @ts-expect-error A cast may miss.
console.log(world.answerCast({ position }).contact.point);

// TypeScript looks for spare keys only in a literal, so these are variables.
const ray = { position, vector: [0, -1, 0] };
const trigger = { position, trigger: true };
const slope = { position, normal: [0, 1, 0] };
frame.addFootCast(1n, 0, ray);
frame.addFoot(1n, 0, trigger);
frame.addStrike(slope);
// @ts-expect-error A cast is no hit.
world.answer(cast);
// @ts-expect-error A hit is no cast.
world.answerCast(hit);
// @ts-expect-error Casts are no hits.
world.resolve(casts);
// @ts-expect-error Hits are no casts.
world.cast(hits);
// @ts-expect-error Only a cast has a vector.
frame.addFoot(1n, 0, ray);
// @ts-expect-error Only a cast has a vector.
frame.addWheel(1n, 0, ray);
// @ts-expect-error Only a hit is on a trigger.
frame.addFootCast(1n, 0, trigger);
// @ts-expect-error Only a hit has a normal.
frame.addStrikeCast(slope);

frame.addWheel(1n, 0, { ...hit, roll: 1 });
frame.addCollision({ bodies: [1, 2], hits: [hit, { position, impact: 1 }], strength: 1 });
// @ts-expect-error A wheel's impact is its tyre.
frame.addWheel(1n, 0, { position, impact: 1 });
// @ts-expect-error A wheel's strengths are its roll and its skid.
frame.addWheelCast(1n, 0, { position, strength: 1 });
// @ts-expect-error A wheel has no other surface.
frame.addWheel(1n, 0, { position, with: 1 });
// @ts-expect-error The strength is the collision's, not a side's.
frame.addCollision({ bodies: [1, 2], hits: [hit, { position, strength: 1 }], strength: 1 });

// What the package's types take and refuse. installed.test.js compiles this file, and nothing runs it.

import type { FrameLoop, PatchId, SkidMark, World } from "underfoot";

declare const world: World;
declare const frame: FrameLoop;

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

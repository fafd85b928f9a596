// A field of mud and a barrel, on which each impact gives a different kind of command.

import { World } from "underfoot";
import { bake } from "./levels.js";

export const world = await World.open(
  bake(`
fallback.surface = "mud"
impact = { boot = {}, tyre = {}, slide = {}, bullet = {}, knock = {} }
terrain = [{ name = "Field", size = [100, 0, 100], layers = [{ surface = "mud" }] }]
collider = [{ name = "Barrel", surface = "steel" }]

[surface.mud]
friction = 0.5
rolling_resistance = 2
properties.sinking = 0.25
on.boot = { sounds = ["step.ogg"], volume = 0.5, pitch = 2, track = "print" }
on.tyre = { sounds = ["roll.ogg"], track = "rut", dust = { asset = "spray", count = 3 } }
on.slide = { sounds = ["skid.ogg"], track = "smear" }
on.bullet = { decal = "crater", dust = { asset = "puff", count = 7 }, spawn = [{ asset = "clod", probability = 1 }], state = "shot" }

[surface.steel]
on.knock = { sounds = ["clang.ogg"] }
on.slide = { sounds = ["screech.ogg"] }
`),
);
export const [field, barrel, mud] = [world.collider("Field"), world.collider("Barrel"), world.surface("mud")];
export const [boot, tyre, slide, bullet, knock] = ["boot", "tyre", "slide", "bullet", "knock"].map((name) =>
  world.impact(name),
);

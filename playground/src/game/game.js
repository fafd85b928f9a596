// The rules of play: one player, on foot or in the car, and a crowd, in one frame loop. Nothing here draws or sounds.

import { Vector3 } from "three";
import { FrameLoop } from "underfoot";

import { KNEE } from "./body.js";
import { Car } from "./car.js";
import { Crowd } from "./crowd.js";
import { Walker } from "./walker.js";

/** @import { Level } from "../level/level.js" */
/** @import { Place } from "../level/places.js" */
/** @import { Controls } from "../page/input.js" */
/** @typedef {ReturnType<Game["step"]>} Commands */

/** How many clips may play at once. The nearest win. */
const VOICES = 14;
const PAINT_RADIUS = 2.4;

const listener = new Vector3();

export class Game {
  frame = new FrameLoop(1);
  /** @type {{ handle: bigint, center: Vector3, radius: number }[]} */
  #patches = [];

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.walker = new Walker(level, this.frame);
    this.car = new Car(level, this.frame);
    this.crowd = new Crowd(level, this.frame);
    /** @type {Walker | Car} */
    this.player = this.walker;
    this.frame.voices.setBudget(VOICES);
  }

  get driving() {
    return this.player === this.car;
  }

  /** @param {Omit<Place, "name">} place */
  goTo({ position, heading, driving, speed = 0 }) {
    this.car.lift();
    this.player = driving ? this.car : this.walker;
    this.player.place(position, heading);
    this.player.velocity.setFromCylindricalCoords(speed, heading, 0);
  }

  /** Gets into the car, or out of it. */
  swap() {
    this.goTo({ position: this.player.position, heading: this.player.heading, driving: !this.driving });
  }

  /**
   * Runs one frame, and gives what the frame loop asks for. The lists last until the next.
   * @param {Controls} controls
   * @param {number} viewHeading
   * @param {number} seconds
   */
  step(controls, viewHeading, seconds) {
    const { frame, level } = this;
    level.stopwatch.start();
    frame.begin(seconds);
    frame.voices.setListener(level.inPack(this.player.position, listener));
    level.stopwatch.stop();

    if (this.driving) this.car.update(controls, seconds);
    else this.walker.update(controls, viewHeading, seconds);
    this.crowd.update(seconds);

    level.stopwatch.start();
    frame.resolve(level.world);
    const commands = {
      events: frame.commands.events(),
      sounds: frame.commands.sounds(),
      loops: frame.commands.loops(),
      dust: frame.commands.dust(),
      decals: frame.commands.decals(),
      skidMarks: frame.commands.skidMarks(),
      tracks: frame.commands.tracks(),
    };
    level.stopwatch.stop();

    if (this.driving) this.car.settle(seconds);
    this.crowd.settle(commands.events);
    return commands;
  }

  /** The answer of a cast down through the player, and its story. */
  explain() {
    const { level, player } = this;
    const position = level.inPack(player.position.clone().setY(player.position.y + KNEE), new Vector3());
    const vector = level.inPack(new Vector3(0, -5, 0), new Vector3());
    const cast = { position, vector, impact: this.driving ? level.tyre : level.foot };
    return { answer: level.world.answerCastBlended(cast), ...level.world.explainCast(cast) };
  }

  /**
   * Paints the ground just ahead of the player, and says where. It is a volume, so it covers meshes and terrain alike.
   * @param {number} surface
   */
  paint(surface) {
    const { level, player } = this;
    const ahead = new Vector3().setFromCylindricalCoords(this.driving ? 5 : 2, player.heading, 0).add(player.position);
    const center = (player.groundUnder(ahead, 1.5) ?? player.position).clone();
    const radius = PAINT_RADIUS * level.world.unitsPerMetre;
    const handle = level.world.addVolume({ surface, center: level.inPack(center, ahead), radius });
    const patch = { handle, center, radius: PAINT_RADIUS };
    this.#patches.push(patch);
    return patch;
  }

  /** Removes all the paint, and says where it was. */
  wipe() {
    for (const { handle } of this.#patches) this.level.world.removePatch(handle);
    return this.#patches.splice(0);
  }

  free() {
    this.frame.free();
    this.level.world.free();
  }
}

// The cast that finds what a foot comes down on.

import { Vector3 } from "three";

import { KNEE } from "./body.js";

/** @import { Level } from "../level/level.js" */

/** How far each foot is from a walker's middle, in metres. */
const STANCE = 0.13;

/** In the pack's units and axes, as the frame loop takes it. */
export class FootCast {
  position = new Vector3();
  vector = new Vector3();
  heading = new Vector3();
  strength = 1;

  /**
   * @param {Level} level
   * @param {{ position: Vector3, heading: number }} walker
   * @param {number} foot 0 is the left.
   */
  aim(level, { position, heading }, foot) {
    this.position.setFromCylindricalCoords(foot === 0 ? STANCE : -STANCE, heading + Math.PI / 2, KNEE).add(position);
    level.inPack(this.position, this.position);
    level.inPack(this.vector.set(0, -2.5 * KNEE, 0), this.vector);
    level.inPack(this.heading.setFromCylindricalCoords(1, heading, 0), this.heading);
  }
}

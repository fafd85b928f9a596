// What the walker and the car share: gravity, walls and the level's edge.

import { Vector3 } from "three";

import { Contact } from "../level/level.js";

/** @import { Level } from "../level/level.js" */

export const GRAVITY = 9.81;
/** Ground that leans more than this normal's height allows is a wall. */
const STEEPEST = 0.5;
/** How high a wall is felt for. What is lower is stepped over. */
export const KNEE = 0.6;

const contact = new Contact();
const from = new Vector3();
const along = new Vector3();

export class Body {
  position = new Vector3();
  velocity = new Vector3();
  /** In radians: 0 faces +z, and a quarter turn faces +x. */
  heading = 0;
  grounded = true;

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
  }

  get speed() {
    return Math.hypot(this.velocity.x, this.velocity.z);
  }

  /**
   * Stands it still on the ground at or under a position.
   * @param {Vector3} position
   * @param {number} heading
   */
  place(position, heading) {
    this.position.copy(this.groundUnder(position, 1.5) ?? position);
    this.velocity.set(0, 0, 0);
    this.heading = heading;
    this.grounded = true;
  }

  /**
   * The first ground under a point that is `lift` above a position, however far down.
   * @param {Vector3} position
   * @param {number} lift
   */
  groundUnder(position, lift) {
    from.copy(position).y += lift;
    along.set(0, Math.min(-lift, this.level.bounds.min.y - from.y) - 1, 0);
    return this.level.cast(from, along, contact) ? contact.point : undefined;
  }

  /**
   * Moves it over the ground. It slides along walls, tree trunks and the level's edge.
   * @param {Vector3[]} outline Points round the body, from its middle. Walls are felt for from the middle to each, so
   *   a corner that has swung into a wall never holds the body there.
   * @param {number} seconds
   */
  advance(outline, seconds) {
    const { position, velocity } = this;
    for (const point of outline) {
      if (!this.#meetsWall(along.copy(velocity).setY(0).multiplyScalar(seconds).add(point))) continue;
      const normal = contact.normal.setY(0).normalize();
      const overlap = Math.max(0, -from.copy(position).add(point).sub(contact.point).dot(normal));
      velocity.addScaledVector(normal, Math.max(0, Math.min(1, 4 * overlap) - velocity.dot(normal)));
    }
    // In a sharp corner, sliding along one wall leads through the other.
    if (
      this.speed > 0 &&
      this.#meetsWall(
        along
          .copy(velocity)
          .setY(0)
          .setLength(0.1 + this.speed * seconds),
      )
    ) {
      velocity.set(0, velocity.y, 0);
    }

    const wasInTree = this.groundUnder(position, KNEE) && contact.answer.source === "tree";
    for (const axis of /** @type {const} */ (["x", "z"])) {
      const before = position[axis];
      position[axis] += velocity[axis] * seconds;
      if (this.groundUnder(position, 2 * KNEE) && (wasInTree || contact.answer.source !== "tree")) continue;
      position[axis] = before;
      velocity[axis] *= -0.2;
    }
  }

  /** @param {Vector3} vector From the body's middle. */
  #meetsWall(vector) {
    from.copy(this.position).y += KNEE;
    return this.level.cast(from, vector, contact) && Math.abs(contact.normal.y) < STEEPEST;
  }
}

/**
 * The shortest turn from one heading to another.
 * @type {(from: number, to: number) => number}
 */
export const turnBetween = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));

/**
 * The share of a gap that closes in a time step, if it closes at this rate a second.
 * @type {(rate: number, seconds: number) => number}
 */
export const easing = (rate, seconds) => 1 - Math.exp(-rate * seconds);

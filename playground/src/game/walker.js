// The player on foot. The ground's friction limits how fast they start, stop and turn.

import { Object3D, Vector3 } from "three";

import { Contact } from "../level/level.js";
import { Body, GRAVITY, KNEE, easing, turnBetween } from "./body.js";
import { FootCast } from "./feet.js";

/** @import { FrameLoop } from "underfoot" */
/** @import { Level } from "../level/level.js" */
/** @import { Controls } from "../page/input.js" */

// Speeds are in metres a second.
const WALKING = 3.2;
const RUNNING = 7;
const JUMPING = 5.2;
/** Feet push harder than friction really allows, since a person who took a second to stop would feel sluggish. */
const PUSH = 3.2;
/** Ground that is this near is kept to, so that walking downhill is not a string of falls. */
const SNAP = 0.3;
const OUTLINE = [0, 1, 2, 3, 4, 5].map((sixth) =>
  new Vector3().setFromCylindricalCoords(0.35, (sixth * Math.PI) / 3, 0),
);

const wish = new Vector3();
const push = new Vector3();
const from = new Vector3();
const down = new Vector3();
const cast = new FootCast();

export class Walker extends Body {
  /** A foot comes down at each whole number: the left at even ones. */
  gait = 0;
  /** How fast the legs are going, which on ice is not how fast the body is. */
  pace = 0;
  #ground = new Contact();

  /**
   * @param {Level} level
   * @param {FrameLoop} frame
   */
  constructor(level, frame) {
    super(level);
    this.frame = frame;
    this.handle = frame.crowd.add({ feet: 2, impact: level.foot, crossfade: true });
  }

  /** @type {Body["place"]} */
  place(position, heading) {
    super.place(position, heading);
    this.pace = 0;
    this.#fall(0);
  }

  /**
   * @param {Controls} controls
   * @param {number} viewHeading The way that "forward" is.
   * @param {number} seconds
   */
  update(controls, viewHeading, seconds) {
    const wading = 1 / (1 + 1.5 * this.#ground.answer.depth);
    wish.set(-controls.right, 0, controls.forward).clampLength(0, 1);
    wish.applyAxisAngle(Object3D.DEFAULT_UP, viewHeading).multiplyScalar(wading * (controls.run ? RUNNING : WALKING));
    if (wish.lengthSq() > 0)
      this.heading += turnBetween(this.heading, Math.atan2(wish.x, wish.z)) * easing(12, seconds);

    if (this.grounded) this.#pushOff(controls.action, seconds);
    this.advance(OUTLINE, seconds);
    this.#fall(seconds);
    this.#swingLegs(seconds);
  }

  /** @type {(jump: boolean, seconds: number) => void} */
  #pushOff(jump, seconds) {
    const { normal, answer } = this.#ground;
    this.velocity.addScaledVector(push.set(normal.x, 0, normal.z), GRAVITY * seconds);
    push.subVectors(wish, this.velocity).setY(0);
    this.velocity.add(push.clampLength(0, PUSH * answer.friction * GRAVITY * seconds));
    if (jump) {
      this.velocity.y = JUMPING;
      this.grounded = false;
    }
  }

  /** @param {number} seconds */
  #fall(seconds) {
    this.velocity.y -= 1.4 * GRAVITY * seconds;
    const drop = -this.velocity.y * seconds;
    const reach = KNEE + Math.max(drop, this.grounded ? SNAP : 0);
    from.copy(this.position).y += KNEE;
    const met = this.level.cast(from, down.set(0, -reach, 0), this.#ground);
    const stands = met && (this.velocity.y <= 0 || this.#ground.point.y > this.position.y - drop);
    if (stands && !this.grounded) {
      // The speed of the fall is the step's strength, which may choose a heavier sound.
      for (const foot of [0, 1]) this.#step(foot, Math.abs(this.velocity.y));
    }
    this.grounded = stands;
    this.position.y = stands ? this.#ground.point.y : this.position.y - drop;
    if (stands) this.velocity.y = 0;
  }

  /** @param {number} seconds */
  #swingLegs(seconds) {
    this.pace += (wish.length() - this.pace) * easing(10, seconds);
    if (!this.grounded || this.pace < 0.2) return;
    const stepLength = 0.55 + 0.16 * this.pace;
    const before = Math.floor(this.gait);
    this.gait += (this.pace * seconds) / stepLength;
    if (Math.floor(this.gait) > before) this.#step(Math.floor(this.gait) % 2, 1);
  }

  /** @type {(foot: number, strength: number) => void} */
  #step(foot, strength) {
    cast.aim(this.level, this, foot);
    cast.strength = strength;
    this.level.stopwatch.start();
    this.frame.addFootCast(this.handle, foot, cast);
    this.level.stopwatch.stop();
  }
}

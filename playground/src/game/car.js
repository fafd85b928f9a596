// The player's car. Each wheel's grip and drag are what the frame loop found under it.

import { MathUtils, Vector3 } from "three";

import { Body, GRAVITY, easing } from "./body.js";

/** @import { FrameLoop } from "underfoot" */
/** @import { Level } from "../level/level.js" */
/** @import { Controls } from "../page/input.js" */

// Lengths are in metres. Forces are for each kilogram of the car, and so are accelerations.
export const HALF_TRACK = 0.85;
export const HALF_WHEELBASE = 1.25;
export const TYRE_WIDTH = 0.3;
const ENGINE = 8;
const BRAKES = 11;
const TOP_SPEED = 30;
const TOP_REVERSE = 8;
/** The drag of a rolling resistance of 1, for each metre a second. */
const ROLLING_DRAG = 0.055;
/** The sideways force for each metre a second of slip, until the tyre lets go. The rear is stiffer, to keep the car stable. */
const CORNERING = { front: 8, rear: 12 };
/** Tyres grip more than the friction says, to suit a keyboard's all-or-nothing steering. */
const GRIP = 1.35;
/** The car's moment of inertia over its mass, in square metres. */
const INERTIA = 1.7;
/** A wheel's cast starts this far above the car's base, and ends this far under it. */
const TRAVEL = { up: 0.9, down: 0.45 };
/** The corners of the bodywork, and the middles of its sides. */
const OUTLINE = [
  [-1, 1],
  [0, 1],
  [1, 1],
  [-1, 0],
  [1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
].map(([x, z]) => ({ left: 0.95 * x, ahead: 1.9 * z }));

class Wheel {
  /** Where it touches the ground, or would. */
  point = new Vector3();
  grounded = false;
  friction = 1;
  rollingResistance = 1;
  /** How fast the tread slides over the ground. */
  slip = 0;

  /** @param {number} index */
  constructor(index) {
    this.isFront = index < 2;
    this.left = index % 2 === 0 ? HALF_TRACK : -HALF_TRACK;
    this.ahead = this.isFront ? HALF_WHEELBASE : -HALF_WHEELBASE;
  }
}

const cast = { position: new Vector3(), vector: new Vector3(), axle: new Vector3(), roll: 0, skid: 0 };
const outline = OUTLINE.map(() => new Vector3());
const forward = new Vector3();
const left = new Vector3();
const arm = new Vector3();
const motion = new Vector3();
const force = new Vector3();
const total = new Vector3();

export class Car extends Body {
  wheels = [0, 1, 2, 3].map((index) => new Wheel(index));
  /** The front wheels' angle, to the left. */
  steering = 0;
  /** How much the ground rises for each metre ahead, and for each to the left. */
  slope = { ahead: 0, left: 0 };
  /** How far the wheels have rolled. */
  rolled = 0;
  #spin = 0;

  /**
   * @param {Level} level
   * @param {FrameLoop} frame
   */
  constructor(level, frame) {
    super(level);
    this.frame = frame;
    const width = TYRE_WIDTH * level.world.unitsPerMetre;
    this.handle = frame.fleet.add({ wheels: 4, tyre: level.tyre, skid: level.skid, interval: 0, width, blended: true });
  }

  /** @type {Body["place"]} */
  place(position, heading) {
    super.place(position, heading);
    this.#spin = 0;
    this.slope = { ahead: 0, left: 0 };
    this.lift();
  }

  /** Takes the wheels off the ground, which ends their loops and marks. */
  lift() {
    this.frame.fleet.setAirborne(this.handle);
    for (const wheel of this.wheels) Object.assign(wheel, { grounded: false, slip: 0 });
  }

  /**
   * @param {Controls} controls
   * @param {number} seconds
   */
  update(controls, seconds) {
    const lock = 0.6 / (1 + (this.speed / 12) ** 2);
    this.steering += (-controls.right * lock - this.steering) * easing(7, seconds);

    total.set(0, 0, 0);
    let torque = 0;
    for (const wheel of this.wheels) {
      this.#pushWith(wheel, controls, seconds);
      total.addScaledVector(force, 1 / 4);
      torque += (arm.z * force.x - arm.x * force.z) / 4;
    }
    if (this.grounded) total.addScaledVector(this.#toWorld(this.slope.left, this.slope.ahead, force), -0.6 * GRAVITY);
    this.velocity.addScaledVector(total, seconds);
    this.#spin += (torque / INERTIA - 0.5 * this.#spin) * seconds;
    this.heading += this.#spin * seconds;
    this.rolled += this.velocity.dot(this.#toWorld(0, 1, forward)) * seconds;

    OUTLINE.forEach((point, i) => (this.#toWorld(point.left, point.ahead, outline[i]).y = this.#rise(point)));
    this.advance(outline, seconds);
    this.#castWheels(controls.action);
  }

  /**
   * Reads what the wheels met, once the frame is resolved, and rests the car on it.
   * @param {number} seconds
   */
  settle(seconds) {
    const states = this.frame.fleet.wheels(this.handle);
    let sum = 0;
    let touching = 0;
    this.wheels.forEach((wheel, index) => {
      const { contact, friction, rollingResistance } = states.at(index);
      Object.assign(wheel, { grounded: contact !== null, friction, rollingResistance });
      if (!contact) return;
      this.level.pointFromPack(contact.point, wheel.point);
      sum += wheel.point.y;
      touching++;
    });

    const before = this.position.y;
    this.velocity.y -= 1.5 * GRAVITY * seconds;
    this.position.y += this.velocity.y * seconds;
    const ground = touching > 0 ? sum / touching : (this.groundUnder(this.position, 2 * TRAVEL.up)?.y ?? before);
    if (this.position.y < ground) {
      this.position.y = ground;
      // A ramp throws the car, and a kerb must not.
      this.velocity.y = Math.min((ground - before) / seconds, 0.15 * this.speed);
    }
    this.grounded = touching > 0;
    if (this.grounded) this.#lean(seconds);
  }

  /** @param {number} seconds */
  #lean(seconds) {
    const [frontLeft, frontRight, rearLeft, rearRight] = this.wheels.map((wheel) => wheel.point.y);
    const ahead = (frontLeft + frontRight - rearLeft - rearRight) / (4 * HALF_WHEELBASE);
    const toLeft = (frontLeft + rearLeft - frontRight - rearRight) / (4 * HALF_TRACK);
    this.slope.ahead += (MathUtils.clamp(ahead, -1.5, 1.5) - this.slope.ahead) * easing(18, seconds);
    this.slope.left += (MathUtils.clamp(toLeft, -1.5, 1.5) - this.slope.left) * easing(18, seconds);
  }

  /**
   * Leaves a wheel's force in `force`, and where it acts in `arm`.
   * @type {(wheel: Wheel, controls: Controls, seconds: number) => void}
   */
  #pushWith(wheel, controls, seconds) {
    this.#toWorld(wheel.left, wheel.ahead, arm);
    force.set(0, 0, 0);
    if (!wheel.grounded) return;
    const heading = this.heading + (wheel.isFront ? this.steering : 0);
    forward.setFromCylindricalCoords(1, heading, 0);
    left.set(forward.z, 0, -forward.x);
    motion
      .set(this.#spin * arm.z, 0, -this.#spin * arm.x)
      .add(this.velocity)
      .setY(0);
    const rolling = motion.dot(forward);
    const sliding = motion.dot(left);
    const grip = GRIP * wheel.friction * GRAVITY;

    if (controls.action && !wheel.isFront) {
      force
        .copy(motion)
        .multiplyScalar(-0.5 / seconds)
        .clampLength(0, 0.65 * grip);
      wheel.slip = motion.length();
      return;
    }
    force.addScaledVector(forward, pedal(controls.forward, rolling));
    force.addScaledVector(left, -sliding * (wheel.isFront ? CORNERING.front : CORNERING.rear));
    wheel.slip = Math.max(0, force.length() - grip) / 3;
    force.clampLength(0, grip).addScaledVector(forward, -ROLLING_DRAG * wheel.rollingResistance * rolling);
  }

  /** @param {boolean} handbrake */
  #castWheels(handbrake) {
    const { level } = this;
    level.stopwatch.start();
    level.inPack(cast.vector.set(0, -TRAVEL.up - TRAVEL.down, 0), cast.vector);
    level.inPack(this.#toWorld(1, 0, cast.axle), cast.axle);
    this.wheels.forEach((wheel, index) => {
      this.#toWorld(wheel.left, wheel.ahead, cast.position).add(this.position).y += this.#rise(wheel);
      wheel.point.copy(cast.position).y -= TRAVEL.down;
      cast.position.y += TRAVEL.up;
      level.inPack(cast.position, cast.position);
      const locked = handbrake && !wheel.isFront;
      cast.roll = this.speed > 0.3 && !locked ? Math.min(1, this.speed / 18) : 0;
      cast.skid = wheel.slip > 0.7 ? Math.min(1, wheel.slip / 6) : 0;
      this.frame.addWheelCast(this.handle, index, cast);
    });
    level.stopwatch.stop();
  }

  /** @param {{ left: number, ahead: number }} point */
  #rise(point) {
    return point.ahead * this.slope.ahead + point.left * this.slope.left;
  }

  /** @type {(toLeft: number, ahead: number, into: Vector3) => Vector3} */
  #toWorld(toLeft, ahead, into) {
    const sine = Math.sin(this.heading);
    const cosine = Math.cos(this.heading);
    return into.set(toLeft * cosine + ahead * sine, 0, ahead * cosine - toLeft * sine);
  }
}

/**
 * The force that the driver asks of a wheel. Pushing against the way that it rolls is braking, and a car that is left
 * alone comes to rest.
 * @type {(throttle: number, rolling: number) => number}
 */
function pedal(throttle, rolling) {
  if (throttle === 0) return -MathUtils.clamp(20 * rolling, -1.2, 1.2);
  if (throttle * rolling < -0.5) return throttle * BRAKES;
  return throttle * ENGINE * Math.max(0, 1 - Math.abs(rolling) / (throttle > 0 ? TOP_SPEED : TOP_REVERSE));
}

// The player's two models. Both face +z.

import { CylinderGeometry, Group, IcosahedronGeometry, MathUtils } from "three";

import { TYRE_WIDTH } from "../game/car.js";
import { box, model, part } from "./shapes.js";

/** @import { Car } from "../game/car.js" */
/** @import { Walker } from "../game/walker.js" */

const RED = 0xe2492f;
const YELLOW = 0xffc24b;
const CREAM = 0xf6efdd;
const DARK = 0x26292e;
const GLASS = 0x35566b;
const SKIN = 0xe0a67e;
const LEATHER = 0x6b4a2c;
const WHEEL_RADIUS = 0.42;

export class WalkerFigure extends Group {
  #legs = [0.11, -0.11].map((x) => {
    const leg = model(
      box([0.17, 0.66, 0.19], 0x2f4a6d, [0, -0.33, 0]),
      box([0.18, 0.2, 0.3], LEATHER, [0, -0.72, 0.04]),
    );
    leg.position.set(x, 0.82, 0);
    return leg;
  });

  #arms = [0.3, -0.3].map((x) => {
    const arm = model(box([0.13, 0.48, 0.15], RED, [0, -0.2, 0]), box([0.1, 0.12, 0.11], SKIN, [0, -0.5, 0]));
    arm.position.set(x, 1.34, 0);
    return arm;
  });

  /** @param {Walker} walker */
  constructor(walker) {
    super();
    this.walker = walker;
    this.rotation.order = "YXZ";
    const trunk = model(
      box([0.45, 0.62, 0.28], RED, [0, 1.1, 0]),
      box([0.35, 0.42, 0.2], YELLOW, [0, 1.12, -0.23]),
      part(new CylinderGeometry(0.08, 0.08, 0.44, 7).rotateZ(Math.PI / 2), CREAM, [0, 1.39, -0.23]),
      part(new IcosahedronGeometry(0.17, 1), SKIN, [0, 1.57, 0.01]),
      part(new CylinderGeometry(0.26, 0.26, 0.03, 10), LEATHER, [0, 1.66, 0]),
      part(new CylinderGeometry(0.13, 0.16, 0.15, 10), LEATHER, [0, 1.74, 0]),
    );
    this.add(trunk, ...this.#legs, ...this.#arms);
  }

  update() {
    const { position, heading, gait, pace, grounded } = this.walker;
    const reach = Math.min(0.95, 0.4 * Math.sqrt(pace));
    const swing = grounded ? reach * Math.cos(Math.PI * gait) : 0.6;
    this.position.copy(position).y -= 0.12 * swing * swing;
    this.rotation.set(0.025 * pace, heading, 0);
    this.#legs.forEach((leg, side) => (leg.rotation.x = side === 0 ? -swing : swing));
    this.#arms.forEach((arm, side) => (arm.rotation.x = side === 0 ? swing : -swing));
  }
}

export class CarFigure extends Group {
  /** @param {Car} car */
  constructor(car) {
    super();
    this.car = car;
    this.rotation.order = "YXZ";
    this.wheels = car.wheels.map(({ left, ahead }) => {
      const wheel = model(
        part(new CylinderGeometry(WHEEL_RADIUS, WHEEL_RADIUS, TYRE_WIDTH, 12).rotateZ(Math.PI / 2), DARK, [0, 0, 0]),
        part(new CylinderGeometry(0.22, 0.22, TYRE_WIDTH + 0.03, 5).rotateZ(Math.PI / 2), CREAM, [0, 0, 0]),
      );
      wheel.position.set(left, WHEEL_RADIUS, ahead);
      wheel.rotation.order = "YXZ";
      return wheel;
    });
    const cabin = new CylinderGeometry(0.87, 1.05, 0.52, 4).rotateY(Math.PI / 4).scale(1, 1, 1.5);
    const body = model(
      box([1.6, 0.52, 3.6], RED, [0, 0.72, 0]),
      box([0.42, 0.53, 3.62], CREAM, [0, 0.72, 0]),
      part(cabin, GLASS, [0, 1.24, -0.35]),
      box([1.32, 0.08, 1.95], RED, [0, 1.53, -0.35]),
      box([0.42, 0.09, 1.96], CREAM, [0, 1.53, -0.35]),
      box([1.66, 0.16, 3.84], DARK, [0, 0.46, 0]),
      ...[0.56, -0.56].flatMap((x) => [
        box([0.3, 0.18, 0.05], 0xfffbe0, [x, 0.8, 1.8]),
        box([0.32, 0.14, 0.05], YELLOW, [x, 0.82, -1.8]),
      ]),
      ...car.wheels.map(({ left, ahead }) => box([0.34, 0.1, 1.05], RED, [left, 0.93, ahead])),
    );
    this.add(body, ...this.wheels);
  }

  update() {
    const { position, heading, slope, steering, rolled } = this.car;
    this.position.copy(position);
    this.rotation.set(-Math.atan(slope.ahead), heading, Math.atan(slope.left));
    this.car.wheels.forEach(({ isFront, point, left, ahead }, index) => {
      const sag = point.y - (position.y + ahead * slope.ahead + left * slope.left);
      this.wheels[index].position.y = WHEEL_RADIUS + MathUtils.clamp(sag, -0.12, 0.08);
      this.wheels[index].rotation.set(rolled / WHEEL_RADIUS, isFront ? steering : 0, 0);
    });
  }
}

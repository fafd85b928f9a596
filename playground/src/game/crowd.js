// Walkers that wander by themselves. The frame loop says whose foot is due, and one batch a frame answers them all.

import { Vector3 } from "three";
import { Answers } from "underfoot";

import { Contact } from "../level/level.js";
import { seeded } from "../random.js";
import { KNEE, easing } from "./body.js";
import { FootCast } from "./feet.js";

/** @import { FrameLoop } from "underfoot" */
/** @import { Level } from "../level/level.js" */

export const MOST_WALKERS = 10_000;
/** The crowd's decals are kept apart, so that they do not push out the player's. */
export const CROWD_POOL = 1;
/** In metres: the distance between two steps of one foot, and how far ahead a walker looks for walls. */
const STRIDE = 1.5;
const LOOKAHEAD = 1.3;

class Wanderer {
  position = new Vector3();
  direction = new Vector3();
  heading = 0;
  /** Where it last had a foot on the ground. */
  footing = new Vector3();
  surface = 0;
  /** The share of a step that it has gone since the last, and the foot that this was. */
  sinceStep = 0;
  foot = 0;

  /**
   * @param {bigint} handle
   * @param {number} index The frame loop's number for it.
   * @param {number} speed
   */
  constructor(handle, index, speed) {
    this.handle = handle;
    this.index = index;
    this.speed = speed;
  }

  /** @param {number} angle */
  turn(angle) {
    this.heading += angle;
    this.direction.setFromCylindricalCoords(1, this.heading, 0);
  }
}

const contact = new Contact();
const point = new Vector3();
const down = new Vector3();

export class Crowd {
  /** @type {Wanderer[]} */
  members = [];
  /** @type {(Wanderer | undefined)[]} */
  #byIndex = [];
  /** @type {Wanderer[]} Those with a foot that is due in this frame. */
  #stepping = [];
  /** @type {FootCast[]} One for each of those. */
  #footCasts = [];
  // The player has an index too.
  #distances = new Float32Array(MOST_WALKERS + 1);
  #looks = { positions: new Float32Array(3 * MOST_WALKERS), vectors: new Float32Array(3 * MOST_WALKERS), count: 0 };
  #seen = new Answers(MOST_WALKERS, ["sources"]);
  #random = seeded("crowd");

  /**
   * @param {Level} level
   * @param {FrameLoop} frame
   */
  constructor(level, frame) {
    this.level = level;
    this.frame = frame;
  }

  /**
   * @param {number} count
   * @param {Vector3} middle What those who join stand round.
   */
  resize(count, middle) {
    for (const member of this.members.splice(count)) {
      this.frame.crowd.remove(member.handle);
      this.#byIndex[member.index] = undefined;
      this.#distances[member.index] = 0;
    }
    const stride = STRIDE * this.level.world.unitsPerMetre;
    while (this.members.length < count) {
      const handle = this.frame.crowd.add({ feet: 2, impact: this.level.foot, stride, pool: CROWD_POOL, volume: 0.5 });
      const member = new Wanderer(handle, this.frame.crowd.indexOf(handle), 1 + 0.7 * this.#random());
      this.#stand(member, middle, 12 + 1.7 * Math.sqrt(this.members.length));
      this.#byIndex[member.index] = member;
      this.members.push(member);
    }
  }

  /** @param {number} seconds */
  update(seconds) {
    const { level, frame } = this;
    const { unitsPerMetre } = level.world;
    const climb = easing(8, seconds);
    for (const member of this.members) {
      const distance = member.speed * seconds;
      member.position.addScaledVector(member.direction, distance).y += (member.footing.y - member.position.y) * climb;
      member.sinceStep += distance / (STRIDE / 2);
      this.#distances[member.index] = distance * unitsPerMetre;
    }

    level.stopwatch.start();
    const due = frame.crowd.walk(this.#distances);
    level.stopwatch.stop();

    this.#stepping.length = 0;
    for (const { walkerIndex, foot } of due) {
      const member = this.#byIndex[walkerIndex];
      if (member) this.#aim(member, foot);
    }
    this.#looks.count = this.#stepping.length;

    level.stopwatch.start();
    this.#stepping.forEach(({ handle, foot }, i) => frame.addFootCast(handle, foot, this.#footCasts[i]));
    level.world.cast(this.#looks, this.#seen);
    level.stopwatch.stop();
  }

  /**
   * Takes the frame's steps. A walker whose foot met nothing has reached an edge, and turns back.
   * @param {ReturnType<FrameLoop["commands"]["events"]>} events
   */
  settle(events) {
    for (const event of events) {
      const member = event.who === "foot" ? this.#byIndex[event.walkerIndex] : undefined;
      if (!member) continue;
      member.footing.copy(member.position).y = this.level.pointFromPack(event.position, point).y;
      member.surface = event.medium ?? event.surface;
      member.sinceStep = 0;
    }
    this.#stepping.forEach((member, i) => {
      const lost = member.sinceStep > 0;
      if (lost) member.position.copy(member.footing);
      const blocked = lost || this.#seen.distances[i] < Infinity;
      member.turn((blocked ? Math.PI : 0) + (blocked ? 1.5 : 0.3) * (this.#random() - 0.5));
    });
  }

  /**
   * Aims a walker's two casts: its foot's, and a look ahead for walls.
   * @type {(member: Wanderer, foot: number) => void}
   */
  #aim(member, foot) {
    const { level } = this;
    const i = this.#stepping.push(member) - 1;
    member.foot = foot;
    this.#footCasts[i] ??= new FootCast();
    this.#footCasts[i].aim(level, member, foot);
    point.copy(member.position).y += 1.5 * KNEE;
    level.inPack(point, point).toArray(this.#looks.positions, 3 * i);
    level.inPack(point.copy(member.direction).multiplyScalar(LOOKAHEAD), point).toArray(this.#looks.vectors, 3 * i);
  }

  /**
   * Stands a walker on the ground about this far from the middle, or nearer if there is none there.
   * @type {(member: Wanderer, middle: Vector3, radius: number) => void}
   */
  #stand(member, middle, radius) {
    member.footing.copy(middle);
    for (let reach = radius; reach > 0.5; reach *= 0.85) {
      point
        .setFromCylindricalCoords(reach * (0.25 + 0.75 * this.#random()), 2 * Math.PI * this.#random(), 2)
        .add(middle);
      // The player's own storey comes first, and then the hills above it.
      const met =
        this.level.cast(point, down.set(0, -12, 0), contact) ||
        this.level.cast(point.setY(point.y + reach), down.set(0, -2 * reach, 0), contact);
      if (met && contact.normal.y > 0.75) {
        member.footing.copy(contact.point);
        member.surface = contact.answer.surface;
        break;
      }
    }
    member.position.copy(member.footing);
    member.turn(2 * Math.PI * this.#random());
  }
}

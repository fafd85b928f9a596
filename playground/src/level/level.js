// An open pack, as the game sees it: in metres with y up, whatever the pack's own units and axes.

import { Box3, Matrix4, Vector3 } from "three";
import { Answer, World, init } from "underfoot";

import { lookOf } from "./looks.js";
import { Stopwatch } from "./stopwatch.js";

/** @typedef {NonNullable<ReturnType<World["colliderInfo"]>> & { handle: bigint }} Collider */

/** What a cast met. */
export class Contact {
  point = new Vector3();
  normal = new Vector3();
  /** Whether it met the side that is drawn. */
  front = false;
  answer = new Answer();
}

const start = new Vector3();
const vector = new Vector3();

export class Level {
  stopwatch = new Stopwatch();
  /** Round all that is solid. */
  bounds = new Box3();

  /**
   * Throws if the bytes are no pack, or one with nothing to stand on.
   * @param {Blob | URL} source
   */
  static async open(source) {
    await init(new URL("underfoot.wasm", location.href));
    const world = await World.open(source);
    try {
      return new Level(world);
    } catch (error) {
      world.free();
      throw error;
    }
  }

  /** @param {World} world */
  constructor(world) {
    const [pack] = world.packs();
    if (!pack.hasGeometry) throw new Error("it was baked with --no-geometry, so there is nothing to draw");
    world.setOrigin(pack.origin);
    this.world = world;

    const turn = new Matrix4().makeRotationX(world.upAxis === 2 ? Math.PI / 2 : 0);
    this.toPack = turn.scale(new Vector3().setScalar(world.unitsPerMetre));
    this.fromPack = this.toPack.clone().invert();

    /** @type {Collider[]} Those that are seen. */
    this.colliders = [];
    for (const handle of world.colliders()) {
      const info = world.colliderInfo(handle);
      if (!info?.bounds || info.isHidden || info.isProxy || info.isTemplate) continue;
      this.colliders.push({ ...info, handle });
      if (info.isSolid) this.bounds.union(this.boxFromPack(info.bounds));
    }
    if (this.bounds.isEmpty()) throw new Error("it has no mesh or terrain to stand on");

    this.looks = world.surfaces().map((surface) => {
      const { name, color } = world.surfaceInfo(surface);
      return lookOf(surface, name, color && `rgb(${color})`);
    });
    /** The condition that the weather's slider sets. */
    this.weather = this.#conditionLike(/rain|wet/i) ?? this.#conditionLike(/./);
    this.rains = this.#conditionLike(/rain|wet/i) !== null;
    this.hasEffects = world.effects().length > 0;
    this.foot = this.#impactLike(/foot|step|walk/i) ?? world.fallbackImpact;
    this.tyre = this.#impactLike(/^(tyre|tire|wheel)$/i) ?? this.#impactLike(/tyre|tire|wheel/i) ?? this.foot;
    this.skid = this.#impactLike(/skid/i) ?? this.tyre;
  }

  get weatherAmount() {
    return this.weather === null ? 0 : this.world.conditionAmount(this.weather);
  }

  set weatherAmount(amount) {
    if (this.weather !== null) this.world.setConditionAmount(this.weather, amount);
  }

  /**
   * Casts from a point along a vector, and says whether that met anything.
   * @param {Vector3} from
   * @param {Vector3} along
   * @param {Contact} into
   */
  cast(from, along, into) {
    this.stopwatch.start();
    const { answer } = into;
    this.world.answerCast(
      { position: this.inPack(from, start), vector: this.inPack(along, vector), impact: this.foot },
      answer,
    );
    this.stopwatch.stop();
    if (!answer.contact) return false;
    this.pointFromPack(answer.contact.point, into.point);
    this.directionFromPack(answer.contact.normal, into.normal);
    into.front = answer.contact.front;
    return true;
  }

  /**
   * A point or a vector in the pack's units and axes.
   * @type {(given: Vector3, into: Vector3) => Vector3}
   */
  inPack = (given, into) => into.copy(given).applyMatrix4(this.toPack);

  /** @type {(point: ArrayLike<number>, into: Vector3) => Vector3} */
  pointFromPack = (point, into) => into.fromArray(point).applyMatrix4(this.fromPack);

  /** @type {(direction: ArrayLike<number>, into: Vector3) => Vector3} */
  directionFromPack = (direction, into) => into.fromArray(direction).transformDirection(this.fromPack);

  /** @param {ArrayLike<number>[]} corners */
  boxFromPack(corners) {
    return new Box3().setFromPoints(corners.map((corner) => this.pointFromPack(corner, new Vector3())));
  }

  /** @param {RegExp} words */
  #impactLike(words) {
    return this.world.impacts().find((impact) => words.test(this.world.impactName(impact))) ?? null;
  }

  /** @param {RegExp} words */
  #conditionLike(words) {
    return this.world.conditions().find((condition) => words.test(this.world.conditionName(condition))) ?? null;
  }
}

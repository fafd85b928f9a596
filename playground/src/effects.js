// Carries out the frame loop's commands: this is the part that a game's engine would have.

import { Vector3 } from "three";

import { TYRE_WIDTH } from "./game/car.js";
import { CROWD_POOL } from "./game/crowd.js";

/** @import { Commands } from "./game/game.js" */
/** @import { Mixer } from "./sound/mixer.js" */
/** @import { View } from "./view/view.js" */
/** @typedef {ReturnType<Commands["loops"]["at"]>} Loop */

/** Steps farther than this from the player, in metres, are neither heard nor given dust and prints. */
const NEARBY = 28;
const PRINT = { length: 0.36, width: 0.2 };
const TYRE_VOLUME = 0.55;
/** How often a wheel at full strength throws up its effect's count of particles, and the most that a count may be. */
const BURSTS_A_SECOND = 6;
const MOST_DUST = 40;
const CHANNELS = ["first", "second", "medium"];

const from = new Vector3();
const to = new Vector3();
const normal = new Vector3();
const forward = new Vector3();

export class Effects {
  #lastStep = "";
  /** @type {Map<number, Loop>} */
  #loops = new Map();

  /**
   * @param {View} view
   * @param {Mixer} mixer
   */
  constructor(view, mixer) {
    this.view = view;
    this.mixer = mixer;
    this.game = view.game;
    this.level = view.game.level;
  }

  /** The clips that the player's tyres are playing, or else that of their last step. */
  get heard() {
    if (!this.game.driving) return this.#lastStep;
    const sounds = new Set([...this.#loops.values()].flatMap(({ sound }) => sound ?? []));
    return [...sounds].map((sound) => this.level.world.assetName(sound)).join(", ");
  }

  /**
   * @param {Commands} commands
   * @param {number} seconds
   */
  run(commands, seconds) {
    if (this.level.hasEffects) this.#playSounds(commands);
    else this.#improviseSounds(commands);
    this.#noteLoops(commands);
    this.#runLoops(seconds);
    this.#raiseDust(commands);
    this.#layPrints(commands);
    this.#layStretches(commands.tracks, "tread");
    this.#layStretches(commands.skidMarks, "skid");
    this.mixer.setRain(this.level.rains ? this.level.weatherAmount : 0);
  }

  /** @param {Commands} commands */
  #playSounds({ sounds, events }) {
    for (const { event, effect, asset, position, volume, pitch } of sounds) {
      if (!this.#isNearby(position)) continue;
      const distance = from.sub(this.game.player.position).length();
      const pan = from.dot(to.setFromCylindricalCoords(1, this.view.chase.heading - Math.PI / 2, 0)) / (distance + 2);
      this.mixer.play(this.#clip(asset, effect), volume / (1 + 0.3 * distance), pitch, pan);
      if (events.at(event).walker === this.game.walker.handle) this.#lastStep = this.level.world.assetName(asset);
    }
  }

  /**
   * A pack with no effects asks for no sounds, so the player's steps are made from their surface's name.
   * @param {Commands} commands
   */
  #improviseSounds({ events }) {
    for (const { walker, foot, surface, medium } of events) {
      if (walker === this.game.walker.handle)
        this.mixer.play(`${this.level.world.surfaceName(medium ?? surface)} ${foot}`, 0.7, 1, 0);
    }
  }

  /** @param {Commands} commands */
  #noteLoops({ loops }) {
    for (const loop of loops) {
      const key = (2 * loop.wheel + Number(loop.kind === "skid")) * CHANNELS.length + CHANNELS.indexOf(loop.channel);
      if (loop.sound === null) this.mixer.stop(key);
      if (loop.action === "stop") this.#loops.delete(key);
      else this.#loops.set(key, { ...loop });
    }
  }

  /** @param {number} seconds */
  #runLoops(seconds) {
    for (const [key, { wheel, kind, effect, sound, volume, pitch, strength, dust, dustCount }] of this.#loops) {
      if (sound !== null) {
        const speeding = kind === "skid" ? 0.9 + 0.15 * strength : 0.6 + 0.8 * strength;
        this.mixer.loop(key, this.#clip(sound, effect), TYRE_VOLUME * volume * Math.sqrt(strength), pitch * speeding);
      }
      if (dust !== null) {
        const count = BURSTS_A_SECOND * seconds * strength * Math.min(dustCount, MOST_DUST);
        this.view.particles.emit(this.level.world.assetName(dust), count, this.game.car.wheels[wheel].point);
      }
    }
  }

  /** @param {Commands} commands */
  #raiseDust({ dust }) {
    for (const { asset, count, position } of dust) {
      if (this.#isNearby(position))
        this.view.particles.emit(this.level.world.assetName(asset), Math.min(count, MOST_DUST), from);
    }
  }

  /** @param {Commands} commands */
  #layPrints({ decals }) {
    const { level, view } = this;
    for (const decal of decals) {
      if (!this.#isNearby(decal.position)) continue;
      level.directionFromPack(decal.forward, forward).multiplyScalar(PRINT.length);
      to.copy(from.addScaledVector(forward, -0.5)).add(forward);
      const asset = level.world.assetName(decal.asset);
      const width = decal.mirrored ? -PRINT.width : PRINT.width;
      const marks = decal.pool === CROWD_POOL ? view.crowdMarks : view.ownMarks;
      marks.lay(
        { shape: "print", asset, opacity: 0.42, width },
        from,
        to,
        level.directionFromPack(decal.normal, normal),
      );
    }
  }

  /** @type {(stretches: Commands["tracks"], shape: "tread" | "skid") => void} */
  #layStretches(stretches, shape) {
    const { level } = this;
    for (const stretch of stretches) {
      const opacity = shape === "skid" ? 0.35 + 0.45 * stretch.strength : 0.4;
      this.view.ownMarks.lay(
        { shape, asset: level.world.assetName(stretch.asset), opacity, width: TYRE_WIDTH },
        level.pointFromPack(stretch.from, from),
        level.pointFromPack(stretch.to, to),
        level.directionFromPack(stretch.normal, normal),
      );
    }
  }

  /**
   * Also leaves the position in `from`.
   * @param {ArrayLike<number>} position
   */
  #isNearby(position) {
    return this.level.pointFromPack(position, from).distanceTo(this.game.player.position) < NEARBY;
  }

  /**
   * The words that a clip is synthesised from. The effect's name helps where the asset's is only a number.
   * @type {(asset: number, effect: number) => string}
   */
  #clip(asset, effect) {
    return `${this.level.world.assetName(asset)} ${this.level.world.effectName(effect)}`;
  }
}

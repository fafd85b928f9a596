// One open level: its game, its picture and its sound, kept in step.

import { Effects } from "./effects.js";
import { Game } from "./game/game.js";
import { showMode } from "./page/options.js";
import { showAnswer, showTiming } from "./page/panel.js";
import { View } from "./view/view.js";

/** @import { Level } from "./level/level.js" */
/** @import { Place } from "./level/places.js" */
/** @import { Controls } from "./page/input.js" */
/** @import { Mixer } from "./sound/mixer.js" */

// All in seconds. A slow picture is several frames of the game, up to a limit beyond which the game slows down.
const LONGEST_FRAME = 1 / 50;
const LONGEST_PICTURE = 0.25;
const ANSWER_INTERVAL = 0.1;
const TIMING_INTERVAL = 0.6;

export class Session {
  #sinceAnswer = Infinity;
  #tally = { seconds: 0, frames: 0, steps: 0, milliseconds: 0 };

  /**
   * @param {Level} level
   * @param {Mixer} mixer
   */
  constructor(level, mixer) {
    this.game = new Game(level);
    this.view = new View(this.game);
    this.effects = new Effects(this.view, mixer);
  }

  /**
   * @param {Controls} controls
   * @param {number} elapsed
   */
  advance(controls, elapsed) {
    const total = Math.min(elapsed, LONGEST_PICTURE);
    const frames = Math.ceil(total / LONGEST_FRAME);
    for (let i = 0; i < frames; i++) this.#frame(controls, total / frames);

    this.#sinceAnswer += total;
    if (this.#sinceAnswer >= ANSWER_INTERVAL) {
      showAnswer(this.game, this.effects.heard);
      this.#sinceAnswer = 0;
    }
    if (this.#tally.seconds >= TIMING_INTERVAL) {
      showTiming(this.#tally.milliseconds / this.#tally.frames, this.#tally.steps / this.#tally.frames);
      this.#tally = { seconds: 0, frames: 0, steps: 0, milliseconds: 0 };
    }
  }

  /** @type {(controls: Controls, seconds: number) => void} */
  #frame(controls, seconds) {
    const { stopwatch } = this.game.level;
    // Casts between frames, such as the camera's or those that stand a crowd up, are no part of one.
    stopwatch.take();
    const commands = this.game.step(controls, this.view.chase.heading, seconds);
    this.#tally.milliseconds += stopwatch.take();
    this.#tally.steps += commands.events.length;
    this.#tally.seconds += seconds;
    this.#tally.frames++;
    this.view.advance(seconds);
    this.effects.run(commands, seconds);
  }

  /** @param {Place} place */
  goTo(place) {
    this.game.goTo(place);
    this.view.chase.cut();
    this.view.advance(0);
    showMode(this.game.driving);
    showAnswer(this.game, this.effects.heard);
  }

  swap() {
    this.game.swap();
    showMode(this.game.driving);
  }

  /** @param {number} amount */
  setWeather(amount) {
    this.game.level.weatherAmount = amount;
    this.view.tufts.invalidate();
  }

  /** @param {number} surface */
  paint(surface) {
    this.view.refresh([this.game.paint(surface)]);
  }

  wipe() {
    this.view.refresh(this.game.wipe());
  }

  close() {
    this.effects.mixer.stopAll();
    this.view.dispose();
    this.game.free();
  }
}

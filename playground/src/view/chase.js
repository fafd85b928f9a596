// The camera, which follows the player and keeps out of walls.

import { MathUtils, Vector3 } from "three";

import { easing, turnBetween } from "../game/body.js";
import { Contact } from "../level/level.js";

/** @import { Camera } from "three" */
/** @import { Game } from "../game/game.js" */

const RADIANS_A_PIXEL = 0.005;
/** How long the camera stays where it was dragged before it swings behind the player again, in seconds. */
const PATIENCE = 1.5;

const contact = new Contact();
const offset = new Vector3();

export class Chase {
  /** The way that it looks, as a body's heading. */
  heading = 0;
  #pitch = 0.22;
  #zoom = 1;
  #distance = 0;
  #sinceDrag = Infinity;
  #target = new Vector3();

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** Jumps behind the player. */
  cut() {
    this.heading = this.game.player.heading;
    this.#target.copy(this.game.player.position);
    this.#distance = Infinity;
  }

  /** @type {(right: number, down: number) => void} */
  look(right, down) {
    this.heading -= right * RADIANS_A_PIXEL;
    this.#pitch = MathUtils.clamp(this.#pitch + down * RADIANS_A_PIXEL, -0.1, 1.4);
    this.#sinceDrag = 0;
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#zoom = MathUtils.clamp(this.#zoom * factor, 0.4, 12);
  }

  /** @param {number} seconds */
  follow(seconds) {
    const { player, driving } = this.game;
    this.#sinceDrag += seconds;
    if (this.#sinceDrag > PATIENCE) {
      const turn = turnBetween(this.heading, player.heading);
      // The sine leaves the camera alone while a walker comes straight towards it.
      const swing = driving ? 2.5 * turn : 1.2 * Math.sin(turn);
      this.heading += swing * Math.min(1, player.speed / 3) * seconds;
    }
    const height = MathUtils.lerp(this.#target.y, player.position.y, easing(8, seconds));
    this.#target.copy(player.position).setY(height);
    this.#distance = Math.min(this.#distance + 8 * this.#zoom * seconds, this.#zoom * (driving ? 10 : 7));
  }

  /** @param {Camera} camera */
  aim(camera) {
    const eye = camera.position.copy(this.#target).setY(this.#target.y + 1.7);
    offset.setFromSphericalCoords(this.#distance, Math.PI / 2 - this.#pitch, this.heading + Math.PI);
    if (this.game.level.cast(eye, offset, contact)) this.#distance = Math.max(0.3, contact.point.distanceTo(eye) - 0.4);
    eye.add(offset.setLength(this.#distance));
    camera.rotation.set(0.09 - this.#pitch, this.heading + Math.PI, 0, "YXZ");
  }
}

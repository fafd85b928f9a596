// All that is drawn of one game.

import { Group, InstancedMesh } from "three";

import { Chase } from "./chase.js";
import { CrowdFigures } from "./crowd-figures.js";
import { CarFigure, WalkerFigure } from "./figures.js";
import { Ground } from "./ground.js";
import { Marks } from "./marks.js";
import { Particles } from "./particles.js";
import { Tufts } from "./plants.js";
import { Rain } from "./rain.js";
import { atmosphere } from "./surface-material.js";

/** @import { BufferGeometry, Mesh, MeshLambertMaterial } from "three" */
/** @import { Game } from "../game/game.js" */
/** @import { Stage } from "./stage.js" */

export class View extends Group {
  ownMarks = new Marks(6000);
  crowdMarks = new Marks(3000);
  particles = new Particles(atmosphere.time);
  #rain = new Rain(atmosphere.time);

  /** @param {Game} game */
  constructor(game) {
    super();
    this.game = game;
    this.chase = new Chase(game);
    this.ground = new Ground(game.level);
    this.tufts = new Tufts(game.level);
    this.walker = new WalkerFigure(game.walker);
    this.car = new CarFigure(game.car);
    this.crowd = new CrowdFigures(game.crowd);
    this.add(this.ground, this.tufts, this.walker, this.car, this.crowd);
    this.add(this.ownMarks, this.crowdMarks, this.particles, this.#rain);
  }

  /** @param {number} seconds */
  advance(seconds) {
    atmosphere.time.value += seconds;
    this.chase.follow(seconds);
  }

  /** @type {Ground["refresh"]} */
  refresh(patches) {
    this.ground.refresh(patches);
    this.tufts.invalidate();
  }

  /** @param {Stage} stage */
  draw(stage) {
    const { level, player, driving } = this.game;
    const rain = level.rains ? level.weatherAmount : 0;
    atmosphere.weather.value = level.weatherAmount;
    this.#rain.setAmount(rain);
    this.walker.visible = !driving;
    this.car.visible = driving;
    this.walker.update();
    this.car.update();
    this.crowd.update();
    this.tufts.update(player.position);
    this.chase.aim(stage.camera);
    stage.draw(player.position, rain);
  }

  /** Gives back what it holds on the graphics card. */
  dispose() {
    this.removeFromParent();
    this.ground.palette.dispose();
    this.traverse((object) => {
      const { geometry, material } = /** @type {Partial<Mesh<BufferGeometry, MeshLambertMaterial>>} */ (object);
      geometry?.dispose();
      material?.map?.dispose();
      material?.dispose();
      if (object instanceof InstancedMesh) object.dispose();
    });
  }
}

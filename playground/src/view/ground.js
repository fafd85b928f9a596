// Draws a whole level from its pack.

import { BufferAttribute, BufferGeometry, Float32BufferAttribute, Group, Mesh, Sphere } from "three";

import { ATLAS_WIDTH, atlasOf } from "./atlas.js";
import { sheetsOf } from "./sheets.js";
import { SurfaceMaterial, paletteTexture } from "./surface-material.js";
import { TerrainView } from "./terrain.js";

/** @import { DataTexture, Vector3 } from "three" */
/** @import { Level } from "../level/level.js" */
/** @import { Sheet } from "./sheets.js" */

const LAID_OVER = { polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -2 };
const SETTINGS = {
  solid: {},
  overlay: LAID_OVER,
  medium: { ...LAID_OVER, transparent: true, opacity: 0.82, depthWrite: false },
};

class SheetView extends Mesh {
  /**
   * @param {Level} level
   * @param {Sheet} sheet
   * @param {DataTexture} palette
   */
  constructor(level, sheet, palette) {
    super(new BufferGeometry().setAttribute("position", new Float32BufferAttribute(sheet.corners, 3)));
    this.geometry.computeVertexNormals();
    this.level = level;
    this.sheet = sheet;
    this.palette = palette;
    this.castShadow = sheet.role === "solid";
    this.receiveShadow = true;
    this.#color();
  }

  /** @param {Sphere[]} spheres */
  refresh(spheres) {
    if (!spheres.some((sphere) => sphere.intersectsBox(this.sheet.bounds))) return;
    this.geometry.dispose();
    /** @type {SurfaceMaterial} */ (this.material).dispose();
    this.#color();
  }

  #color() {
    const { answers, texels } = atlasOf(this.level, this.sheet);
    this.geometry.setAttribute("texel", new BufferAttribute(texels, 2));
    this.material = Object.assign(
      new SurfaceMaterial(this.palette, answers, ATLAS_WIDTH, 0),
      SETTINGS[this.sheet.role],
    );
  }
}

export class Ground extends Group {
  /** @param {Level} level */
  constructor(level) {
    super();
    this.palette = paletteTexture(level.looks);
    const terrains = level.colliders.filter(({ kind }) => kind === "terrain");
    this.views = [
      ...terrains.map((terrain) => new TerrainView(level, terrain, this.palette, terrains.length)),
      ...sheetsOf(level).map((sheet) => new SheetView(level, sheet, this.palette)),
    ];
    for (const view of this.views) this.add(view);
  }

  /**
   * Colours again what has been painted or wiped.
   * @param {{ center: Vector3, radius: number }[]} patches
   */
  refresh(patches) {
    const spheres = patches.map(({ center, radius }) => new Sphere(center, 1.01 * radius));
    for (const view of this.views) view.refresh(spheres);
  }
}

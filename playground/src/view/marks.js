// Footprints, tyre tracks and skid marks: quads that lie on the ground, of which the newest replaces the oldest.

import {
  BufferAttribute,
  BufferGeometry,
  CanvasTexture,
  Color,
  DoubleSide,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from "three";

/** @typedef {"print" | "tread" | "skid"} Shape */

/** @type {Shape[]} In their order in the texture. */
const SHAPES = ["print", "tread", "skid"];
const TILE = 64;
/** How far marks float over the ground, in metres. */
const LIFT = 0.02;
const DARK = new Color(0x17110b);
const FROST = new Color(0xffffff);

const side = new Vector3();
const corner = new Vector3();

export class Marks extends Mesh {
  #made = 0;

  /** @param {number} capacity */
  constructor(capacity) {
    const geometry = new BufferGeometry();
    for (const [name, size] of Object.entries({ position: 3, normal: 3, uv: 2, color: 4 })) {
      geometry.setAttribute(name, new BufferAttribute(new Float32Array(4 * capacity * size), size));
    }
    geometry.setIndex(
      Array.from({ length: 6 * capacity }, (_, i) => 4 * Math.floor(i / 6) + [0, 2, 1, 1, 2, 3][i % 6]),
    );
    geometry.setDrawRange(0, 0);
    const offset = { polygonOffset: true, polygonOffsetFactor: -2, polygonOffsetUnits: -4 };
    const blending = { transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true };
    super(geometry, new MeshLambertMaterial({ map: shapeTexture(), vertexColors: true, ...offset, ...blending }));
    this.capacity = capacity;
    this.frustumCulled = false;
    this.receiveShadow = true;
  }

  /**
   * @param {{ shape: Shape, asset: string, opacity: number, width: number }} mark A negative width mirrors it.
   * @param {Vector3} from
   * @param {Vector3} to
   * @param {Vector3} normal
   */
  lay({ shape, asset, opacity, width }, from, to, normal) {
    const { attributes } = this.geometry;
    const color = /frost|scratch/.test(asset) ? FROST : DARK;
    side
      .subVectors(to, from)
      .cross(normal)
      .setLength(Math.abs(width) / 2);
    for (let i = 0; i < 4; i++) {
      const vertex = 4 * (this.#made % this.capacity) + i;
      const right = i % 2 === 0 ? -1 : 1;
      corner
        .copy(i < 2 ? from : to)
        .addScaledVector(side, -right)
        .addScaledVector(normal, LIFT);
      attributes.position.setXYZ(vertex, corner.x, corner.y, corner.z);
      attributes.normal.setXYZ(vertex, normal.x, normal.y, normal.z);
      attributes.uv.setXY(
        vertex,
        (SHAPES.indexOf(shape) + 0.5 + 0.5 * right * Math.sign(width)) / SHAPES.length,
        i >> 1,
      );
      attributes.color.setXYZW(vertex, color.r, color.g, color.b, opacity);
    }
    this.#made++;
    this.geometry.setDrawRange(0, 6 * Math.min(this.#made, this.capacity));
    for (const attribute of Object.values(attributes)) attribute.needsUpdate = true;
  }
}

function shapeTexture() {
  const canvas = Object.assign(document.createElement("canvas"), { width: SHAPES.length * TILE, height: TILE });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  // A sole and a heel.
  pen.ellipse(34, 21, 23, 19, 0.2, 0, 2 * Math.PI);
  pen.ellipse(30, 53, 17, 9, 0, 0, 2 * Math.PI);
  pen.fill();
  // A tread's staggered blocks, on the rut that they press.
  pen.fillRect(TILE + 6, 4, 23, 24);
  pen.fillRect(TILE + 35, 36, 23, 24);
  pen.globalAlpha = 0.5;
  pen.fillRect(TILE + 4, 0, TILE - 8, TILE);
  // A skid's streaks.
  pen.globalAlpha = 0.75;
  pen.fillRect(2 * TILE + 4, 0, TILE - 8, TILE);
  for (const x of [8, 26, 44]) pen.fillRect(2 * TILE + x, 0, 12, TILE);
  return Object.assign(new CanvasTexture(canvas), { anisotropy: 4 });
}

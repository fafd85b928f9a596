// Builds small models out of coloured solids.

import { BoxGeometry, Color, Float32BufferAttribute, Mesh, MeshLambertMaterial } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** @import { BufferGeometry } from "three" */

export const paintwork = () => new MeshLambertMaterial({ vertexColors: true, flatShading: true });

/**
 * Colours a solid, and moves its middle.
 * @type {(solid: BufferGeometry, color: number, at: number[]) => BufferGeometry}
 */
export function part(solid, color, [x, y, z]) {
  const geometry = (solid.index ? solid.toNonIndexed() : solid).translate(x, y, z);
  const rgb = new Color(color).toArray();
  const colors = Array.from({ length: geometry.getAttribute("position").count }, () => rgb).flat();
  return geometry.setAttribute("color", new Float32BufferAttribute(colors, 3));
}

/** @type {(size: number[], color: number, at: number[]) => BufferGeometry} */
export const box = (size, color, at) => part(new BoxGeometry(...size), color, at);

/** @param {BufferGeometry[]} parts */
export const merge = (...parts) => mergeGeometries(parts);

/** @param {BufferGeometry[]} parts */
export const model = (...parts) =>
  Object.assign(new Mesh(merge(...parts), paintwork()), { castShadow: true, receiveShadow: true });

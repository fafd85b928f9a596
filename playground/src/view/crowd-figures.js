// The crowd, as instanced models. Each walker's shirt is the colour of the surface that it last stepped on.

import { Color, CylinderGeometry, Group, InstancedBufferAttribute, InstancedMesh, Matrix4 } from "three";

import { MOST_WALKERS } from "../game/crowd.js";
import { box, merge, paintwork, part } from "./shapes.js";

/** @import { Crowd } from "../game/crowd.js" */

const HIP = 0.75;
/** Shears the legs apart, each by its distance under the hip. */
const STRIDING = `transformed.z += swing * sign(position.x) * max(0.0, ${HIP} - position.y);`;

const matrix = new Matrix4();

export class CrowdFigures extends Group {
  #swings = new InstancedBufferAttribute(new Float32Array(MOST_WALKERS), 1);

  /** @param {Crowd} crowd */
  constructor(crowd) {
    super();
    this.crowd = crowd;
    // Lighter and stronger than the ground, so that they stand out from it.
    this.colors = crowd.level.looks.map(({ color }) => color.clone().offsetHSL(0, 0.08, 0.14));

    // There may be 10,000, so each has 44 triangles.
    const shirt = new CylinderGeometry(0.29, 0.25, 0.62, 4).rotateY(Math.PI / 4).scale(1, 1, 0.6);
    const legs = [0.1, -0.1].map((x) =>
      part(new CylinderGeometry(0.095, 0.07, HIP, 4, 1, true), 0x39465c, [x, HIP / 2, 0]),
    );
    const head = box([0.22, 0.25, 0.22], 0xe0a67e, [0, 1.53, 0]);
    const striding = paintwork();
    striding.onBeforeCompile = (shader) => {
      shader.vertexShader = `attribute float swing;\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        `$&\n${STRIDING}`,
      );
    };
    this.shirts = new InstancedMesh(part(shirt, 0xffffff, [0, HIP + 0.31, 0]), paintwork(), MOST_WALKERS);
    this.bodies = new InstancedMesh(merge(head, ...legs).setAttribute("swing", this.#swings), striding, MOST_WALKERS);
    this.bodies.instanceMatrix = this.shirts.instanceMatrix;
    this.shirts.setColorAt(0, new Color());
    for (const mesh of [this.shirts, this.bodies])
      this.add(Object.assign(mesh, { frustumCulled: false, castShadow: true }));
  }

  update() {
    const { members } = this.crowd;
    this.visible = members.length > 0;
    this.shirts.count = members.length;
    this.bodies.count = members.length;
    members.forEach(({ position, heading, sinceStep, foot, surface }, i) => {
      this.shirts.setMatrixAt(i, matrix.makeRotationY(heading).setPosition(position));
      this.shirts.setColorAt(i, this.colors[surface]);
      this.#swings.setX(i, (foot === 0 ? 0.45 : -0.45) * Math.cos(Math.PI * sinceStep));
    });
    for (const attribute of [this.shirts.instanceMatrix, this.shirts.instanceColor, this.#swings]) {
      if (attribute) attribute.needsUpdate = true;
    }
  }
}

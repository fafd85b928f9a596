// Streaks of rain, in a box that wraps round the camera.

import { BufferGeometry, Float32BufferAttribute, LineSegments, ShaderMaterial } from "three";

import { hash } from "../random.js";

const DROPS = 5000;

// `position` is a drop's place in the box, from 0 to 1, and `tail` says which end of its streak this is.
const VERTEX = /* glsl */ `
  attribute float tail;
  uniform float time;
  const vec3 BOX = vec3(36.0, 22.0, 36.0);
  const vec3 FALL = vec3(1.5, -15.0, 0.7);
  void main() {
    vec3 place = cameraPosition + mod(position * BOX + FALL * time - cameraPosition, BOX) - BOX / 2.0;
    gl_Position = projectionMatrix * viewMatrix * vec4(place - 0.035 * FALL * tail, 1.0);
  }
`;

const FRAGMENT = "void main() { gl_FragColor = vec4(0.85, 0.9, 0.96, 0.38); }";

export class Rain extends LineSegments {
  /** @param {{ value: number }} time In seconds. */
  constructor(time) {
    const positions = Array.from({ length: 6 * DROPS }, (_, i) => hash(Math.floor(i / 6), i % 3));
    const geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(positions, 3))
      .setAttribute(
        "tail",
        new Float32BufferAttribute(
          Array.from({ length: 2 * DROPS }, (_, i) => i % 2),
          1,
        ),
      );
    const shaders = { vertexShader: VERTEX, fragmentShader: FRAGMENT };
    super(geometry, new ShaderMaterial({ uniforms: { time }, ...shaders, transparent: true, depthWrite: false }));
    this.frustumCulled = false;
    this.renderOrder = 2;
  }

  /** @param {number} amount From 0 to 1. */
  setAmount(amount) {
    this.visible = amount > 0;
    this.geometry.setDrawRange(0, 2 * Math.round(amount * DROPS));
  }
}

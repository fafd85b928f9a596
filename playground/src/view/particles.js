// Dust, spray and smoke.

import { BufferAttribute, BufferGeometry, Color, Points, ShaderMaterial } from "three";

/** @import { Vector3 } from "three" */

const CAPACITY = 3000;

/** Sizes are in metres, and the rest in metres and seconds. The first whose words are in the asset's name is used. */
const KINDS = [
  { words: /drop|spray|splash/, color: new Color(0xe8f6ff), size: 0.1, growth: 0.1, speed: 3.2, gravity: 9, life: 0.7, opacity: 0.85 },
  { words: /smoke/, color: new Color(0xeeeeee), size: 0.4, growth: 1.3, speed: 0.7, gravity: -0.4, life: 1.3, opacity: 0.2 },
  { words: /powder|snow/, color: new Color(0xffffff), size: 0.1, growth: 0.35, speed: 1.3, gravity: 2, life: 0.7, opacity: 0.6 },
  { words: /mud/, color: new Color(0x4a3522), size: 0.09, growth: 0, speed: 2.8, gravity: 9, life: 0.6, opacity: 1 },
  { words: /chaff|lea[fv]/, color: new Color(0xf0dc8c), size: 0.05, growth: 0, speed: 2.2, gravity: 2, life: 0.9, opacity: 1 },
  { words: /(?:)/, color: new Color(0xd8c6a0), size: 0.16, growth: 0.7, speed: 0.6, gravity: 0.2, life: 0.9, opacity: 0.2 },
];

// Each particle's whole flight follows from how it was born, so none is touched again.
const VERTEX = /* glsl */ `
  attribute vec4 motion, tint, span;
  uniform float time, height;
  varying vec4 vTint;
  void main() {
    float age = time - span.x;
    vec3 place = position + motion.xyz * age - vec3(0.0, 0.5 * motion.w * age * age, 0.0);
    gl_Position = age < span.y ? projectionMatrix * viewMatrix * vec4(place, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = (span.z + span.w * age) * 0.5 * height * projectionMatrix[1][1] / gl_Position.w;
    vTint = vec4(tint.rgb, tint.a * (1.0 - age / span.y));
  }
`;

const FRAGMENT = /* glsl */ `
  varying vec4 vTint;
  void main() {
    gl_FragColor = vec4(vTint.rgb, vTint.a * (1.0 - smoothstep(0.2, 0.5, distance(gl_PointCoord, vec2(0.5)))));
    #include <colorspace_fragment>
  }
`;

export class Particles extends Points {
  #made = 0;

  /** @param {{ value: number }} time In seconds. */
  constructor(time) {
    const geometry = new BufferGeometry();
    for (const [name, size] of Object.entries({ position: 3, motion: 4, tint: 4, span: 4 })) {
      geometry.setAttribute(name, new BufferAttribute(new Float32Array(CAPACITY * size), size));
    }
    const uniforms = { time, height: { value: 1 } };
    super(geometry, new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT, transparent: true, depthWrite: false }));
    this.time = time;
    this.frustumCulled = false;
    this.renderOrder = 1;
    /** @type {Points["onBeforeRender"]} */
    this.onBeforeRender = (renderer) => {
      uniforms.height.value = renderer.domElement.height;
    };
  }

  /**
   * @param {string} asset
   * @param {number} count Its fraction is the chance of one more.
   * @param {Vector3} at
   */
  emit(asset, count, at) {
    const kind = KINDS.find(({ words }) => words.test(asset)) ?? KINDS[0];
    const { attributes } = this.geometry;
    const spread = () => Math.random() - 0.5;
    for (let left = count - Math.random(); left > 0; left--) {
      const i = this.#made++ % CAPACITY;
      attributes.position.setXYZ(i, at.x + 0.25 * spread(), at.y + 0.08, at.z + 0.25 * spread());
      attributes.motion.setXYZW(i, kind.speed * spread(), kind.speed * (0.8 + 0.7 * spread()), kind.speed * spread(), kind.gravity);
      attributes.tint.setXYZW(i, kind.color.r, kind.color.g, kind.color.b, kind.opacity);
      attributes.span.setXYZW(i, this.time.value, kind.life, kind.size, kind.growth);
      for (const attribute of Object.values(attributes)) attribute.needsUpdate = true;
    }
  }
}

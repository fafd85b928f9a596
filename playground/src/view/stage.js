// The renderer, the sky and the light.

import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MathUtils,
  Mesh,
  PerspectiveCamera,
  Scene,
  ShaderMaterial,
  SphereGeometry,
  WebGLRenderer,
} from "three";

import { atmosphere } from "./surface-material.js";

/** @import { Vector3 } from "three" */

const CLEAR = { horizon: new Color(0xd3e5ec), zenith: new Color(0x4a90d9), sun: 2.5, ambient: 1.45, sight: 620 };
const RAINY = { horizon: new Color(0x9aa7af), zenith: new Color(0x56636f), sun: 0.45, ambient: 1.7, sight: 210 };
/** How far from the player shadows are drawn, in metres. */
const SHADOW_REACH = 60;
const SHADOW_TEXELS = 2048;
const SLOW_PICTURE = 1 / 40;

const SKY_VERTEX = /* glsl */ `
  varying vec3 vDirection;
  void main() {
    vDirection = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }
`;

const SKY_FRAGMENT = /* glsl */ `
  uniform vec3 skyColor, zenith;
  uniform sampler2D patterns;
  uniform float time, weather;
  varying vec3 vDirection;
  void main() {
    vec3 direction = normalize(vDirection);
    float height = max(direction.y, 0.0);
    vec3 color = mix(skyColor, zenith, 1.0 - exp(-5.0 * height));
    float cloud = texture(patterns, 0.13 * direction.xz / (height + 0.16) + 0.001 * time).r;
    float cover = smoothstep(0.54 - 0.25 * weather, 0.7, cloud) * smoothstep(0.0, 0.12, height);
    color = mix(color, mix(vec3(1.0), skyColor, weather), 0.85 * cover);
    // Two ranges of far hills, so that the world does not seem to end with the level.
    for (float range = 1.0; range < 2.5; range++) {
      float ridge = 0.2 * textureLod(patterns, 0.13 * range * normalize(direction.xz) + 0.37 * range, 0.0).r - 0.03 * range;
      float haze = 0.2 * range * smoothstep(-0.1, 0.04, direction.y) * (1.0 - weather);
      color = mix(mix(skyColor, vec3(0.13, 0.27, 0.36), haze), color, smoothstep(0.0, 0.002, direction.y - ridge));
    }
    gl_FragColor = vec4(color, 1.0);
    #include <colorspace_fragment>
  }
`;

export class Stage {
  scene = new Scene();
  camera = new PerspectiveCamera(55, 1, 0.25, CLEAR.sight);
  #fog = new Fog(0, 40, CLEAR.sight);
  #sun = new DirectionalLight(0xfff3de);
  #ambient = new HemisphereLight(0xd6e6ff, 0x9c9478);
  #zenith = new Color();
  #mostPixelRatio = 2;
  #slowPictures = 0;
  #renderer;

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.08;
    shadow.bias = -0.0003;
    shadow.radius = 1.5;
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
    });
    shadow.camera.far = 4 * SHADOW_REACH;

    const uniforms = { ...atmosphere, zenith: { value: this.#zenith } };
    const material = new ShaderMaterial({
      uniforms,
      vertexShader: SKY_VERTEX,
      fragmentShader: SKY_FRAGMENT,
      side: BackSide,
    });
    const sky = new Mesh(new SphereGeometry(1), material);
    sky.frustumCulled = false;
    // Drawn after the level, it is only shaded where it shows.
    sky.renderOrder = 1;

    // Indoors the sun is shut out, and without this all walls would be one shade.
    const fill = new DirectionalLight(0xffffff, 0.55);
    fill.position.set(0.6, 0.5, 1);
    this.camera.add(fill, fill.target);

    this.scene.fog = this.#fog;
    this.scene.add(sky, this.camera, this.#sun, this.#sun.target, this.#ambient);
    this.#fit();
    addEventListener("resize", () => this.#fit());
  }

  /**
   * @param {Vector3} focus Where shadows are needed.
   * @param {number} overcast From 0 to 1.
   */
  draw(focus, overcast) {
    atmosphere.skyColor.value.lerpColors(CLEAR.horizon, RAINY.horizon, overcast);
    this.#zenith.lerpColors(CLEAR.zenith, RAINY.zenith, overcast);
    this.#fog.color.copy(atmosphere.skyColor.value);
    this.#fog.far = MathUtils.lerp(CLEAR.sight, RAINY.sight, overcast);
    this.#sun.intensity = MathUtils.lerp(CLEAR.sun, RAINY.sun, overcast);
    this.#ambient.intensity = MathUtils.lerp(CLEAR.ambient, RAINY.ambient, overcast);
    this.#aimSun(focus);
    this.#renderer.render(this.scene, this.camera);
  }

  /**
   * Gives up a dense screen's extra pixels, step by step, if the device cannot draw them in time.
   * @param {number} seconds How long the last picture took.
   */
  pace(seconds) {
    this.#slowPictures = seconds > SLOW_PICTURE ? this.#slowPictures + 1 : 0;
    if (this.#slowPictures < 20 || this.#mostPixelRatio === 1) return;
    this.#slowPictures = 0;
    this.#mostPixelRatio -= 0.5;
    this.#fit();
  }

  /**
   * Moves the shadow map by whole texels, so that the shadows' edges do not crawl.
   * @param {Vector3} focus
   */
  #aimSun(focus) {
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const turn = this.#sun.shadow.camera.quaternion;
    const target = this.#sun.target.position.copy(focus).applyQuaternion(turn.clone().invert());
    target.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(turn);
    this.#sun.position.copy(target).addScaledVector(atmosphere.sunDirection.value, 2 * SHADOW_REACH);
  }

  #fit() {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, this.#mostPixelRatio));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.camera.aspect = innerWidth / innerHeight;
    this.camera.fov = this.camera.aspect < 1 ? 72 : 55;
    this.camera.updateProjectionMatrix();
  }
}

// The material that colours the level by surface.
//
// Each mesh has a map of underfoot's answers, and its `texel` attribute says where on that each vertex is. A palette
// turns an answer into a look. The map holds the answers both without and with the weather, so rain needs no new map.

import {
  Color,
  DataTexture,
  DoubleSide,
  FloatType,
  MeshLambertMaterial,
  RGBAFormat,
  RedIntegerFormat,
  UnsignedIntType,
  Vector3,
} from "three";

import { patternTexture } from "./patterns.js";

/** @import { Look } from "../level/looks.js" */

/** What all of these materials read, and the stage keeps up to date. */
export const atmosphere = {
  time: { value: 0 },
  weather: { value: 0 },
  skyColor: { value: new Color() },
  sunDirection: { value: new Vector3(-0.55, 0.62, 0.56).normalize() },
  patterns: { value: patternTexture() },
};

const VARYINGS = "varying vec2 vTexel; varying vec3 vPlace;";

const DECLARATIONS = /* glsl */ `
  uniform highp usampler2D answers;
  uniform sampler2D palette, patterns;
  uniform float time, weather, raggedness;
  uniform vec3 skyColor, sunDirection;

  vec4 lookUp(uint answer, int part) {
    vec4 dry = texelFetch(palette, ivec2(part, answer & 0xffffu), 0);
    return mix(dry, texelFetch(palette, ivec2(part, answer >> 16), 0), weather);
  }

  uint answerAt(ivec2 texel) {
    return texelFetch(answers, clamp(texel, ivec2(0), textureSize(answers, 0) - 1), 0).r;
  }
`;

const COLOR = /* glsl */ `
  vec3 facing = normalize(cross(dFdx(vPlace), dFdy(vPlace)));
  vec2 plane = abs(facing.y) > 0.5 ? vPlace.xz : abs(facing.x) > abs(facing.z) ? vPlace.zy : vPlace.xy;
  vec4 grain = texture(patterns, plane / 4.0) - 0.5;

  // The four nearest answers vote by their bilinear weights, which turns the map's staircases into smooth borders.
  vec2 texel = vTexel + raggedness * grain.rg;
  ivec2 corner = ivec2(floor(texel));
  vec2 share = fract(texel);
  uvec4 near = uvec4(
    answerAt(corner), answerAt(corner + ivec2(1, 0)), answerAt(corner + ivec2(0, 1)), answerAt(corner + 1));
  vec4 weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(1.0 - share.yy, share.yy);
  uint winner = near.x, second = near.x;
  float most = 0.0, next = 0.0;
  for (int i = 0; i < 4; i++) {
    float votes = dot(weights, vec4(equal(near, uvec4(near[i]))));
    if (votes > most) {
      second = winner; next = most; winner = near[i]; most = votes;
    } else if (votes > next && near[i] != winner) {
      second = near[i]; next = votes;
    }
  }
  float border = next > 0.0 ? 0.5 - 0.5 * smoothstep(0.0, length(fwidth(vTexel)) + 0.02, most - next) : 0.0;

  grain.r = 0.5 * grain.r + texture(patterns, plane / 61.0).r - 0.5;
  diffuseColor.rgb = mix(lookUp(winner, 0).rgb, lookUp(second, 0).rgb, border);
  diffuseColor.rgb *= 1.0 + 1.6 * dot(grain, lookUp(winner, 1));
`;

const REFLECTION = /* glsl */ `
  vec2 shine = lookUp(winner, 2).xy;
  vec2 waves = texture(patterns, plane / 9.0 + time * vec2(0.012, -0.03)).rr
    - vec2(texture(patterns, plane / 7.0 - time * 0.02).r, 0.5);
  vec3 mirror = normalize(facing + 0.5 * shine.y * vec3(waves.x, 0.0, waves.y));
  vec3 toEye = normalize(cameraPosition - vPlace);
  float fresnel = pow(1.0 - clamp(dot(mirror, toEye), 0.0, 1.0), 4.0);
  float glint = pow(max(dot(reflect(-toEye, mirror), sunDirection), 0.0), 120.0) * (1.0 - weather);
  float crests = shine.y * smoothstep(0.17, 0.21, waves.x);
  outgoingLight = mix(outgoingLight, skyColor, shine.x * (0.04 + 0.6 * fresnel + 0.16 * crests)) + shine.x * glint;
`;

/**
 * A row for each surface: its colour, its pattern and its shine.
 * @param {Look[]} looks
 */
export function paletteTexture(looks) {
  const rows = looks.flatMap((look) => [...look.color.toArray(), 1, ...look.pattern, look.gloss, look.ripple, 0, 0]);
  const texture = new DataTexture(new Float32Array(rows), 3, looks.length, RGBAFormat, FloatType);
  texture.needsUpdate = true;
  return texture;
}

export class SurfaceMaterial extends MeshLambertMaterial {
  /**
   * @param {DataTexture} palette
   * @param {Uint32Array} answers Row by row, as `survey` gives them.
   * @param {number} width
   * @param {number} raggedness How many texels a border wanders by, which suits the ground and not a building.
   */
  constructor(palette, answers, width, raggedness) {
    super({ side: DoubleSide });
    const map = new DataTexture(answers, width, answers.length / width, RedIntegerFormat, UnsignedIntType);
    map.needsUpdate = true;
    this.answers = map;
    this.addEventListener("dispose", () => map.dispose());

    /** @type {MeshLambertMaterial["onBeforeCompile"]} */
    this.onBeforeCompile = (shader) => {
      const own = { answers: { value: map }, palette: { value: palette }, raggedness: { value: raggedness } };
      Object.assign(shader.uniforms, atmosphere, own);
      shader.vertexShader = `attribute vec2 texel; ${VARYINGS}\n${shader.vertexShader}`.replace(
        "#include <begin_vertex>",
        "$&\nvTexel = texel; vPlace = position;",
      );
      shader.fragmentShader = `${VARYINGS}${DECLARATIONS}${shader.fragmentShader}`
        .replace("#include <color_fragment>", COLOR)
        .replace("#include <opaque_fragment>", `${REFLECTION}$&`);
    };
  }
}

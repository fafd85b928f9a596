// Levels for the tests, baked by the command. UNDERFOOT names it, if it is not the checkout's debug build.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../../..");
export const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");
const command = process.env.UNDERFOOT ?? join(target, "debug/underfoot");

export const scratch = mkdtempSync(join(tmpdir(), "underfoot-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function underfoot(parameters, input = "") {
  return execFileSync(command, parameters, { input, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" });
}

let baked = 0;

export function bakeFile(configuration) {
  const pack = join(scratch, `${baked++}.ufp`);
  underfoot(["bake", configuration, "-o", pack]);
  return pack;
}

/** Bakes a configuration whose files are in `scratch`, and gives the pack's path. */
export function bake(toml) {
  const configuration = join(scratch, `${baked++}.toml`);
  writeFileSync(configuration, toml);
  return bakeFile(configuration);
}

let valleyPack;

export function valley() {
  return (valleyPack ??= bakeFile(join(root, "fixtures/valley/surfaces.toml")));
}

/** The rows of a table with no quoted cells, as objects. */
export function parseCsv(text) {
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

/** Numbers from 0 to 1, the same for each seed. */
export function randomNumbers(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/**
 * Writes `strips.glb`: one node, `Road way.001`, of two primitives. It is asphalt from x = 0 to 10 and ice from 10 to 20, from
 * z = −50 to 50. Two nodes named `Post` share a mesh of wood, a square metre, at x = 30 and x = 40.
 */
export function writeStrips() {
  const quad = (west, east, reach) => [
    west,
    0,
    -reach,
    west,
    0,
    reach,
    east,
    0,
    reach,
    west,
    0,
    -reach,
    east,
    0,
    reach,
    east,
    0,
    -reach,
  ];
  const quads = [quad(0, 10, 50), quad(10, 20, 50), quad(-0.5, 0.5, 0.5)];
  const binary = Buffer.concat(
    [new Float32Array(quads.flat()), Uint32Array.of(0, 1, 2, 3, 4, 5)].map(({ buffer }) => Buffer.from(buffer)),
  );
  const primitive = (index) => ({ attributes: { POSITION: index }, indices: 3, material: index });
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0, 1, 2] }],
    nodes: [
      { name: "Road way.001", mesh: 0 },
      { name: "Post", mesh: 1, translation: [30, 1, 0] },
      { name: "Post", mesh: 1, translation: [40, 1, 0] },
    ],
    meshes: [{ primitives: [primitive(0), primitive(1)] }, { primitives: [primitive(2)] }],
    materials: [{ name: "Asphalt" }, { name: "Ice" }, { name: "Wood" }],
    accessors: quads
      .map((corners, index) => ({
        bufferView: 0,
        byteOffset: index * 72,
        componentType: 5126,
        count: 6,
        type: "VEC3",
        min: corners.slice(0, 3),
        max: corners.slice(6, 9),
      }))
      .concat({ bufferView: 1, componentType: 5125, count: 6, type: "SCALAR" }),
    bufferViews: [
      { buffer: 0, byteLength: 216, byteStride: 12 },
      { buffer: 0, byteOffset: 216, byteLength: 24 },
    ],
    buffers: [{ byteLength: binary.length }],
  });
  const text = Buffer.from(json.padEnd(Math.ceil(json.length / 4) * 4));
  const words = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const chunks = [words(text.length), Buffer.from("JSON"), text, words(binary.length), Buffer.from("BIN\0"), binary];
  const glb = Buffer.concat([Buffer.from("glTF"), words(2, 28 + text.length + binary.length), ...chunks]);
  writeFileSync(join(scratch, "strips.glb"), glb);
  return glb;
}

/** `strips.glb`, with more lines for its `[[scene]]`. Triangle numbers are trusted, so that a wrong one shows. */
export function bakeStrips(sceneLines = "") {
  writeStrips();
  return bake(`
fallback.surface = "dirt"
world.trust_triangles = true
impact.step = {}
surface.dirt = { friction = 0.5 }
surface.asphalt = { friction = 0.9, materials = ["asphalt"] }
surface.ice = { friction = 0.1, materials = ["ice"] }
surface.wood = { friction = 0.6, materials = ["wood"] }

[[scene]]
file = "strips.glb"
${sceneLines}
`);
}

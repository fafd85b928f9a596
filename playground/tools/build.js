// Builds the page into target/playground. It needs the JavaScript package and the command to have been built.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";

import { build } from "esbuild";

import { PROJECT, SITE, UNDERFOOT } from "./site.js";

const COPIED = [
  "playground/index.html",
  "playground/page.css",
  "fixtures/valley/pines.csv",
  "bindings/js/dist/underfoot.wasm",
];

rmSync(SITE, { recursive: true, force: true });
mkdirSync(SITE, { recursive: true });
for (const file of COPIED) copyFileSync(join(PROJECT, file), join(SITE, basename(file)));
copyFileSync(join(PROJECT, "playground/node_modules/three/LICENSE"), join(SITE, "three-LICENSE.txt"));

const bake = ["bake", join(PROJECT, "playground/valley.toml"), "-o", join(SITE, "valley.ufp")];
execFileSync(UNDERFOOT, bake, { stdio: "inherit" });

await build({
  entryPoints: [join(PROJECT, "playground/src/main.js")],
  outdir: SITE,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});

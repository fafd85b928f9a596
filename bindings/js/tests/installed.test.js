// The package as a user gets it: packed, and installed outside the checkout.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { root, scratch, valley } from "./levels.js";

/**
 * A little over its present size, so that growth is noticed.
 * The target is 300,000, and docs/performance.md says why it is missed.
 */
const MAX_GZIPPED_BYTES = 790_000;

const source = join(root, "bindings/js");
const run = (program, ...parameters) => execFileSync(program, parameters, { cwd: scratch, encoding: "utf8" });

writeFileSync(join(scratch, "package.json"), '{ "type": "module" }');
const tarball = run("npm", "pack", "--silent", "--ignore-scripts", source).trim();
run("npm", "install", "--offline", "--no-audit", "--no-fund", tarball);
copyFileSync(valley(), join(scratch, "valley.ufp"));

const manual = readFileSync(join(root, "docs/web.md"), "utf8");
const examples = [...manual.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code).join("\n");

test("the manual's examples print what their comments say", () => {
  writeFileSync(join(scratch, "examples.js"), examples);
  const expected = [...examples.matchAll(/console\.log\(.*\/\/ (.*)/g)].map(([, line]) => line);
  assert.ok(expected.length >= 3);
  assert.deepEqual(run(process.execPath, "examples.js").trim().split("\n"), expected);
});

test("its types take those examples, and refuse the mistakes in types.ts", () => {
  writeFileSync(join(scratch, "examples.ts"), examples);
  copyFileSync(join(source, "tests/types.ts"), join(scratch, "types.ts"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  run(process.execPath, join(source, "node_modules/typescript/bin/tsc"), ...options, "examples.ts", "types.ts");
});

test("the module and its scripts are within their size", (context) => {
  const dist = join(scratch, "node_modules/underfoot/dist");
  const files = readdirSync(dist, { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  const size = gzipSync(Buffer.concat(files.map((name) => readFileSync(join(dist, name)))), { level: 9 }).length;
  context.diagnostic(`${size} bytes gzipped`);
  assert.ok(files.includes("underfoot.wasm") && size < MAX_GZIPPED_BYTES);
});

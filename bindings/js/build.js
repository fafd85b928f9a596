// Builds the package into dist/: the WebAssembly module with cargo, and the scripts and their types with tsc.
//
// It needs Rust's wasm32 target. Where that is missing and micromamba is not, it installs a second Rust under target/.

import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.94.0";

const here = import.meta.dirname;
const root = resolve(here, "../..");
const targetFolder = resolve(process.env.CARGO_TARGET_DIR ?? join(root, "target"));

/**
 * @param {string} program
 * @param {string[]} parameters
 * @param {Record<string, string>} environment
 */
function run(program, parameters, environment = {}) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = program === "npm" && process.platform === "win32";
  const result = spawnSync(program, parameters, {
    cwd: here,
    stdio: "inherit",
    shell,
    env: { ...process.env, ...environment },
  });
  if (result.status !== 0) {
    console.error(`${program} failed${result.error ? `: ${result.error.message}` : ""}`);
    process.exit(1);
  }
}

/** @param {string} rustc */
function hasTarget(rustc) {
  const { stdout } = spawnSync(rustc, ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return Boolean(stdout) && existsSync(stdout.trim());
}

/** @returns {string} A compiler that has the target. */
function findRustc() {
  const prefix = join(targetFolder, "wasm-rust");
  const own = process.env.RUSTC ?? "rustc";
  const installed = join(prefix, "bin", "rustc");
  const found = [own, installed].find(hasTarget);
  if (found) return found;

  if (spawnSync("micromamba", ["--version"]).error) {
    console.error(`Rust cannot build WebAssembly yet. Run \`rustup target add ${TARGET}\`.`);
    process.exit(1);
  }
  const host = execFileSync(own, ["--print", "host-tuple"], { encoding: "utf8" }).trim();
  const packages = ["rust", `rust-std-${host}`, `rust-std-${TARGET}`].map((name) => `${name}=${CONDA_RUST}`);
  run("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--no-deps",
    "--prefix",
    prefix,
    "--channel",
    "conda-forge",
    ...packages,
  ]);
  return installed;
}

/** @returns {string} The module's path. */
function buildModule() {
  // A folder of its own, since this compiler and its flags may not be those of other builds.
  const folder = join(targetFolder, "wasm");
  // Relaxed SIMD stays off, since its results differ by processor. No message names the builder's home folder.
  const flags = ["-Ctarget-feature=+simd128", `--remap-path-prefix=${homedir()}=~`];
  // The linker would otherwise pad each address to five bytes.
  flags.push("-Clink-arg=--compress-relocations");
  run(
    "cargo",
    ["build", "--package", "underfoot-wasm", "--profile", "wasm", "--target", TARGET, "--target-dir", folder],
    {
      RUSTC: findRustc(),
      CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
    },
  );
  return join(folder, TARGET, "wasm", "underfoot_wasm.wasm");
}

const tsc = join(here, "node_modules", "typescript", "bin", "tsc");
if (!existsSync(tsc)) run("npm", ["ci", "--no-audit", "--no-fund"]);
const module = buildModule();
rmSync(join(here, "dist"), { recursive: true, force: true });
// The comments are for editors, which read them from the types.
run(process.execPath, [tsc, "--removeComments", "--declaration", "false"]);
run(process.execPath, [tsc, "--emitDeclarationOnly"]);
copyFileSync(module, join(here, "dist", "underfoot.wasm"));

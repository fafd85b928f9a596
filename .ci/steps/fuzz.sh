#!/usr/bin/env bash
# The fuzz targets, which are a workspace of their own: format and lints. `just fuzz` runs them.
set -euo pipefail

cargo fmt --manifest-path fuzz/Cargo.toml --check
cargo clippy --manifest-path fuzz/Cargo.toml --locked --target-dir "${CARGO_TARGET_DIR:-target}" -- -D warnings

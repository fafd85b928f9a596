#!/usr/bin/env bash
# The page that `report` writes, in Chromium.
set -euo pipefail

source .ci/chromium
.ci/build
UNDERFOOT="${CARGO_TARGET_DIR:-$PWD/target}/debug/underfoot"
export UNDERFOOT

cd crates/cli/tests/browser
npm ci --no-audit --no-fund
npm test

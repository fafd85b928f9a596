#!/usr/bin/env bash
# The JavaScript package: its build, its types and its tests, and then its tarball outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."

# UNDERFOOT may name a command that is already built.
[ -n "${UNDERFOOT:-}" ] || .ci/build
# With the whole workspace selected, this is the test program that `cargo test --workspace` has built.
cargo test --quiet --workspace --test runtime -- --ignored the_workload_is_written_for_webassembly

cd bindings/js
npm ci --no-audit --no-fund
npm run build
npx tsc --project tsconfig.scripts.json
npm test

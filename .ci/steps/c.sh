#!/usr/bin/env bash
# The C interface, through its installed CMake package: from C and C++, under valgrind, and against `underfoot query`.
set -euo pipefail

if ! command -v cmake >/dev/null || ! command -v valgrind >/dev/null; then
    root=$([ "$(id -u)" = 0 ] || echo sudo)
    $root apt-get update -qq
    $root apt-get install -qq --yes cmake valgrind
fi
python3 -B crates/capi/generate/generate.py --check
python3 -B crates/capi/tests/released.py
cargo build --quiet -p underfoot-cli -p underfoot-capi
built=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo "The library exports just what the header declares"
diff <(nm -D --defined-only "$built/libunderfoot_capi.so" | grep -o '\buf_.*' | sort) \
    <(grep -oP '^(uf_status |uint32_t |const char \*)\Kuf_\w+' crates/capi/include/underfoot.h | sort)

cmake -S crates/capi -B "$scratch/package" -DUNDERFOOT_PREBUILT="$built" --log-level=warning
cmake --install "$scratch/package" --prefix "$scratch/prefix"
cmake -S crates/capi/tests -B "$scratch/tests" -DCMAKE_PREFIX_PATH="$scratch/prefix" --log-level=warning
cmake --build "$scratch/tests"

"$built/underfoot" bake fixtures/valley/surfaces.toml -o "$scratch/valley.ufp"
"$scratch/tests/calls"
valgrind --quiet --leak-check=full --error-exitcode=1 "$scratch/tests/walk" "$scratch/valley.ufp" >"$scratch/steps"
grep -m1 splash "$scratch/steps"
python3 crates/capi/tests/parity.py "$built/underfoot" "$scratch/valley.ufp" "$scratch/tests/query"

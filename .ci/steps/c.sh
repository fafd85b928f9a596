#!/usr/bin/env bash
# The C interface, through its installed CMake package: from C and C++, under valgrind, against `underfoot query`, and in
# an engine with its own memory and threads.
set -euo pipefail

if ! command -v cmake >/dev/null || ! command -v valgrind >/dev/null; then
    root=$([ "$(id -u)" = 0 ] || echo sudo)
    $root apt-get update -qq
    $root apt-get install -qq --yes cmake valgrind
fi
.ci/build
built=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
"$built/underfoot-bindings" --check
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo "The library exports just what the header declares"
diff <(nm -D --defined-only "$built/libunderfoot_capi.so" | grep -o '\buf_.*' | sort) \
    <(grep -oP '^(uf_status |uint32_t |const char \*)\Kuf_\w+' crates/capi/include/underfoot.h | sort)

cmake -S crates/capi -B "$scratch/package" -DUNDERFOOT_PREBUILT="$built" --log-level=warning
cmake --install "$scratch/package" --prefix "$scratch/prefix"
python3 -B .ci/examples.py docs/c.md c crates/capi/tests/manual.c.in >"$scratch/manual.c"
python3 -B .ci/examples.py docs/c.md cpp crates/capi/tests/manual.cpp.in >"$scratch/manual.cpp"
python3 -B .ci/examples.py docs/c.md cmake <(echo '@EXAMPLE 1@') >"$scratch/manual.cmake"
cmake -S crates/capi/tests -B "$scratch/tests" -DCMAKE_PREFIX_PATH="$scratch/prefix" -DMANUAL="$scratch" --log-level=warning
cmake --build "$scratch/tests"

"$built/underfoot" bake fixtures/valley/surfaces.toml -o "$scratch/valley.ufp"
"$scratch/tests/calls" fixtures/valley/surfaces.toml "$scratch/written.ufp"
env --chdir="$scratch" tests/game | grep -x grass
env --chdir="$scratch" tests/manual_cpp
valgrind --quiet --leak-check=full --error-exitcode=1 "$scratch/tests/walk" "$scratch/valley.ufp" >"$scratch/steps"
grep -m1 splash "$scratch/steps"
python3 crates/capi/tests/parity.py "$built/underfoot" "$scratch/valley.ufp" "$scratch/tests/query"
python3 -B crates/capi/tests/cast_parity.py "$built/underfoot" "$scratch/valley.ufp" "$scratch/tests/cast"

echo "CMake has cargo build a shipped game's package, in which an engine keeps control"
cmake -S crates/capi -B "$scratch/shipped" -DUNDERFOOT_BAKE=OFF -DUNDERFOOT_PROFILE=dev \
    -DUNDERFOOT_TARGET_DIR="$(dirname "$built")" --log-level=warning
cmake --build "$scratch/shipped"
cmake --install "$scratch/shipped" --prefix "$scratch/shipped-prefix"
if nm -D "$scratch/shipped-prefix/lib/libunderfoot_capi.so" | grep uf_bake_; then exit 1; fi
cmake -S crates/capi/tests/engine -B "$scratch/engine" -DCMAKE_PREFIX_PATH="$scratch/shipped-prefix" --log-level=warning
cmake --build "$scratch/engine" --parallel 2
"$scratch/engine/engine" "$scratch/valley.ufp" crates/underfoot/tests/golden/v1/level.ufp
# Optimised Rust may test an `Option`'s unset value before its tag, which valgrind would take for a fault.
valgrind --quiet --leak-check=full --undef-value-errors=no --error-exitcode=1 "$scratch/engine/header" "$scratch/valley.ufp"

echo "A cross build gives cargo its target and its linker"
mkdir "$scratch/bin"
printf '#!/bin/sh\necho "$* with $CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER"\n' >"$scratch/bin/cargo"
chmod +x "$scratch/bin/cargo"
cross=(cmake -S crates/capi -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER="$(command -v cc)" --log-level=warning)
"${cross[@]}" -B "$scratch/cross" -DCMAKE_SYSTEM_NAME=Linux
PATH="$scratch/bin:$PATH" cmake --build "$scratch/cross" | grep -e "--target aarch64-unknown-linux-gnu .*with $(command -v cc)"
grep -q cargo/aarch64-unknown-linux-gnu/release/libunderfoot_capi.a "$scratch/cross/cmake_install.cmake"
if "${cross[@]}" -B "$scratch/unknown" -DCMAKE_SYSTEM_NAME=QNX 2>"$scratch/refusal"; then exit 1; fi
grep -m1 UNDERFOOT_TARGET "$scratch/refusal"

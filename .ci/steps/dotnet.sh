#!/usr/bin/env bash
# The C# bindings, built for .NET Standard 2.1: their checks, the manual's examples, their packages, and their answers
# against `underfoot query`.
set -euo pipefail

source bindings/dotnet/build.sh
.ci/build
built=$(realpath "${CARGO_TARGET_DIR:-target}/debug")
"$built/underfoot" bake fixtures/valley/surfaces.toml -o target/dotnet/valley.ufp

echo "Every function of the library has its method"
diff <(grep -oP 'extern \S+ \Kuf_\w+' bindings/dotnet/Underfoot/Native.g.cs | sort) \
    <(grep -rohP '\buf_\w+(?=\()' bindings/dotnet/Underfoot --include='*.cs' --exclude=Native.g.cs | sort -u)

echo "The manual's examples run"
env --chdir=target/dotnet dotnet "$PWD/$tests" manual "$built/libunderfoot_capi.so"

bindings/dotnet/packaging/tests/run.sh "$built" target/dotnet/valley.ufp

export LD_LIBRARY_PATH="$built"
dotnet "$tests" test target/dotnet/valley.ufp
python3 crates/capi/tests/parity.py "$built/underfoot" target/dotnet/valley.ufp dotnet "$tests" query
python3 -B crates/capi/tests/cast_parity.py "$built/underfoot" target/dotnet/valley.ufp dotnet "$tests" cast

# List the recipes
[private]
default:
    @{{ just_executable() }} --list --unsorted

# Run the tests
test *args:
    cargo test --workspace {{ args }}

# Format the code
format:
    cargo fmt --all

# Run every check, as CI does
ci:
    .ci/run

# Answer the example level's hits
valley:
    cargo run --release -- query fixtures/valley/surfaces.toml fixtures/valley/hits.csv

# Build the playground and serve it to this machine; takes a port
playground *port: playground-site
    node playground/tools/serve.js {{ port }}

# Retake the README's picture of the playground, and install Chromium if it is missing
playground-picture: playground-site
    bash -euc 'source .ci/chromium; node playground/tools/picture.js docs/playground.jpg'

# Test the playground in Chromium, and install that if it is missing
playground-test:
    .ci/steps/playground.sh

[private]
playground-site:
    node bindings/js/build.js
    cargo build --quiet
    npm ci --prefix playground --prefer-offline --no-audit --no-fund
    node playground/tools/build.js

# Redraw the README's map of the example level
valley-map:
    cargo run -- map fixtures/valley/surfaces.toml -o docs/valley.png

# Follow the tutorial with Blender's exporter, which it installs from PyPI; needs Python 3.11
tutorial:
    test -e target/blender/bin/pip || python3.11 -m venv target/blender
    target/blender/bin/pip install --quiet --disable-pip-version-check bpy==5.0.1
    cargo build --quiet
    target/blender/bin/python -B docs/tutorial/run.py target/debug/underfoot

# Test the report's page in Chromium, and install that if it is missing
browser:
    .ci/steps/browser.sh

# Time `query` beside the csv crate, on a temporary file of about 40 bytes a row
query-speed rows="10000000":
    cargo bench -p underfoot-cli --bench query -- {{ rows }}

# Time underfoot beside Jolt, Embree and parry, which it installs with micromamba; takes workloads and --cold
ratios *args:
    test -e target/peers/lib/libJolt.so || micromamba create --yes --quiet --prefix "$PWD/target/peers" --channel conda-forge jolt-physics=5.5.0 embree=4.4.1
    UNDERFOOT_PEERS="$PWD/target/peers" cargo run --release --quiet -p underfoot-benches --features peers -- {{ args }}

# Run the commands on levels at the limits, and fail if time or memory grows faster than its level; takes cases, --scale and --only
limits *args:
    cargo build --quiet --profile "${PROFILE:-dev}" --workspace --bin underfoot --example edits --example saves
    python3 -B benches/limits/growth.py "target/$(echo "${PROFILE:-dev}" | sed 's/^dev$/debug/')" {{ args }}

# Redraw the chart of docs/performance.md from its table
chart:
    python3 benches/chart.py docs/performance.md > docs/performance.svg

# Run the criterion suites
bench *args:
    cargo bench -p underfoot-benches -- {{ args }}

# Test the runtime and the CMake package on aarch64 under qemu, and check Windows and wasm32; takes `runtime` or `c`
targets *parts:
    .ci/targets {{ parts }}

# Fuzz every target, or those named, for this many seconds each; installs cargo-fuzz if it is missing, and fbx needs clang
fuzz seconds="600" *targets:
    fuzz/run {{ seconds }} {{ targets }}

# Run the examples of release 0.1's manual against today's code; takes rust, command, c, csharp, python, rapier, bevy and tutorial
old-manual *parts:
    .ci/old-manual/run {{ parts }}

# Test the Rapier crate
door-rapier:
    bash .ci/steps/rapier.sh

# Test the Bevy plugin
door-bevy:
    bash .ci/steps/bevy.sh

# Regenerate the C header and the C# bindings
bindings:
    cargo run --quiet -p underfoot-bindings

# Test the C interface from C and C++, and install CMake and valgrind if they are missing
door-c:
    .ci/steps/c.sh

# Test the C# bindings, and install the .NET SDK with micromamba if it is missing
door-dotnet:
    .ci/steps/dotnet.sh

# Lay the C# bindings out as a Unity package in target/packages, with the library for each Rust target, or for this machine
unity-package *targets:
    python3 -B bindings/dotnet/packaging unity {{ targets }}

# Lay the C# bindings out as a NuGet package in target/packages; takes the same targets as unity-package
nuget-package *targets:
    bash -euc 'source bindings/dotnet/sdk.sh; python3 -B bindings/dotnet/packaging nuget "$@"' - {{ targets }}

# Time batches through C and C# beside Rust's
c-speed:
    crates/capi/benches/run.sh

# Test every engine's and language's bindings
doors:
    {{ just_executable() }} door-rapier
    {{ just_executable() }} door-bevy
    {{ just_executable() }} door-c
    {{ just_executable() }} targets c
    {{ just_executable() }} door-dotnet
    {{ just_executable() }} door-python
    {{ just_executable() }} door-js

# Build the JavaScript package and test it, in three.js and Babylon.js too
door-js:
    .ci/steps/js-package.sh

# Time casts under Node beside three-mesh-bvh, on the valley or on scene files; takes --scale
js-speed *args:
    cargo build --quiet
    node bindings/js/build.js
    node bindings/js/bench/casts.js {{ args }}

# Build the Python package and test it
door-python:
    .ci/steps/python.sh
    cargo clippy -p underfoot-python --features module -- -D warnings

# Time batches through Python beside Rust's; needs NumPy
python-speed:
    crates/python/benches/ratio.sh

# Install the command, the crates and the Python package outside the checkout, and run each; PROFILE=dev is quicker
installs:
    .ci/installs

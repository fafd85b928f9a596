#!/usr/bin/env bash
# Checks the playground's types, builds it, and plays it in Chromium. javascript.sh lints it.
set -euo pipefail

source .ci/chromium
.ci/build
node bindings/js/build.js

cd playground
npm ci --no-audit --no-fund
npm run check
node tools/build.js
npm test

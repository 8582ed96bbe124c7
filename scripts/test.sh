#!/usr/bin/env bash
# Builds and runs the tests under a preset: default, baseline, sanitize or threads.
# More arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-default}
jobs=$(getconf _NPROCESSORS_ONLN)

scripts/packages.sh build test
cmake --preset "$preset" --log-level=WARNING "${@:2}"
cmake --build --preset "$preset" --parallel "$jobs"
ctest --preset "$preset" --parallel "$jobs"

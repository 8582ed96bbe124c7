#!/usr/bin/env bash
# Builds and runs the tests under a preset: default, baseline, sanitize or threads. More arguments go
# to CMake. With `r` or `python` in a preset's place, it tests that package.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-default}
jobs=$(getconf _NPROCESSORS_ONLN)

scripts/packages.sh build test
if [[ $preset == r || $preset == python ]]; then
  # The package gets a core that shares the command's compiled code, so their numbers are the same.
  cmake --preset default -DPUGMARK_CORE=ON --log-level=WARNING "${@:2}"
  cmake --build --preset default --target pugmark_core pugmark_command --parallel "$jobs"
  cmake --install build --component core --prefix build >/dev/null
  export PUGMARK_CORE=$PWD/build/core PUGMARK_PROGRAM=$PWD/build/bin/pugmark PUGMARK_SOURCE=$PWD
  exec "scripts/test_$preset.sh"
fi
cmake --preset "$preset" --log-level=WARNING "${@:2}"
cmake --build --preset "$preset" --parallel "$jobs"
ctest --preset "$preset" --parallel "$jobs"

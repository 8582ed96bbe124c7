#!/usr/bin/env bash
# Builds the panther example, and only that, and runs it on a simulated panther.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build
cmake --preset default -DPUGMARK_TESTS=OFF -DPUGMARK_BENCHMARKS=OFF --log-level=WARNING >/dev/null
cmake --build --preset default --target panther --parallel "$(getconf _NPROCESSORS_ONLN)" >&2
build/bin/panther

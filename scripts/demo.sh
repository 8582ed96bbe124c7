#!/usr/bin/env bash
# Builds the command, and only that, and fits a simulated collar file with it.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build
cmake --preset default -DPUGMARK_TESTS=OFF -DPUGMARK_BENCHMARKS=OFF --log-level=WARNING >/dev/null
cmake --build --preset default --target pugmark_command --parallel "$(getconf _NPROCESSORS_ONLN)" >&2

mkdir -p build/demo
set -x
build/bin/pugmark simulate examples/demo_model.json --tracks 4 --rows 2000 \
  --collar=-81.3,26.2 -o build/demo/simulated_collar.csv
build/bin/pugmark fit build/demo/simulated_collar.csv --transition 'sinusoidal(hour)' \
  -o build/demo/model.json --report build/demo/report.html --state-names resting,travelling

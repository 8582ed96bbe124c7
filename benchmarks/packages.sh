#!/usr/bin/env bash
# Times the installed R and Python packages beside a command that is built for this machine: a search
# on the buffalo, calls on 200 simulated rows, and a million of them, with their peak memory.
set -euo pipefail
cd "$(dirname "$0")/.."
buffalo=${PUGMARK_SHARED:-../shared}/data/raw/movebank_buffalo.csv.gz
pugmark=build/bin/pugmark
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

$pugmark simulate examples/demo_model.json --tracks 100 --rows 10000 --collar=31,-24 -o "$work/million.csv"
TIMEFORMAT='%R s'
for _ in 1 2 3; do
  printf 'command, buffalo: '
  time $pugmark fit "$buffalo" --max-speed 3 --zeros missing --states 3 \
    --transition 'sinusoidal(hour) + comments' &>/dev/null
done
command time -f 'command, a million rows from a file: %e s, %M kB' \
  $pugmark fit "$work/million.csv" --transition 'sinusoidal(hour)' 2>&1 >/dev/null | tail -n 1
Rscript benchmarks/packages.R "$buffalo"
python benchmarks/packages.py "$buffalo"

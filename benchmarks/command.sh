#!/usr/bin/env bash
# Times the command on real files, three times each.
set -euo pipefail
cd "$(dirname "$0")/.."
data=${PUGMARK_SHARED:-../shared}/data
pugmark=build/bin/pugmark

if [[ ! -d $data ]]; then
  echo "Skipped: there is no $data; set PUGMARK_SHARED to the folder of shared data." >&2
  exit 77
fi
work=build/command-benchmark
mkdir -p $work
TIMEFORMAT=%R

measure() {
  printf '%s:' "$1"
  for _ in 1 2 3; do printf ' %s s' "$({ time "$pugmark" "${@:2}" >/dev/null 2>&1; } 2>&1)"; done
  echo
}

# 36 copies of the buffalo export, each with its own animals, make a million rows.
gzip -dc "$data/raw/movebank_buffalo.csv.gz" >$work/buffalo.csv
{
  head -n 1 $work/buffalo.csv
  for copy in $(seq 36); do
    tail -n +2 $work/buffalo.csv | sed -E "s/\",\"Kruger/$copy\",\"Kruger/"
  done
} >$work/million.csv

measure "prepare a million rows, to a pipe" prepare $work/million.csv
measure "prepare a million rows, to a file" prepare $work/million.csv -o $work/steps.csv
measure "buffalo, raw to fitted" fit "$data/raw/movebank_buffalo.csv.gz"
measure "panther, 5 states" fit "$data/panther.csv" --where animal_id=1 --zeros missing \
  --stream 'Steplength(m):lognormal' --states 5 --transition 'sinusoidal(Time)'
rm $work/*.csv

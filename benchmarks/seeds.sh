#!/usr/bin/env bash
# How far each of ten seeds' sinusoidal fits of some panthers ends below the best of those and of a
# search with three times the effort.
#   seeds.sh STATES ANIMAL...
set -euo pipefail
cd "$(dirname "$0")/.."
data=${PUGMARK_SHARED:-../shared}/data/panther.csv
pugmark=${PUGMARK_PROGRAM:-build/bin/pugmark}
states=$1

maximum() {
  "$pugmark" fit "$data" --where "animal_id=$1" --zeros missing --stream 'Steplength(m):lognormal' \
    --states "$states" --transition 'sinusoidal(Time)' "${@:2}" 2>/dev/null |
    sed -n 's/^Log-likelihood \([-0-9.]*\),.*/\1/p'
}

for animal in "${@:2}"; do
  SECONDS=0
  if ! found=$(for seed in $(seq 10); do maximum "$animal" --seed "$seed" || exit; done); then
    echo "panther $animal, $states states: a fit did not converge"
    continue
  fi
  taken=$SECONDS
  best=$( (echo "$found" && maximum "$animal" --seed 11 --effort 3) | sort -g | tail -n 1)
  printf 'panther %s, %s states: %s in %s s, less' "$animal" "$states" "$best" "$taken"
  awk -v best="$best" '{ printf " %.1f", best - $1 } END { print "" }' <<<"$found"
done

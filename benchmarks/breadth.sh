#!/usr/bin/env bash
# Times every feature and size, on simulated data: kernels, whole jobs in the library, and the command.
#   breadth.sh [PRESET]   default for this machine's instructions, or avx2
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-default}
build=build-$preset
[[ $preset != default ]] || build=build

scripts/packages.sh build test benchmark
cmake --preset "$preset" -DPUGMARK_BENCHMARKS=ON --log-level=WARNING >/dev/null
cmake --build "$build" --target bench_kernels bench_jobs pugmark_command >&2
bin=$PWD/$build/bin

"$bin/bench_kernels" --benchmark_min_time=0.05
for table in features sizes threads sparse; do "$bin/bench_jobs" $table; done
for size in "100000 1" "1000000 1" "10000000 1" "10000000 10000"; do
  read -r rows tracks <<<"$size"
  "$bin/bench_jobs" rows "$rows" "$tracks"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$bin/bench_jobs" models .
TIMEFORMAT=%R
seconds() {
  local taken
  taken=$({ time "$bin/pugmark" "$@" >/dev/null 2>notes; } 2>&1) || taken="failed: $(tail -n 1 notes)"
  printf ' | %s' "$taken"
}

# A feature's name, then the options that fit it.
feature() {
  printf '| %s' "$1"
  seconds simulate "$1.json" layout.csv -o steps.csv
  seconds fit steps.csv --states 3 "${@:2}" -o model.json
  for job in decode forecast report; do seconds $job model.json steps.csv; done
  echo " |"
}
echo "| the command on 10,000 rows, seconds | simulate | fit | decode | forecast | report |"
for family in lognormal normal gamma weibull exponential student_t beta inflated_beta von_mises wrapped_cauchy \
  poisson negative_binomial bernoulli categorical; do
  feature $family --stream y:$family
done
feature "zero-inflated gamma" --stream y:gamma
feature binomial --stream 'y:binomial(20)'
feature "rounded gamma" --stream 'y:rounded(gamma)'
feature multivariate_normal --stream y,z:multivariate_normal
while IFS='|' read -r name option value; do
  feature "$name" --stream y:lognormal "$option" "$value"
done <<'FEATURES'
mixture|--transition|mixture
sinusoidal|--transition|sinusoidal(hour)
quadratic|--transition|quadratic(hour)
block|--transition|block(hour, 21-6, 7-16, 17-20)
hourly|--transition|hourly(hour)
factor|--transition|factor(id)
one continuous covariate|--transition|heat
two continuous covariates|--transition|heat + depth
cyclic spline|--transition|cyclic(hour)
spline|--transition|spline(heat)
random intercept|--transition|random(id)
two groups|--groups|2
effect of a covariate|--effect|y:meanlog ~ heat
effect of a spline|--effect|y:meanlog ~ spline(heat)
effect of a random intercept|--effect|y:meanlog ~ random(id)
poisson dwell|--dwell|poisson
negative binomial dwell|--dwell|negative_binomial
known states|--known|seen
shared and forbidden|--share|y:sdlog
FEATURES
feature "continuous time" --stream y:lognormal --continuous-time
feature "turns with a pull" --stream y:lognormal --stream angle:von_mises --effect 'angle:mean ~ toward(goal)'

echo "| the command with location error, seconds | locate | fit | decode | report |"
for size in "1 300" "10 1000" "20 10000"; do
  read -r tracks rows <<<"$size"
  printf '| %s tracks of %s rows' "$tracks" "$rows"
  "$bin/pugmark" simulate movement.json --tracks "$tracks" --rows "$rows" --collar=31,-24 --gps-error 1 -o collar.csv 2>notes
  seconds locate collar.csv --location-error 1
  seconds fit collar.csv --location-error 1 --states 3 --transition 'sinusoidal(hour)' -o model.json
  for job in decode report; do seconds $job model.json collar.csv; done
  echo " |"
done

echo "| the command on a collar file, seconds | simulate | prepare | fit | decode | report |"
for size in "1 100" "1 10000" "1 1000000" "10000 100" "100 10000" "100 100000"; do
  read -r tracks rows <<<"$size"
  printf '| %s tracks of %s rows' "$tracks" "$rows"
  seconds simulate movement.json --tracks "$tracks" --rows "$rows" --collar=31,-24 -o collar.csv
  seconds prepare collar.csv
  seconds fit collar.csv --states 3 --transition 'sinusoidal(hour)' -o model.json
  for job in decode report; do seconds $job model.json collar.csv; done
  echo " |"
done

#!/usr/bin/env bash
# Installs hmmlearn, depmixS4, TMB, LaMa, hmmTMB, momentuHMM, crawl and msm, and checks and times
# pugmark against them.
#   peers.sh [PRESET]   default for this machine's instructions, or avx2
set -euo pipefail
cd "$(dirname "$0")/.."
preset=${1:-default}
data=${PUGMARK_SHARED:-../shared}/data
peers=${PUGMARK_PEERS:-$PWD/build/peers}

if [[ ! -f $data/panther.csv ]]; then
  echo "Skipped: there is no $data/panther.csv; set PUGMARK_SHARED to the folder of shared data." >&2
  exit 77
fi
benchmarks/peers/install.sh "$peers" LaMa hmmTMB momentuHMM mitools crawl msm
scripts/packages.sh build test benchmark
build=build-$preset
[[ $preset != default ]] || build=build
cmake --preset "$preset" -DPUGMARK_BENCHMARKS=ON --log-level=WARNING >/dev/null
cmake --build "$build" --target bench_peers bench_simulated bench_movement bench_irregular pugmark_command >&2

# The peers run on one thread, with the BLAS kernel that suits the processor.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PATH="$peers/bin:$PATH"
python benchmarks/peers/compare.py "$build/bin/bench_peers" "$data/panther.csv"
mkdir -p build/peers-work
Rscript benchmarks/peers/simulated.R "$build/bin/bench_simulated" benchmarks/peers build/peers-work
Rscript benchmarks/peers/movement.R "$build/bin" benchmarks/peers build/peers-work "$data"
Rscript benchmarks/peers/irregular.R "$build/bin" benchmarks/peers build/peers-work "$data"

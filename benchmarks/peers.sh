#!/usr/bin/env bash
# Installs hmmlearn, depmixS4 and TMB from conda-forge, and checks and times pugmark against them.
set -euo pipefail
cd "$(dirname "$0")/.."
data=${PUGMARK_SHARED:-../shared}/data/panther.csv
peers=${PUGMARK_PEERS:-$PWD/build/peers}

if [[ ! -f $data ]]; then
  echo "Skipped: there is no $data; set PUGMARK_SHARED to the folder of shared data." >&2
  exit 77
fi
scripts/conda.sh "$peers" hmmlearn r-depmixs4 r-tmb
scripts/packages.sh build test benchmark
cmake --preset default -DPUGMARK_BENCHMARKS=ON --log-level=WARNING >/dev/null
cmake --build --preset default --target bench_peers bench_simulated >&2

# The peers run on one thread, with the BLAS kernel that suits the processor.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PATH="$peers/bin:$PATH"
python benchmarks/peers/compare.py build/bin/bench_peers "$data"
mkdir -p build/peers-work
Rscript benchmarks/peers/simulated.R build/bin/bench_simulated benchmarks/peers build/peers-work

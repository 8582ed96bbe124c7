#!/usr/bin/env bash
# Installs in build/python-tools a Python with all that builds, tests and lints the package.
set -euo pipefail
cd "$(dirname "$0")/.."

# conda-forge's mypy 1.20.0 crashes on any file.
scripts/conda.sh "$PWD/build/python-tools" python=3.12 pip python-build scikit-build-core pytest ruff \
  'mypy!=1.20.0' numpy pandas pandas-stubs polars pyarrow geopandas distributed altair dukpy

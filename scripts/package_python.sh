#!/usr/bin/env bash
# Makes the Python package's sdist, and from that its wheel, in build/dist. Then it installs the wheel and
# the checkout's last commit, and runs the tests on each outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
python=$root/build/python-tools/bin/python

scripts/packages.sh build
scripts/python_tools.sh
rm -rf build/dist
"$python" -m build --no-isolation --sdist --outdir build/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# The sdist must do without npm.
time CMAKE_ARGS=-DPUGMARK_NPM=/bin/false "$python" -m pip wheel --no-build-isolation --no-deps --no-index \
  --no-cache-dir --wheel-dir "$root/build/dist" "$root"/build/dist/*.tar.gz

for source in "$root"/build/dist/*.whl "git+file://$root"; do
  target=$(mktemp -d -p "$work")
  "$python" -m pip install --no-build-isolation --no-deps --no-index --no-cache-dir --target "$target" "$source"
  PYTHONPATH=$target "$python" -c 'import pugmark._core as core; print("The core is", core.best_build())'
  PYTHONPATH=$target "$python" -m pytest -q "$root/bindings/python/tests"
done
ls "$root"/build/dist/*

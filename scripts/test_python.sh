#!/usr/bin/env bash
# Runs the Python package's tests and the examples in its docstrings, with the core in PUGMARK_CORE.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/python_tools.sh
rm -rf build/python
mkdir -p build/python
cp -R bindings/python/src/pugmark build/python
cp -R "$PUGMARK_CORE" build/python/pugmark/core
PYTHONPATH=$PWD/build/python build/python-tools/bin/pytest -q build/python/pugmark bindings/python/tests

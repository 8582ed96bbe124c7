#!/usr/bin/env bash
# Formatting, clang-tidy, each header alone, and the direction of includes.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$(getconf _NPROCESSORS_ONLN)

scripts/packages.sh build test benchmark lint
cmake --preset default -DPUGMARK_BENCHMARKS=ON --log-level=WARNING >/dev/null

echo "clang-format"
git ls-files -z '*.hpp' '*.cpp' | xargs -0 clang-format-19 --dry-run --Werror

echo "layers"
layers=(numeric data emission transition model inference fit analysis io)
for ((i = 0; i + 1 < ${#layers[@]}; ++i)); do
  later=$(IFS='|' && echo "${layers[*]:i+1}")
  if git grep -nE "#include <pugmark/($later)/" -- "include/pugmark/${layers[i]}"; then
    echo "${layers[i]}/ may include only the layers before it" >&2
    exit 1
  fi
done

echo "each header alone"
git ls-files -z '*.hpp' | xargs -0 -P "$jobs" -I{} \
  g++ -std=c++20 -march=native -Wall -Wextra -Wpedantic -Wshadow -Werror -fsyntax-only \
  -Iinclude -Icli -Itests -Iexamples -isystem /usr/include/eigen3 -include {} -xc++ /dev/null

echo "clang-tidy"
git ls-files -z '*.cpp' | xargs -0 -P "$jobs" -n 1 clang-tidy-19 -p build --quiet 2> >(grep -v 'warnings generated' >&2)

#!/usr/bin/env bash
# Formatting, the direction of includes, clang-tidy, and unless run as `lint.sh tidy`, the R and Python
# linters and each source header alone.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$(getconf _NPROCESSORS_ONLN)
flags=(-std=c++20 -march=native -DPUGMARK_TIME_ZONES -DUSE_OS_TZDB=1 -Iinclude -Icli -Itests -Iexamples -isystem /usr/include/eigen3)

scripts/packages.sh build test benchmark lint r

echo "clang-format"
git ls-files -z '*.hpp' '*.cpp' '*.h' '*.c' | xargs -0 clang-format-19 --dry-run --Werror

echo "layers"
# A layer's internals may be in a folder of detail/.
layers=(numeric '(detail/)?data' 'detail/(function_ref|threads|linear|simd|optimiser)' '(detail/)?emission' '(detail/)?terms'
  '(detail/)?chain' '(detail/)?model' 'inference|detail/pass' 'fit|detail/search' select '(detail/)?analysis'
  '(detail/)?location' '(detail/)?io' '(detail/)?study' '(detail/)?report')
for ((i = 0; i < ${#layers[@]}; ++i)); do
  allowed=$(IFS='|' && echo "${layers[*]:0:i+1}")
  if git grep -nE '#include (<pugmark/|")' -- include | grep -E "^include/pugmark/(${layers[i]})[/.]" |
    grep -vE "#include <pugmark/($allowed)[/.]"; then
    echo "${layers[i]} may include only itself and the layers before it" >&2
    exit 1
  fi
done

# clang-tidy spends its time on other projects' headers, so it takes many files as one. Tests and
# programs each go in a namespace of their own, once their headers are in.
echo "clang-tidy"
units=build/lint
mkdir -p $units
includes() { git grep -h '^#include <' -- "$@" | sort -u; }
whole() { git ls-files "$@" | sed "s|.*|#include \"$PWD/&\"  // NOLINT(bugprone-suspicious-include)|"; }
apart() { whole "$@" | awk '{ print "namespace {\nnamespace unit_" NR " {\n" $0 "\n}\n}" }'; }
{
  whole 'include/*.hpp' ':!*/study/*' ':!*/report/*' 'src/*.cpp' 'examples/*.hpp' 'benchmarks/*.hpp'
  includes 'examples/*.cpp' 'benchmarks/*.cpp' ':!*.tmb.cpp'
  apart 'examples/*.cpp' 'benchmarks/*.cpp' ':!*.tmb.cpp' # those two need TMB's headers
  whole '*/study/*.hpp' '*/report/*.hpp' 'cli/*.cpp' 'bindings/core/*.cpp' # last, as an example has a `study` of its own
} >$units/programs.cpp
{
  whole tests/support/main.cpp
  whole 'tests/*.hpp' 'tests/support/*.cpp' tests/consumer/truth.cpp ':!tests/support/main.cpp'
  includes 'tests/*.cpp' | grep -v catch2
  apart 'tests/*.cpp' ':!tests/support' ':!tests/consumer/truth.cpp'
} >$units/tests.cpp
printf '%s\0' $units/*.cpp | xargs -0 -P "$jobs" -I{} clang-tidy-19 --quiet {} -- "${flags[@]}" \
  -DPUGMARK_COMPILED -DPUGMARK_VERSION='""' -DPUGMARK_PROGRAM='"pugmark"' 2> >(grep -v 'warnings generated' >&2)
read -ra r_flags < <(R CMD config --cppflags | sed 's/-I/-isystem /g')
clang-tidy-19 --quiet bindings/r/src/exchange.c -- -Wall -Wextra -Ibindings/core "${r_flags[@]}" 2> >(grep -v 'warnings generated' >&2)
if [[ ${1:-} == tidy ]]; then exit; fi

echo "lintr, ruff and mypy"
linters=$PWD/build/linters
tools=$PWD/build/python-tools/bin
scripts/conda.sh "$linters" r-lintr
scripts/python_tools.sh
git ls-files -z '*.R' '*.Rmd' | xargs -0 "$linters/bin/Rscript" -e \
  'found <- unlist(lapply(commandArgs(TRUE), lintr::lint), FALSE); invisible(lapply(found, print)); quit(status = length(found) > 0)'
git ls-files -z '*.py' | xargs -0 "$tools/ruff" check --no-cache --quiet
git ls-files -z '*.py' | xargs -0 "$tools/ruff" format --no-cache --quiet --check
git ls-files -z '*.py' ':!*/tests/*' | xargs -0 "$tools/mypy" --cache-dir build/mypy --strict --ignore-missing-imports

# Most of a header's time goes on a few that it includes. So those are precompiled, and each header
# gets the first of them that it includes anyway. Unlike GCC, Clang can precompile their templates too.
echo "each header alone"
export hubs="pugmark study/assessment detail/study/keys inference/problem model/model io/sheet numeric/special numeric/matrix"
export compile="clang++-19 ${flags[*]} -Wall -Wextra -Wpedantic -Wshadow -Werror" units
precompile() {
  echo "#include <pugmark/$1.hpp>" >"$units/${1//\//_}.h"
  $compile -fpch-instantiate-templates -xc++-header "$units/${1//\//_}.h" -o "$units/${1//\//_}.pch"
}
alone() {
  local included first=()
  included=$($compile -MM -include "$1" -xc++ /dev/null) || return
  for hub in $hubs; do
    if [[ $included == *"pugmark/$hub.hpp"* && ${#first[@]} == 0 ]]; then first=(-include-pch "$units/${hub//\//_}.pch"); fi
  done
  $compile -fsyntax-only "${first[@]}" -include "$1" -xc++ /dev/null
}
export -f precompile alone
tr ' ' '\n' <<<"$hubs" | xargs -P "$jobs" -n 1 bash -c 'precompile "$0"'
git ls-files -z '*.hpp' '*.h' ':!tests' | xargs -0 -P "$jobs" -n 1 bash -c 'alone "$0"'

#!/usr/bin/env bash
# Files that are built for different processors work together, or fail to link.   run.sh COMPILER [FLAG...]
set -euo pipefail
grep -qw avx /proc/cpuinfo || exit 77
half=$(cd "$(dirname "$0")" && pwd)/half.cpp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compiler=("$@" -ffunction-sections -Wl,--gc-sections -Wno-unused-command-line-argument)
refuses() { ! "${compiler[@]}" "${@:2}" 2>errors && grep -q "$1" errors; }

"${compiler[@]}" -c "$half" -o first.o -DFIRST -mno-avx -DEIGEN_MAX_ALIGN_BYTES=64
"${compiler[@]}" -c "$half" -o second.o -march=native -DEIGEN_MAX_ALIGN_BYTES=64
"${compiler[@]}" -c -xc++ /dev/null -o unaligned.o -mno-avx -include pugmark/data/error.hpp

"${compiler[@]}" first.o second.o -o together -pthread
./together
refuses states_in first.o second.o -pthread -Wl,-u,passes_a_model
refuses pugmark_needs_one_march first.o second.o unaligned.o -pthread

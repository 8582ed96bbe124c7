#!/usr/bin/env bash
# Builds and runs the consumer outside the checkout.   run.sh installed|fetched [CMAKE ARGUMENTS]
# `fetched` takes the last commit.
set -euo pipefail
source=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$source/tests/consumer" "$work/source"

if [[ $1 == installed ]]; then
  cmake -S "$source" -B "$work/library" -G Ninja -DPUGMARK_COMMAND=OFF -DPUGMARK_EXAMPLES=OFF -DPUGMARK_TESTS=OFF >/dev/null
  cmake --install "$work/library" --prefix "$work/prefix" >/dev/null
  where=(-DCMAKE_PREFIX_PATH="$work/prefix")
else
  where=(-DPUGMARK_URL="file://$source" -DPUGMARK_TAG="$(git -C "$source" rev-parse HEAD)")
fi
cmake -S "$work/source" -B "$work/build" -G Ninja -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' "${where[@]}" "${@:2}" >/dev/null
cmake --build "$work/build"
"$work/build/consumer"

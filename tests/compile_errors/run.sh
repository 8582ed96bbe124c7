#!/usr/bin/env bash
# Checks that the compiler gives each message.   run.sh MESSAGE... -- COMPILER [FLAG...]
set -euo pipefail
messages=()
while [[ $1 != -- ]]; do messages+=("$1") && shift; done
errors=$("${@:2}" -fsyntax-only -DPUGMARK_EXPECT_ERRORS "$(dirname "$0")/incomplete_policies.cpp" 2>&1 | grep 'error' || true)
for message in "${messages[@]}"; do
  grep -qF "$message" <<<"$errors" || { printf 'No error says: %s\n%s\n' "$message" "$errors" && exit 1; }
done

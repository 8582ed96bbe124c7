#!/usr/bin/env bash
# Installs the browser driver in a work folder and runs the test there.   run.sh WORK PUGMARK MODEL
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if ! browser=$(command -v "${PUGMARK_CHROMIUM:-chromium}"); then
  echo "Skipped: install Chromium, or name it in PUGMARK_CHROMIUM."
  exit 77
fi
mkdir -p "$1"
cp "$here"/{package.json,package-lock.json,report_test.mjs} "$1"
cd "$1"
npm ci --engine-strict --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
node report_test.mjs "$2" "$browser" "$3"

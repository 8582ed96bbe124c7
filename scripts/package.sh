#!/usr/bin/env bash
# Makes a Debian package and a tarball for any processor, in build-package/, and tries each.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build package
cmake --preset package --log-level=WARNING >/dev/null
cmake --build build-package --parallel "$(getconf _NPROCESSORS_ONLN)" >&2
cd build-package
rm -f pugmark*.deb pugmark*.tar.gz
cpack >&2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
dpkg-deb -x pugmark*.deb "$work"
tar -xzf pugmark*.tar.gz -C "$work"
for prefix in "$work"/usr "$work"/pugmark-*; do
  (
    cd "$(mktemp -d -p "$work")"
    "$prefix/bin/pugmark" simulate "$prefix/share/doc/pugmark/examples/demo_model.json" --collar=0,50 -o collar.csv
    "$prefix/bin/pugmark" fit collar.csv --report report.html
    if [[ $(uname -m) == x86_64 ]]; then
      # The loader takes the build for this processor, and the others when they are all that it may.
      level=$(ld.so --help | sed -n 's/^ *\(x86-64-v[34]\) (supported.*/\1/p' | head -n 1)
      [[ $(ldd "$prefix/bin/pugmark") == *"${level:-pugmark}/libpugmark_command.so"* ]]
      for without in -AVX512F -AVX2; do
        GLIBC_TUNABLES=glibc.cpu.hwcaps=$without "$prefix/bin/pugmark" fit collar.csv | grep Log-likelihood
      done
    fi
    for holder in "Gael Guennebaud" "University of Cincinnati" "Niels Lohmann" "Mike Bostock"; do
      grep -q "$holder" "$prefix/share/doc/pugmark/NOTICES"
    done
  ) >&2
done
ls "$PWD"/pugmark*.deb "$PWD"/pugmark*.tar.gz

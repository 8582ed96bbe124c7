#!/usr/bin/env bash
# Installs the missing packages of the named sets: build, test, gis, benchmark, browser, lint, r,
# fuzz, libcxx, aarch64, windows, package.
set -euo pipefail

declare -A sets=(
  [build]="g++ cmake ninja-build libeigen3-dev libboost-dev libcsv-dev zlib1g-dev libfast-float-dev libhowardhinnant-date-dev tzdata libutf8proc-dev nlohmann-json3-dev libcli11-dev"
  [test]="catch2"
  [gis]="gdal-bin"
  [benchmark]="libbenchmark-dev"
  [browser]="chromium"
  [lint]="clang-19 clang-format-19 clang-tidy-19 git"
  [fuzz]="clang-19 libclang-rt-19-dev"
  [libcxx]="clang-19 libc++-19-dev libc++abi-19-dev"
  [aarch64]="g++-aarch64-linux-gnu qemu-user"
  [windows]="g++-mingw-w64-x86-64-posix wine wine64"
  [r]="r-base-dev r-cran-generics r-cran-testthat r-cran-tibble r-cran-ggplot2 r-cran-sf r-cran-future r-cran-knitr r-cran-rmarkdown pandoc qpdf devscripts"
  [package]="dpkg-dev file r-cran-remotes"
)
wanted=()
for name in "$@"; do
  read -ra packages <<<"${sets[$name]}"
  wanted+=("${packages[@]}")
done

# Debian's own is too old.
if [[ " $* " == *" build "* ]] && ! node -e 'process.exit(parseInt(process.versions.node) < 26 ? 1 : 0)' 2>/dev/null; then
  echo "The report's page is built with Node.js 26 or later; install it, with npm." >&2
fi

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of:" >&2
  echo "  ${wanted[*]}" >&2
  exit 0
fi

installed() { dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed; }
missing=()
for package in "${wanted[@]}"; do
  # Any version of Boost will do, and installing the default one would remove it.
  if [[ $package == libboost-dev ]] && installed 'libboost1.*-dev'; then continue; fi
  installed "$package" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2

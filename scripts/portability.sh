#!/usr/bin/env bash
# Builds and runs the library's tests with other toolchains.
#   portability.sh [--all] [libcxx] [eigen5] [aarch64] [windows]
# It takes all four unless some are named, and a few suites unless --all is given.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$(getconf _NPROCESSORS_ONLN)

suites="numeric;emission;inference;fit;stretches"
if [[ ${1:-} == --all ]]; then
  suites=""
  shift
fi
(($# > 0)) || set -- libcxx eigen5 aarch64 windows

# Another system's compiler finds the header-only libraries in this one's /usr/include.
cross() {
  local found
  options=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_CXX_COMPILER="$2" -DCMAKE_CROSSCOMPILING_EMULATOR="$3"
    -DCMAKE_CXX_FLAGS="-idirafter /usr/include -Wno-psabi" -DCMAKE_EXE_LINKER_FLAGS=-static -DPUGMARK_IO=OFF)
  for package in Boost Catch2 Eigen3; do
    found=$(find /usr/lib /usr/share -name "${package}Config.cmake" -print -quit)
    options+=(-D${package}_DIR="$(dirname "$found")")
  done
}

scripts/packages.sh build test
for toolchain in "$@"; do
  folder=build-$toolchain
  case $toolchain in
  libcxx)
    scripts/packages.sh libcxx
    options=(-DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-stdlib=libc++ -DPUGMARK_TIME_ZONES=OFF)
    ;;
  eigen5)
    eigen=$PWD/$folder/eigen
    scripts/conda.sh "$eigen" eigen=5
    options=(-DEigen3_DIR="$eigen/share/eigen3/cmake")
    ;;
  aarch64)
    scripts/packages.sh aarch64
    cross Linux aarch64-linux-gnu-g++ qemu-aarch64
    ;;
  windows)
    scripts/packages.sh windows
    export WINEDEBUG=-all WINEPREFIX=$PWD/$folder/wine
    mkdir -p "$WINEPREFIX"
    wineboot --init
    cross Windows x86_64-w64-mingw32-g++-posix wine
    ;;
  *)
    echo "There is no toolchain '$toolchain'; choose libcxx, eigen5, aarch64 or windows." >&2
    exit 2
    ;;
  esac
  cmake --preset baseline -B "$folder" --log-level=WARNING -DPUGMARK_SUITES="$suites" "${options[@]}"
  cmake --build "$folder" --parallel "$jobs"
  ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure
done

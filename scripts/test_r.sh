#!/usr/bin/env bash
# Builds the R package's source tarball in build/r, and checks it with its tests, examples and vignette.
# It takes the R that is first on the PATH, and the core in the folder PUGMARK_CORE if that is set.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $(command -v R || echo /usr/bin/R) != /usr/bin/R ]] || scripts/packages.sh r
rm -rf build/r
mkdir -p build/r
cd build/r
R CMD build ../../bindings/r
# The checks that need a network are off, and that for orphaned packages gets an empty list of them.
mkdir -p web/packages
Rscript -e 'saveRDS(cbind(Package = "", Maintainer = ""), "web/packages/packages.rds")'
R_CRAN_WEB=file://$PWD NOT_CRAN=true _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
  _R_CHECK_FORCE_SUGGESTS_=false R CMD check --as-cran --no-manual pugmark_*.tar.gz || true
tail -n 15 pugmark.Rcheck/tests/testthat.Rout* || true
grep -E '^Status: (OK|[0-9]+ NOTEs?)$' pugmark.Rcheck/00check.log

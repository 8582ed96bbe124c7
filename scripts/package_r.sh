#!/usr/bin/env bash
# Makes and checks the R package's source tarball in build/r, then installs it in each way that users do,
# and fits outside the checkout. Git sees only what is committed. Each of five builds compiles the core.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
unset PUGMARK_CORE

scripts/packages.sh build r package
scripts/test_r.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone -q "$root" clone

try() {
  R_LIBS=$(mktemp -d -p "$work")
  export R_LIBS
  time "$@"
  Rscript -e 'library(pugmark, lib.loc = Sys.getenv("R_LIBS"))
    print(fit <- fit_hmm(simulated_collar(), transition = ~ sinusoidal(hour)))
    write_report(fit, "report.html")
    message("The core is ", pugmark:::core$build)'
}
# The tarball must do without npm.
try env PUGMARK_CMAKE_ARGS=-DPUGMARK_NPM=/bin/false R CMD INSTALL "$root"/build/r/pugmark_*.tar.gz
try R CMD INSTALL clone/bindings/r
try Rscript -e 'remotes::install_git(commandArgs(TRUE), subdir = "bindings/r", upgrade = "never")' "file://$root"
ls "$root"/build/r/pugmark_*.tar.gz

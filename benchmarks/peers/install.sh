#!/usr/bin/env bash
# Installs the other programs in a folder: from conda-forge those that it has, with what the rest
# depend on, and the named ones from CRAN, which takes up to 5 minutes each.
#   install.sh FOLDER PACKAGE...
set -euo pipefail

"$(dirname "$0")/../../scripts/conda.sh" "$1" hmmlearn 'r-base>=4.5' r-depmixs4 r-tmb \
  r-{bh,brobdingnag,circular,clue,doparallel,dorng,dplyr,ggplot2,lubridate,mgcv,numderiv,purrr} \
  r-{quantreg,raster,rcpparmadillo,rstan,sf,slam,splines2,statmod,stringr}
PATH="$1/bin:$PATH" Rscript - "${@:2}" >&2 <<'R'
absent <- function() setdiff(commandArgs(TRUE), rownames(installed.packages()))
if (length(absent()) > 0) {
  install.packages(absent(), repos = "https://cloud.r-project.org", Ncpus = parallel::detectCores())
}
if (length(absent()) > 0) stop("could not install ", toString(absent()))
R

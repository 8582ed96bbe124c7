#!/usr/bin/env bash
# Installs the other programs in a folder: from conda-forge those that it has, with what the rest
# depend on, and the rest from CRAN, which takes about 15 minutes.
#   install.sh FOLDER
set -euo pipefail

"$(dirname "$0")/../../scripts/conda.sh" "$1" hmmlearn 'r-base>=4.5' r-depmixs4 r-tmb \
  r-{bh,brobdingnag,circular,clue,doparallel,dorng,dplyr,ggplot2,lubridate,mgcv,numderiv,purrr} \
  r-{quantreg,raster,rcpparmadillo,rstan,sf,slam,splines2,statmod,stringr}
PATH="$1/bin:$PATH" Rscript - >&2 <<'R'
wanted <- c("LaMa", "hmmTMB", "momentuHMM")
absent <- function() setdiff(wanted, rownames(installed.packages()))
if (length(absent()) > 0) {
  install.packages(absent(), repos = "https://cloud.r-project.org", Ncpus = parallel::detectCores())
}
if (length(absent()) > 0) stop("could not install ", toString(absent()))
R

#!/usr/bin/env bash
# Installs packages from conda-forge in a folder, unless that was done before.
#   conda.sh FOLDER PACKAGE...
set -euo pipefail

[[ ! -f $1/installed ]] || exit 0
if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "Install micromamba, mamba or conda; this needs ${*:2} from conda-forge." >&2
  exit 1
fi
"$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2 ||
  { echo "conda-forge cannot provide ${*:2} together." >&2 && exit 1; }
touch "$1/installed"

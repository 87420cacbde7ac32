#!/usr/bin/env bash
# Temporal's development server, for the end-to-end tests and the benchmark of the second host.
#
#   exports=$(e2e/temporal.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_TEMPORAL; all else goes to stderr.
# AX_E2E_CACHE changes where it is kept.
set -euo pipefail

cache=${AX_E2E_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ax-e2e}
PATH=$PATH:$cache/temporal/bin

say() { echo "temporal.sh: $*" >&2; }

if ! command -v temporal >/dev/null; then
  command -v micromamba >/dev/null ||
    { say "temporal is missing. Put it on PATH, or install micromamba (https://mamba.readthedocs.io) and this script will fetch it."; exit 1; }
  say "installing temporalio-cli"
  rm -rf "${cache:?}/temporal"
  micromamba create --yes --quiet --prefix "$cache/temporal" --override-channels --channel conda-forge temporalio-cli >&2
fi

printf 'export AX_E2E_TEMPORAL=%q\n' "$(command -v temporal)"

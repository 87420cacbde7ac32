#!/usr/bin/env bash
# Temporal's development server, for the end-to-end tests and the benchmark of the second host.
#
#   exports=$(e2e/temporal.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_TEMPORAL and the folder that the tests build ax in; all else goes to stderr.
# AX_E2E_CACHE changes where it is kept.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

conda_install temporal temporalio-cli

printf 'export AX_E2E_TEMPORAL=%q AX_E2E_TEMPORAL_BIN=%q\n' "$(command -v temporal)" "$cache/temporal-programs"

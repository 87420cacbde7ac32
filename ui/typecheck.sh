#!/usr/bin/env bash
# Checks the JSDoc types of all browser code under ui/. It needs npm, and keeps TypeScript outside the tree.
set -euo pipefail

version=5.9.3
folder=${AX_E2E_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ax-e2e}/typescript-$version
tsc=$folder/node_modules/.bin/tsc

[[ -x $tsc ]] || npm install --prefix "$folder" --no-audit --no-fund --ignore-scripts --silent "typescript@$version" >&2
exec "$tsc" --project "$(dirname "${BASH_SOURCE[0]}")" "$@"

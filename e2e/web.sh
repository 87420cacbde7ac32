#!/usr/bin/env bash
# What the tests of pages need: Chromium and a Korean font, and npm for ui/typecheck.sh.
#
#   exports=$(e2e/web.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_CHROMIUM; all else goes to stderr.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

has chromium || apt_install chromium
has npm || apt_install npm
[[ -n $(fc-list :lang=ko 2>/dev/null) ]] || apt_install fontconfig fonts-nanum

printf 'export AX_E2E_CHROMIUM=%q\n' "$(command -v chromium)"

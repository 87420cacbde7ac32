#!/usr/bin/env bash
# What the tests of pages need: Chromium and a Korean font, and npm for ui/typecheck.sh.
#
#   exports=$(e2e/web.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_CHROMIUM; all else goes to stderr.
set -euo pipefail

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

missing=()
command -v chromium >/dev/null || missing+=(chromium)
command -v npm >/dev/null || missing+=(npm)
[[ -n $(fc-list :lang=ko 2>/dev/null) ]] || missing+=(fontconfig fonts-nanum)

if ((${#missing[@]} > 0)); then
  command -v apt-get >/dev/null || { echo "web.sh: install ${missing[*]}" >&2; exit 1; }
  echo "web.sh: installing ${missing[*]}" >&2
  as_root apt-get -qq update >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2
fi

printf 'export AX_E2E_CHROMIUM=%q\n' "$(command -v chromium)"

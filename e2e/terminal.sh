#!/usr/bin/env bash
# What the tests of ax chat and ax lsp are driven by: tmux and Neovim.
#
#   exports=$(e2e/terminal.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_TMUX and AX_E2E_NVIM; all else goes to stderr.
set -euo pipefail

missing=()
command -v tmux >/dev/null || missing+=(tmux)
command -v nvim >/dev/null || missing+=(neovim)

if ((${#missing[@]} > 0)); then
  command -v apt-get >/dev/null || { echo "terminal.sh: install ${missing[*]}" >&2; exit 1; }
  echo "terminal.sh: installing ${missing[*]}" >&2
  sudo=$([[ $EUID == 0 ]] || echo sudo)
  $sudo apt-get -qq update >&2
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2
fi

printf 'export AX_E2E_TMUX=%q AX_E2E_NVIM=%q\n' "$(command -v tmux)" "$(command -v nvim)"

#!/usr/bin/env bash
# What the tests of ax chat and ax lsp are driven by: tmux and Neovim.
#
#   exports=$(e2e/terminal.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_TMUX and AX_E2E_NVIM; all else goes to stderr.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

has tmux || apt_install tmux
has nvim || apt_install neovim

printf 'export AX_E2E_TMUX=%q AX_E2E_NVIM=%q\n' "$(command -v tmux)" "$(command -v nvim)"

#!/usr/bin/env bash
# What e2e/typing needs: an X server, and programs to type, copy and be typed into. It prints nothing on stdout.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

has Xvfb && has xdotool && has xclip && has wish && exit
apt_install xvfb xdotool xclip tk libxfixes3 libxtst6

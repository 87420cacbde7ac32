#!/usr/bin/env bash
# What e2e/typing needs: an X server, and programs to type, copy and be typed into. It prints nothing on stdout.
set -euo pipefail

command -v Xvfb >/dev/null && command -v xdotool >/dev/null && command -v xclip >/dev/null && command -v wish >/dev/null && exit
root=(env)
((EUID == 0)) || root=(sudo env)
"${root[@]}" apt-get -qq update >&2
"${root[@]}" DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends xvfb xdotool xclip tk libxfixes3 libxtst6 >&2

#!/usr/bin/env bash
# What the tests and the benchmark of ax-desktop need: a display with a window manager, a session bus and WebKitGTK.
# It installs only what is missing, and prints nothing on stdout.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

if has apt-get; then
  apt_install xvfb openbox xcompmgr xdotool xclip libxtst6 dbus-daemon libwebkit2gtk-4.1-0 fonts-nanum
else
  say "install Xvfb, openbox, xcompmgr, xdotool, xclip, dbus-daemon and WebKitGTK 4.1"
fi

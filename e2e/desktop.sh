#!/usr/bin/env bash
# What the tests and the benchmark of ax-desktop need: a display with a window manager, a session bus and WebKitGTK.
# It installs only what is missing, and prints nothing on stdout.
set -euo pipefail

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

if ! command -v apt-get >/dev/null; then
  echo "desktop.sh: install Xvfb, openbox, xcompmgr, xdotool, dbus-daemon and WebKitGTK 4.1" >&2
  exit 0
fi

missing=()
for package in xvfb openbox xcompmgr xdotool dbus-daemon libwebkit2gtk-4.1-0 fonts-nanum; do
  [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
if ((${#missing[@]} > 0)); then
  echo "desktop.sh: installing ${missing[*]}" >&2
  as_root apt-get -qq update >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2
fi

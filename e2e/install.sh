# shellcheck shell=bash
# Sourced by the scripts that install what tests need. It writes only to stderr, as their stdout is evaluated.

cache=${AX_E2E_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ax-e2e}

say() { echo "${0##*/}: $*" >&2; }
die() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
  local package missing=() root=(env)
  for package; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  has apt-get || die "install what Debian calls ${missing[*]}"
  say "installing ${missing[*]}"
  ((EUID == 0)) || root=(sudo env)
  "${root[@]}" apt-get -qq update >&2
  "${root[@]}" DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2
}

# conda_install PROGRAM PACKAGE: puts a program on PATH, from conda-forge if it is missing.
conda_install() {
  PATH=$PATH:$cache/$1/bin
  has "$1" && return
  has micromamba || die "$1 is missing. Put it on PATH, or install micromamba (https://mamba.readthedocs.io) and this script will fetch it."
  say "installing $2"
  rm -rf "${cache:?}/$1"
  micromamba create --yes --quiet --prefix "$cache/$1" --override-channels --channel conda-forge "$2" >&2
}

# pip_install NAME MODULES REQUIREMENT...: makes $cache/NAME a Python environment that can import the modules.
pip_install() {
  local python=$cache/$1/bin/python
  "$python" -c "import $2" 2>/dev/null && return
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
  say "installing ${*:3}"
  python3 -m venv --clear "$cache/$1" >&2
  "$python" -m pip install --quiet --disable-pip-version-check "${@:3}" >&2
}

#!/usr/bin/env bash
# What the end-to-end tests of documents open them with: LibreOffice, poppler, a Korean font and Python's readers.
#
#   exports=$(e2e/office.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_PYTHON; all else goes to stderr.
# AX_E2E_CACHE changes where the Python environment is kept.
set -euo pipefail

cache=${AX_E2E_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ax-e2e}
python=$cache/office/bin/python
packages=(libreoffice-writer libreoffice-calc libreoffice-impress fonts-nanum poppler-utils)

say() { echo "office.sh: $*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_programs() {
  local package missing=()
  python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
  for package in "${packages[@]}"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]}"
  as_root apt-get -qq update
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}"
}

if command -v apt-get >/dev/null; then
  install_programs >&2
elif ! command -v soffice >/dev/null || ! command -v pdftotext >/dev/null; then
  say "put LibreOffice's soffice and poppler's pdftotext on PATH, and install a Korean font"
  exit 1
fi

if ! "$python" -c 'import docx, pptx, openpyxl' 2>/dev/null; then
  say "installing python-docx, python-pptx and openpyxl"
  python3 -m venv --clear "$cache/office" >&2
  "$python" -m pip install --quiet --disable-pip-version-check 'python-docx~=1.2' 'python-pptx~=1.0' 'openpyxl~=3.1' >&2
fi

printf 'export AX_E2E_PYTHON=%q\n' "$python"

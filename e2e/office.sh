#!/usr/bin/env bash
# What the end-to-end tests of documents open them with: LibreOffice, poppler, a Korean font and Python's readers.
#
#   exports=$(e2e/office.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_PYTHON; all else goes to stderr.
# AX_E2E_CACHE changes where the Python environment is kept.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

if has apt-get; then
  apt_install libreoffice-writer libreoffice-calc libreoffice-impress fonts-nanum poppler-utils
elif ! has soffice || ! has pdftotext; then
  die "put LibreOffice's soffice and poppler's pdftotext on PATH, and install a Korean font"
fi
pip_install office 'docx, pptx, openpyxl' 'python-docx~=1.2' 'python-pptx~=1.0' 'openpyxl~=3.1'

printf 'export AX_E2E_PYTHON=%q\n' "$cache/office/bin/python"

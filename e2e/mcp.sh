#!/usr/bin/env bash
# What the end-to-end tests of MCP and mail talk to: two reference servers, the official clients, and an SMTP server.
#
#   exports=$(e2e/mcp.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_MCP_NODE and AX_E2E_MCP_PYTHON; all else goes to stderr.
# AX_E2E_CACHE changes where they are kept.
set -euo pipefail

cache=${AX_E2E_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ax-e2e}
node=$cache/mcp-node
python=$cache/mcp-python/bin/python
servers=2026.8.31

say() { echo "mcp.sh: $*" >&2; }

missing=()
command -v npm >/dev/null || missing+=(nodejs npm)
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
if ((${#missing[@]} > 0)); then
  command -v apt-get >/dev/null || { say "install Node.js with npm, and Python with venv"; exit 1; }
  say "installing ${missing[*]}"
  sudo=$([[ $EUID == 0 ]] || echo sudo)
  $sudo apt-get -qq update >&2
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --yes --no-install-recommends "${missing[@]}" >&2
fi

if [[ ! -e $node/installed-$servers ]]; then
  say "installing the reference servers"
  mkdir -p "$node"
  npm install --prefix "$node" --silent --no-audit --no-fund --ignore-scripts \
    "@modelcontextprotocol/server-everything@$servers" "@modelcontextprotocol/server-filesystem@$servers" >&2
  touch "$node/installed-$servers"
fi

if ! "$python" -c 'import mcp, aiosmtpd' 2>/dev/null; then
  say "installing Python's MCP client and aiosmtpd"
  python3 -m venv --clear "$cache/mcp-python" >&2
  "$python" -m pip install --quiet --disable-pip-version-check 'mcp~=2.4' 'aiosmtpd~=1.4' >&2
fi

printf 'export AX_E2E_MCP_NODE=%q AX_E2E_MCP_PYTHON=%q\n' "$node" "$python"

#!/usr/bin/env bash
# What the end-to-end tests of MCP and mail talk to: two reference servers, the official clients, and an SMTP server.
#
#   exports=$(e2e/mcp.sh) && eval "$exports"
#
# It installs only what is missing, and prints AX_E2E_MCP_NODE and AX_E2E_MCP_PYTHON; all else goes to stderr.
# AX_E2E_CACHE changes where they are kept.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/install.sh"

node=$cache/mcp-node
servers=2026.8.31

has npm || apt_install nodejs npm
if [[ ! -e $node/installed-$servers ]]; then
  say "installing the reference servers"
  mkdir -p "$node"
  npm install --prefix "$node" --silent --no-audit --no-fund --ignore-scripts \
    "@modelcontextprotocol/server-everything@$servers" "@modelcontextprotocol/server-filesystem@$servers" >&2
  touch "$node/installed-$servers"
fi
pip_install mcp-python 'mcp, aiosmtpd' 'mcp~=2.4' 'aiosmtpd~=1.4'

printf 'export AX_E2E_MCP_NODE=%q AX_E2E_MCP_PYTHON=%q\n' "$node" "$cache/mcp-python/bin/python"

#!/usr/bin/env bash
# Install the MCP project's reference servers, its Inspector and its conformance suite.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/gateway
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge nodejs=26.10.0
PATH=$PWD/tools/bin:$PATH npm install --prefix . --no-audit --no-fund --no-package-lock --loglevel error \
  @modelcontextprotocol/conformance@0.1.16 \
  @modelcontextprotocol/inspector@2.19.0 \
  @modelcontextprotocol/server-everything@2026.8.31 \
  @modelcontextprotocol/server-filesystem@2026.8.31
cp "$script" installed

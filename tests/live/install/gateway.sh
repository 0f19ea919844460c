#!/usr/bin/env bash
# Install the MCP project's reference servers, its Inspector and its conformance suite.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda nodejs=26.10.0
from_npm \
  @modelcontextprotocol/conformance@0.1.16 \
  @modelcontextprotocol/inspector@2.19.0 \
  @modelcontextprotocol/server-everything@2026.8.31 \
  @modelcontextprotocol/server-filesystem@2026.8.31
mark_installed

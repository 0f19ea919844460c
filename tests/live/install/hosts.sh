#!/usr/bin/env bash
# Install the agent hosts that the live tests drive, the Node that Pi needs, and the hook benchmark's peer.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda nodejs=26.10.0 ripgrep
from_npm \
  @anthropic-ai/claude-code@2.1.358 \
  @openai/codex@0.177.4 \
  opencode-ai@1.19.5 \
  @earendil-works/pi-coding-agent@1.11.0 \
  cc-safety-net@2.4.5
mark_installed

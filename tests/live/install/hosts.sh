#!/usr/bin/env bash
# Install the agent hosts that the live tests drive, the Node that Pi needs, and the hook benchmark's peer.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/hosts
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge \
  nodejs=26.10.0 ripgrep
PATH=$PWD/tools/bin:$PATH npm install --prefix . --no-audit --no-fund --no-package-lock --loglevel error \
  @anthropic-ai/claude-code@2.1.358 \
  @openai/codex@0.177.4 \
  opencode-ai@1.19.5 \
  @earendil-works/pi-coding-agent@1.11.0 \
  cc-safety-net@2.4.5
cp "$script" installed

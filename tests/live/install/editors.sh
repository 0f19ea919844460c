#!/usr/bin/env bash
# Install Neovim and Helix.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/editors
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge \
  nvim=0.12.2 helix=25.07.1
cp "$script" installed

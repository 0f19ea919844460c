#!/usr/bin/env bash
# shfmt, an independent Bash parser that swc's own is held against. Debian 12 ships 3.6.0.
set -euo pipefail

target="$(cd "$(dirname "$0")/../../.." && pwd)/.live/shfmt"
[ -x "$target/shfmt" ] && exit
mkdir -p "$target"
if ! command -v shfmt >/dev/null; then
  apt-get update -qq
  apt-get install -y -qq shfmt
fi
cp "$(command -v shfmt)" "$target/shfmt"

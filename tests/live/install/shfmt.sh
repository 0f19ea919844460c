#!/usr/bin/env bash
# shfmt, an independent Bash parser that swc's own is held against. Debian 12 ships 3.6.0.
source "$(dirname "$0")/common.bash"
is_installed && exit

command -v shfmt >/dev/null || from_debian shfmt
cp "$(command -v shfmt)" shfmt
mark_installed

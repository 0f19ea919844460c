#!/usr/bin/env bash
# Install Debian's Chromium, which the studio's tests drive, unless the machine has one.
set -euo pipefail

command -v chromium chromium-browser >/dev/null && exit
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update --quiet
"${as_root[@]}" apt-get install --yes --quiet --no-install-recommends chromium fonts-dejavu-core

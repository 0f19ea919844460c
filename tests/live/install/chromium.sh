#!/usr/bin/env bash
# Install Debian's Chromium, which the studio's tests drive, unless the machine has one.
source "$(dirname "$0")/common.bash"

command -v chromium chromium-browser >/dev/null || from_debian chromium fonts-dejavu-core

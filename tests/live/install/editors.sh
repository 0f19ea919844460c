#!/usr/bin/env bash
# Install Neovim and Helix.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda nvim=0.12.2 helix=25.07.1
mark_installed

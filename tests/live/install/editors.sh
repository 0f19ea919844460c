#!/usr/bin/env bash
# Install Neovim, Helix, and VS Code as code-server, which brings the Node that packages the extension.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda nvim=0.12.2 helix=25.07.1 code-server=4.114.0
mark_installed

#!/usr/bin/env bash
# Install pre-commit, Graphviz, Mermaid, and what reads the TextMate grammar.
source "$(dirname "$0")/common.bash"
is_installed && exit

from_conda nodejs=26.10.0 graphviz actionlint
from_pip pre-commit==4.7.0
from_npm \
  mermaid@13.0.0 \
  vscode-oniguruma@2.0.1 \
  vscode-textmate@9.4.1
mark_installed

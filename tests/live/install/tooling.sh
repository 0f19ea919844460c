#!/usr/bin/env bash
# Install pre-commit, Graphviz, Mermaid, and what tests and packages the VS Code extension.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/tooling
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge \
  nodejs=26.10.0 graphviz actionlint
../../.venv/bin/python -m venv python
python/bin/pip install --quiet pre-commit==4.7.0
PATH=$PWD/tools/bin:$PATH npm install --prefix . --no-audit --no-fund --no-package-lock --loglevel error \
  mermaid@13.0.0 \
  vscode-oniguruma@2.0.1 \
  vscode-textmate@9.4.1
cp "$script" installed

#!/usr/bin/env bash
# Install PostgreSQL. The live tests start servers of their own.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/postgres
cmp --silent "$script" "$prefix/installed" && exit

mkdir -p "$prefix"
cd "$prefix"
micromamba create --yes --quiet --prefix "$PWD/tools" --override-channels --channel conda-forge postgresql=18.6
cp "$script" installed

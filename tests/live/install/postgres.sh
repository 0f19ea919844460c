#!/usr/bin/env bash
# Install PostgreSQL. The live tests start servers of their own.
set -euo pipefail

script=$(realpath "${BASH_SOURCE[0]}")
prefix=$(dirname "$script")/../../../.live/postgres
cmp --silent "$script" "$prefix/installed" && [ -x "$prefix/tools/bin/initdb" ] && exit

# It will not run as root and cannot be moved, and another user may be unable to enter the checkout.
umask 022
outside=$(mktemp --directory /var/tmp/swc-postgres-XXXXXX)
chmod 755 "$outside"
micromamba create --yes --quiet --prefix "$outside/tools" --override-channels --channel conda-forge postgresql=18.6

mkdir -p "$prefix"
cd "$prefix"
rm -rf tools
ln -s "$outside/tools" tools
cp "$script" installed

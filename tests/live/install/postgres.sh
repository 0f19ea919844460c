#!/usr/bin/env bash
# Install PostgreSQL. The live tests start servers of their own.
source "$(dirname "$0")/common.bash"
is_installed && [ -x tools/bin/initdb ] && exit

# It will not run as root and cannot be moved, and another user may be unable to enter the checkout.
umask 022
outside=$(mktemp --directory /var/tmp/swc-postgres-XXXXXX)
chmod 755 "$outside"
tools=$outside/tools from_conda postgresql=18.6
ln --symbolic --force --no-dereference "$outside/tools" tools
mark_installed

# What the install scripts share. Each installs into the folder under .live/ that has its own name.
set -euo pipefail

script=$(realpath "$0")
root=$(realpath "$(dirname "$script")/../../..")
prefix=$root/.live/$(basename "$script" .sh)
mkdir -p "$prefix"
cd "$prefix"

# A copy of the script marks its work as done, so a changed pin installs again.
is_installed() { cmp --silent "$script" installed; }
mark_installed() { cp "$script" installed; }

from_conda() {
  micromamba create --yes --quiet --prefix "${tools:-$PWD/tools}" --override-channels --channel conda-forge "$@"
}

from_npm() {
  PATH=$PWD/tools/bin:$PATH npm install --prefix . --no-audit --no-fund --no-package-lock --loglevel error "$@"
}

from_pip() {
  "$root/.venv/bin/python" -m venv python
  python/bin/pip install --quiet "$@"
}

from_debian() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install --yes -qq --no-install-recommends "$@"
}

#!/bin/sh
# Builds the archive, the npm tarball and the wheel for each target. See --help.
set -eu

command -v python3 >/dev/null || {
  echo "package.sh: python3 is not on PATH. The packages are put together by Python 3.9 or newer." >&2
  exit 1
}
exec python3 -B "$(dirname "$0")/../packaging/package.py" "$@"

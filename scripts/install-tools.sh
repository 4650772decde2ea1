#!/bin/sh
# Installs those of the named Debian packages and Rust targets that are missing.
set -eu

missing=
for name; do
  if rustc --print target-list | grep -qxF "$name"; then
    [ -d "$(rustc --print target-libdir --target "$name")" ] || rustup target add "$name"
  elif ! dpkg-query -W -f '${Status}' "$name" 2>/dev/null | grep -q ' installed$'; then
    missing="$missing $name"
  fi
done
[ -n "$missing" ] || exit 0

as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
$as_root apt-get update -qq
# shellcheck disable=SC2086 # The list is several words.
$as_root apt-get install -y -qq --no-install-recommends $missing

#!/usr/bin/env sh
# Runs the scanner for pre-commit, whose own Rust support would build all seven binaries.
set -eu

root=$(cd -P "$(dirname "$0")/.." && pwd)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
name=disabled-test-scanner

# An installed copy of this version saves the build, and the need for Rust.
for scanner in "$root/target/$name" "$name" "${CLAUDE_CONFIG_DIR:-${HOME:-}/.claude}/hooks/$name"; do
  if [ "$("$scanner" --version 2>/dev/null)" = "$name $version" ]; then
    exec "$scanner" "$@"
  fi
done

# pre-commit keeps one clone for each revision, so what is built in it never goes out of date.
built=$(CARGO_TARGET_DIR=$root/target/build sh "$root/scripts/build.sh" --bin "$name")
mv "$built/$name" "$root/target/"
rm -rf "$root/target/build"
exec "$root/target/$name" "$@"

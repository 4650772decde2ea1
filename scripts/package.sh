#!/bin/sh
# Builds the release archive for this platform, and prints its path. The folder in it installs with
# no cargo, and is also a Claude Code plugin.
set -eu
unset CDPATH

case $#:${1:-} in
  0: | 1:[!-]*) ;;
  *)
    echo "Usage: scripts/package.sh [DIRECTORY]  (the default is dist/ in cargo's target directory)" >&2
    exit 1
    ;;
esac

root=$(cd -P "$(dirname "$0")/.." && pwd)
binaries=$(sh "$root/scripts/build.sh")
host_dir=$(dirname "$binaries")
out=${1:-$(dirname "$host_dir")/dist}
version=$("$binaries/subagent-gate" --version)
name=subagent-gate-${version##* }-$(basename "$host_dir")

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$out" "$stage/$name/bin" "$stage/$name/hooks"

hooks=$(sed -n 's|.*/hooks/\([a-z-]*\).*|\1|p' "$root/settings.partial.json" | sort -u)
for binary in subagent-gate $hooks; do
  cp "$binaries/$binary" "$stage/$name/bin/"
done
cp "$root/hooks/hooks.json" "$stage/$name/hooks/"
for item in .claude-plugin agents rules skills docs \
  install.sh settings.partial.json README.md CHANGELOG.md LICENSE; do
  cp -R "$root/$item" "$stage/$name/"
done

# The variable keeps macOS from adding ._ files, which would be taken for prompts.
COPYFILE_DISABLE=1 tar -czf - -C "$stage" "$name" >"$stage/archive"
mv "$stage/archive" "$out/$name.tar.gz"
printf '%s\n' "$out/$name.tar.gz"

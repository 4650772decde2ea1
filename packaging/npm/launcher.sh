#!/bin/sh
# Runs the binary that this file is named after, for the plugin's hooks, which cannot wait for Node
# to start. npm installs only the package for this platform, so the pattern has one match.
name=${0##*/}
for package in "${0%/*}"/../node_modules/subagent-gate-*; do
  [ ! -x "$package/bin/$name" ] || exec "$package/bin/$name" "$@"
done

# A hook has no arguments, and stays quiet: the user was told when the session started.
[ $# -gt 0 ] || exec cat >/dev/null
echo "$name: the npm package with the binaries for $(uname -sm) is not installed" >&2
exit 3

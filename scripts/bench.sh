#!/bin/sh
# Times every binary beside its peers, and prints Markdown tables. Needs Node, npm, Python 3 and
# git; GNU time adds the memory column. For its arguments, see --help.
#
# BENCH_BINARIES names a directory of ready binaries to use in place of a release build, and
# BENCH_PEERS a directory for the peers in place of target/peers.
set -eu
unset CDPATH

root=$(cd -P "$(dirname "$0")/.." && pwd)
peers=${BENCH_PEERS:-$root/target/peers}
binaries=${BENCH_BINARIES:-$(sh "$root/scripts/build.sh")}

mkdir -p "$peers"
npm install --silent --prefix "$peers" --save-exact oxlint@1.100.0 @ast-grep/cli@0.51.3
[ -d "$peers/venv" ] || python3 -m venv "$peers/venv"
"$peers/venv/bin/pip" install --quiet --disable-pip-version-check \
  checkwash==0.9.0 proof-of-done==0.1.1 tampercheck==0.1.1

# The floor is linked as scripts/build.sh links the hooks.
static=
[ "$(uname)" != Linux ] ||
  static="-C target-feature=+crt-static -C relocation-model=static -C link-arg=-Wl,-z,separate-code"
# shellcheck disable=SC2086
echo 'fn main() {}' | rustc -O -C strip=symbols $static -o "$peers/empty" -

exec cargo run --quiet --manifest-path "$root/Cargo.toml" --package gate-bench -- \
  --binaries "$binaries" --peers "$peers" "$@"

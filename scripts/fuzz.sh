#!/bin/sh
# Fuzzes our own parsers, one at a time: scripts/fuzz.sh [TARGET...]
#
# FUZZ_SECONDS is the time for each (180). It needs cargo-fuzz and a C++ compiler, and works on
# stable Rust. The corpora and any failing input stay under target/fuzz.
set -eu
unset CDPATH

cd "$(dirname "$0")/.."
out=$PWD/target/fuzz

if ! cargo fuzz --version >/dev/null 2>&1; then
  echo "cargo-fuzz is missing. Run: cargo install cargo-fuzz --locked" >&2
  exit 1
fi
# shellcheck disable=SC2046 # The names hold no spaces.
[ $# -gt 0 ] || set -- $(cargo fuzz list)

for target; do
  corpus=$out/corpus/$target
  mkdir -p "$corpus" "$out/failures"
  case $target in
    summary) seeds=crates/shell/tests/fixtures ;;
    *) seeds=fuzz/seeds ;;
  esac
  nice cargo fuzz run --sanitizer none --debug-assertions --target-dir "$out" \
    "$target" "$corpus" "$seeds" -- \
    -max_total_time="${FUZZ_SECONDS:-180}" -timeout=5 -rss_limit_mb=1024 \
    -artifact_prefix="$out/failures/$target-"
done

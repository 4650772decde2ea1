#!/bin/sh
# Builds the release binaries, and prints their directory. All else goes to stderr.
set -eu
unset CDPATH

fail() {
  printf 'Cannot build subagent-gate: %s\n' "$1" >&2
  exit 1
}

# Turns 1.95.0 into 1095, which compares as a number.
ordinal() {
  rest=${1#*.}
  echo $((${1%%.*} * 1000 + ${rest%%.*}))
}

[ $# -eq 0 ] || fail "scripts/build.sh takes no arguments"
root=$(cd -P "$(dirname "$0")/.." && pwd)
target_dir=${CARGO_TARGET_DIR:-$root/target}
# As for cargo itself, a relative one starts from where the user stands.
case $target_dir in
  /* | ?:*) ;;
  *) target_dir=$PWD/$target_dir ;;
esac
cd "$root"

needed=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
command -v cargo >/dev/null ||
  fail "cargo is not on PATH. Install Rust $needed or newer from https://rustup.rs and open a new shell, or use a release archive."
about=$(cargo --version --verbose) ||
  fail "cargo does not run. With rustup, try: rustup default stable"
version=$(echo "$about" | sed -n 's/^cargo \([0-9]*\.[0-9]*\.[0-9]*\).*/\1/p')
[ "$(ordinal "${version:-0.0}")" -ge "$(ordinal "$needed")" ] ||
  fail "cargo ${version:-of an unknown version} is too old; it needs Rust $needed or newer. With rustup, run: rustup update stable"
host=$(echo "$about" | sed -n 's/^host: \([A-Za-z0-9_.-]*\).*/\1/p')
[ -n "$host" ] || fail "'cargo --version --verbose' names no host"

# CC may be several words, as in "ccache gcc".
compiler() {
  # shellcheck disable=SC2086
  ${CC:-cc} "$@" 2>/dev/null
}

# On Windows, cargo finds the compiler by other means.
case $host in
  *-windows-*) ;;
  *)
    compiler --version >/dev/null ||
      fail "there is no C compiler (${CC:-cc}), which the scanner's grammars need. Install build-essential or gcc, or on macOS run: xcode-select --install"
    ;;
esac

# Loading shared libraries would be a large part of a hook's running time. With --target, the flags
# stay away from build scripts and macros, which cannot be static.
case $host in
  *-linux-gnu*)
    if [ -f "$(compiler -print-file-name=libc.a)" ]; then
      export RUSTFLAGS="${RUSTFLAGS:+$RUSTFLAGS }-C target-feature=+crt-static -C relocation-model=static"
    else
      echo "There is no static libc, so the hooks are linked dynamically and start a little slower." >&2
    fi
    ;;
esac

echo "Building subagent-gate. The first build takes several minutes." >&2
cargo build --release --locked --package subagent-gate --bins --target "$host" --target-dir "$target_dir" >&2 ||
  fail "cargo failed; its messages are above."
printf '%s\n' "$target_dir/$host/release"

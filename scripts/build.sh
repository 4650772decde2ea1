#!/bin/sh
# Builds the binaries, and prints their directory. All else goes to stderr.
set -eu
unset CDPATH

usage="scripts/build.sh [--target TRIPLE] [--profile release|dist|dev] [--bin NAME] [--check]"

fail() {
  printf 'Cannot build subagent-gate: %s\n' "$1" >&2
  exit 1
}

# Turns 1.95.0 into 1095, which compares as a number.
ordinal() {
  rest=${1#*.}
  echo $((${1%%.*} * 1000 + ${rest%%.*}))
}

target=
profile=release
binaries=--bins
only_check=
while [ $# -gt 0 ]; do
  case $1:${2:-} in
    --target:?*) target=$2 && shift ;;
    --profile:?*) profile=$2 && shift ;;
    --bin:?*) binaries=--bin=$2 && shift ;;
    --check:*) only_check=yes ;;
    *) fail "the usage is $usage" ;;
  esac
  shift
done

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
  fail "cargo is not on PATH. Install Rust $needed or newer from https://rustup.rs and open a new shell, or use a package (docs/installing.md)."
about=$(cargo --version --verbose) ||
  fail "cargo does not run. With rustup, try: rustup default stable"
version=$(echo "$about" | sed -n 's/^cargo \([0-9]*\.[0-9]*\.[0-9]*\).*/\1/p')
[ "$(ordinal "${version:-0.0}")" -ge "$(ordinal "$needed")" ] ||
  fail "cargo ${version:-of an unknown version} is too old; it needs Rust $needed or newer. With rustup, run: rustup update stable"
host=$(echo "$about" | sed -n 's/^host: \([A-Za-z0-9_.-]*\).*/\1/p')
[ -n "$host" ] || fail "'cargo --version --verbose' names no host"
target=${target:-$host}

[ "$target" = "$host" ] || [ -d "$(rustc --print target-libdir --target "$target")" ] ||
  fail "Rust's standard library for $target is not installed. Run: rustup target add $target"

# The scanner's grammars are C, so each target needs a C compiler too.
cc=${CC:-cc}
build=build
need() {
  # shellcheck disable=SC2086 # CC may be several words, as in "ccache gcc".
  $1 --version >/dev/null 2>&1 || fail "there is no C compiler for $target ($1). $2"
}
case $host:$target in
  # Cargo finds the compiler by other means.
  *-windows-*:"$host") ;;
  *:"$host" | *-apple-darwin:*-apple-darwin)
    need "$cc" "Install build-essential or gcc, or on macOS run: xcode-select --install"
    ;;
  *:*-apple-darwin)
    need cargo-zigbuild "Run: pip install cargo-zigbuild ziglang"
    build=zigbuild
    ;;
  *:x86_64-pc-windows-gnu)
    need x86_64-w64-mingw32-gcc "On Debian, run: apt install gcc-mingw-w64-x86-64-win32"
    ;;
  *:*-unknown-linux-gnu)
    cc=${target%%-*}-linux-gnu-gcc
    need "$cc" "On Debian, run: apt install gcc-$(echo "${cc%-gcc}" | tr _ -)"
    export "CARGO_TARGET_$(echo "$target" | tr a-z- A-Z_)_LINKER=$cc"
    ;;
  *) fail "this script knows no way to build for $target on $host." ;;
esac

case $target in
  # Loading shared libraries would be a large part of a hook's running time. With --target, the
  # flags stay away from build scripts and macros, which cannot be static. Code on pages of its own
  # lies in memory as in the file, which lets the kernel map more of it at each page fault.
  *-linux-gnu*)
    if [ -f "$($cc -print-file-name=libc.a)" ]; then
      export RUSTFLAGS="${RUSTFLAGS:+$RUSTFLAGS }-C target-feature=+crt-static -C relocation-model=static -C link-arg=-Wl,-z,separate-code"
    elif [ "$profile" = dist ]; then
      fail "there is no static libc for $target, without which a package would not run on older systems. Install glibc-static or libc6-dev."
    else
      echo "There is no static libc, so the hooks are linked dynamically and start a little slower." >&2
    fi
    ;;
  # Otherwise the binaries ask for a macOS as new as the compiler.
  *-apple-darwin) export MACOSX_DEPLOYMENT_TARGET=11.0 ;;
esac
[ -z "$only_check" ] || exit 0

# Looking for warnings in the generated grammars takes GCC longer than compiling some of them.
export CFLAGS="${CFLAGS:+$CFLAGS }-w"

echo "Building subagent-gate for $target. The first build takes a few minutes." >&2
cargo "$build" --profile "$profile" --locked --package subagent-gate "$binaries" \
  --target "$target" --target-dir "$target_dir" >&2 ||
  fail "cargo failed; its messages are above."
[ "$profile" != dev ] || profile=debug
printf '%s\n' "$target_dir/$target/$profile"

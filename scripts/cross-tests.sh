#!/bin/sh
# Tries the builds for other platforms on Debian or Ubuntu, x86-64. Installs the tools that it lacks.
#
#   scripts/cross-tests.sh                 all of the below
#   scripts/cross-tests.sh wine            the crates', the installer's and the scanner's tests, as on Windows
#   scripts/cross-tests.sh wine ARGS...    `cargo test ARGS...`, as on Windows
#   scripts/cross-tests.sh qemu            the hooks for Linux on arm64, under doctor's probes
set -eu
cd "$(dirname "$0")/.."

sandbox=$(mktemp -d)
trap 'rm -rf "$sandbox"' EXIT

under_wine() {
  target=x86_64-pc-windows-gnu
  scripts/install-tools.sh wine wine64 gcc-mingw-w64-x86-64-win32 $target

  programs=${CARGO_TARGET_DIR:-target}/wine
  [ -e "$programs/git.exe" ] || scripts/build-windows-git.sh "$programs"
  x86_64-w64-mingw32-gcc -o "$programs/sh.exe" packaging/wine-sh.c -lshlwapi
  WINEPATH=Z:$(realpath "$programs" | sed 's|/|\\|g')

  # The prefix is the only Windows that the tests see, home included.
  export WINEPATH WINEPREFIX="$sandbox/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  export CLAUDE_CONFIG_DIR='C:\claude' CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="env HOME=$sandbox wine"
  trap 'wineserver -k || true; rm -rf "$sandbox"' EXIT
  # A server that stays saves each test program the start of Windows.
  mkdir "$WINEPREFIX"
  wineserver -p
  HOME=$sandbox wine winecfg -v win10 >/dev/null 2>&1
  system=$WINEPREFIX/drive_c/windows/system32
  [ -e "$system/bcryptprimitives.dll" ] ||
    x86_64-w64-mingw32-gcc -shared -o "$system/bcryptprimitives.dll" packaging/wine-random.c -ladvapi32

  if [ $# -gt 0 ]; then
    cargo test --locked --target $target "$@"
  else
    cargo test --locked --target $target --no-fail-fast --workspace --lib --test install --test it --test runners
    # The stand-in for sh cannot start a Windows program, as a git hook does.
    cargo test --locked --target $target --test main -- scanner:: sessions:: hooks::windows \
      hooks::load --skip as_a_git_hook
  fi
}

under_qemu() {
  target=aarch64-unknown-linux-gnu
  scripts/install-tools.sh qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross $target
  built=$(scripts/build.sh --target $target --profile dev)

  # The kernel may not hand these binaries to qemu by itself, so a script stands before each.
  mkdir "$sandbox/kit"
  for binary in "$built"/*; do
    if [ -f "$binary" ] && [ -x "$binary" ]; then
      script=$sandbox/kit/${binary##*/}
      printf '#!/bin/sh\n# subagent-gate\nexec qemu-aarch64 "%s" "$@"\n' "$binary" >"$script"
      chmod +x "$script"
    fi
  done
  cp "$built/subagent-gate" "$sandbox/kit/installer"
  cd "$sandbox"
  for command in install doctor uninstall; do
    HOME=$sandbox CLAUDE_CONFIG_DIR=$sandbox/.claude qemu-aarch64 kit/installer $command
  done
}

case ${1:-} in
  '') scripts/cross-tests.sh wine && scripts/cross-tests.sh qemu ;;
  wine) shift && under_wine "$@" ;;
  qemu) under_qemu ;;
  *)
    echo "Usage: scripts/cross-tests.sh [wine [ARGS...] | qemu]" >&2
    exit 1
    ;;
esac

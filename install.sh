#!/bin/sh
# Installs subagent-gate from a checkout, which it builds, or from a release archive.
set -eu
unset CDPATH

usage() {
  cat <<'EOF'
Usage: install.sh [--hooks-only | --uninstall] [--dry-run]

Installs subagent-gate in Claude Code's config directory: $CLAUDE_CONFIG_DIR, else ~/.claude.

      --hooks-only  Leave out the agents, the rule and the skills
      --uninstall   Remove what was installed
      --dry-run     Show what would change, and change nothing there
  -h, --help        Print help
EOF
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

# Stops before anything is changed, unless every binary of the archive runs here.
check_archive() {
  if [ "$(uname -s)" = Darwin ] && xattr -p com.apple.quarantine "$gate" >/dev/null 2>&1; then
    fail "macOS has quarantined this download, and will not run it. If you trust it, run:
  xattr -dr com.apple.quarantine \"$root\""
  fi
  [ -s "$gate" ] || fail "$gate is missing. Unpack the archive again"
  for binary in "$gate" "$root"/bin/*; do
    status=0
    said=$("$binary" --version 2>/dev/null) || status=$?
    [ "$status" -ne 0 ] || [ -z "$said" ] || continue
    [ -x "$binary" ] ||
      fail "$binary is not executable. Unpack the archive with tar, on a disk that can run programs"
    # A shell gives these two for a file that it cannot start, and 2 if it took it for a script.
    case $status:$binary in
      126:"$gate" | 127:"$gate" | 2:"$gate")
        fail "$binary does not run here: it is for another platform. Use the archive for $(uname -sm), or a checkout"
        ;;
    esac
    fail "$binary is damaged or cut short. Check the archive against SHA256SUMS, and unpack it again"
  done
}

action=install
hooks_only=
dry_run=
for option; do
  case $option in
    --hooks-only) hooks_only=$option ;;
    --uninstall) action=uninstall ;;
    --dry-run) dry_run=$option ;;
    -h | --help)
      usage
      exit 0
      ;;
    *) fail "unknown option '$option'; see install.sh --help" ;;
  esac
done
if [ "$action" = uninstall ] && [ -n "$hooks_only" ]; then
  fail "--hooks-only does not go with --uninstall, which removes all that was installed"
fi

# The readlink of older macOS has no -f.
script=$0
while [ -L "$script" ]; do
  link=$(readlink "$script")
  case $link in
    /*) script=$link ;;
    *) script=$(dirname "$script")/$link ;;
  esac
done
root=$(cd -P "$(dirname "$script")" && pwd)
installed=${CLAUDE_CONFIG_DIR:-${HOME:-}/.claude}/hooks/subagent-gate

if [ "$action" = uninstall ] && "$installed" --version >/dev/null 2>&1; then
  gate=$installed
elif [ -f "$root/Cargo.toml" ]; then
  binaries=$(sh "$root/scripts/build.sh")
  gate=$binaries/subagent-gate
else
  gate=$root/bin/subagent-gate
  check_archive
fi

"$gate" "$action" ${hooks_only:+"$hooks_only"} ${dry_run:+"$dry_run"}
if [ "$action" = install ] && [ -z "$dry_run" ]; then
  echo
  "$gate" doctor --after-install
fi

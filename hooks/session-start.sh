#!/bin/sh
# Gives the lead the plugin's rule, or tells the user that the plugin cannot work. The other hooks
# do nothing where their binary is missing, so this is the one place that says so.
gate=$CLAUDE_PLUGIN_ROOT/bin/subagent-gate
event=$(cat)

if "$gate" --version >/dev/null 2>&1; then
  exec "$gate" session-start
fi

# The session goes on after a compaction, and hooks that are installed need no plugin.
case $event in *'"source":"compact"'*) exit 0 ;; esac
[ ! -x "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/subagent-gate" ] || exit 0

printf '{"systemMessage":"subagent-gate: %s %s"}\n' \
  "the plugin has no binaries that run on $(uname -sm), so nothing is checked." \
  "Run ./install.sh in a checkout, or install a package for this platform (see docs/installing.md)."

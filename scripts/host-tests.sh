#!/bin/sh
# Runs the hooks under the real Claude Code client, against a scripted model. Needs Node, npm, tmux
# and Python, but no account or key. Arguments go to the test runner, such as a name to filter by.
#
# HOST_TESTS_BINARIES names a directory of ready binaries, such as target/debug, to use in place of
# a release build.
set -eu

client_version=2.1.358

fail() {
    echo "host-tests: $1" >&2
    exit 1
}

command -v node >/dev/null || fail "Node is not on PATH; the tests' sample project runs on it."
command -v tmux >/dev/null || fail "tmux is not on PATH; the tests of teammates run the client in it."

if [ -n "${HOST_TESTS_BINARIES:-}" ]; then
    HOST_TESTS_BINARIES=$(cd "$HOST_TESTS_BINARIES" && pwd)
fi
cd "$(dirname "$0")/.."

platform=$(node -p 'process.platform + "-" + process.arch')
if ldd --version 2>&1 | grep -q musl; then
    platform=$platform-musl
fi
package=@anthropic-ai/claude-code-$platform
package_dir=$PWD/target/host/node_modules/$package

if ! grep -qs "\"version\": *\"$client_version\"" "$package_dir/package.json"; then
    npm install --prefix target/host --save-exact --no-audit --no-fund "$package@$client_version" ||
        fail "npm could not fetch $package@$client_version."
fi

# The wheel is tried with uvx.
PATH=$PATH:$PWD/target/uv/bin
command -v uvx >/dev/null ||
    python3 -m pip install --quiet --target target/uv --constraint .ci/requirements.txt uv ||
    fail "pip could not fetch uv."

# The client has its PowerShell tool wherever pwsh is.
PATH=$PATH:$PWD/target/pwsh/bin
command -v pwsh >/dev/null ||
    micromamba create --yes --quiet --prefix "$PWD/target/pwsh" --channel conda-forge powershell ||
    fail "pwsh is not on PATH. Install PowerShell, or micromamba to have it fetched."

HOST_TESTS_CLIENT=$package_dir/claude
HOST_TESTS_BINARIES=${HOST_TESTS_BINARIES:-$(scripts/build.sh)}
export HOST_TESTS_CLIENT HOST_TESTS_BINARIES

# Each test runs a whole client, which takes a core and several hundred megabytes.
RUST_TEST_THREADS=2 exec cargo test -p gate-client-tests --features client --test host -- "$@"

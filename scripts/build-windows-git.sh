#!/bin/sh
# Builds DIRECTORY/git.exe for the tests under Wine, from this system's source package of git.
# It has git's built-in commands only, and takes a few minutes.
#
# Usage: scripts/build-windows-git.sh DIRECTORY
set -eu

mkdir -p "$1"
out=$(cd "$1" && pwd)
"$(dirname "$0")/install-tools.sh" gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev make xz-utils
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A list of sources of our own leaves the system's as it is.
apt-cache madison git | awk 'NR == 1 { sub("/", " ", $6); print "deb-src", $5, $6 }' >sources.list
mkdir -p lists/partial
set -- -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- \
  -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work"
apt-get "$@" update
apt-get "$@" source --download-only git
tar xf git_*.orig.tar.*z --strip-components 1

# MinGW names its headers in lower case.
sed -i -E 's/^#include <.*>/\L&/' wrapper.c compat/win32/*.c
tools=x86_64-w64-mingw32
make -s -j "$(nproc)" git.exe uname_S=MINGW uname_R=3 MSYSTEM=MINGW64 \
  CC=$tools-gcc AR=$tools-ar RC="$tools-windres -O coff" CFLAGS='-O0 -w' LDFLAGS=-static \
  NO_OPENSSL=1 NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 USE_LIBPCRE= USE_NED_ALLOCATOR=
mv git.exe "$out"

"""Builds the archive, the npm tarball and the wheel for each target, and prints their paths.

The packages for an npm registry go into npm/ below DIRECTORY. Nothing is published.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import formats
from contents import ROOT
from targets import TARGETS

CHECKSUMS = "SHA256SUMS"
PACKAGE_SUFFIXES = (".tar.gz", ".zip", ".tgz", ".whl")


def main() -> None:
    args = parse_args()
    triples: list[str] = list(dict.fromkeys(args.target or [host()]))
    if args.binaries and len(triples) > 1:
        sys.exit("package.sh: --binaries goes with one target")
    if not shutil.which("npm"):
        sys.exit("package.sh: npm is not on PATH, and it packs the npm tarballs. Install Node.js.")
    if not args.binaries:
        check_toolchains(triples, args.profile)

    out: Path = args.directory.resolve()
    for triple in triples:
        built = args.binaries or build(triple, args.profile)
        for package in (formats.archive, formats.npm_tarball, formats.wheel):
            write(package, out, built, triple)
        write(formats.npm_platform_package, out / "npm", built, triple)
    write(formats.npm_launcher, out / "npm")
    print(write_checksums(out))


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/package.sh", description=__doc__)
    parser.add_argument(
        "--target",
        action="append",
        choices=TARGETS,
        metavar="TRIPLE",
        help=f"may be repeated; the default is this machine. One of: {', '.join(TARGETS)}",
    )
    parser.add_argument("--profile", default="dist", help="cargo's profile; the default is dist")
    parser.add_argument(
        "--binaries", type=Path, metavar="FOLDER", help="pack these binaries, and build nothing"
    )
    parser.add_argument(
        "directory",
        nargs="?",
        type=Path,
        metavar="DIRECTORY",
        default=Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target") / "dist",
        help="the default is dist/ in cargo's target directory",
    )
    return parser.parse_args()


def host() -> str:
    if not shutil.which("rustc"):
        sys.exit("package.sh: rustc is not on PATH. Install Rust from https://rustup.rs")
    triple = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    if triple not in TARGETS:
        sys.exit(f"package.sh: there is no package for {triple}; see --help for the targets")
    return triple


def build_command(triple: str, profile: str) -> list[str]:
    return ["sh", str(ROOT / "scripts/build.sh"), "--target", triple, "--profile", profile]


def check_toolchains(triples: list[str], profile: str) -> None:
    """Names what each target lacks, before any time is spent on a build."""
    checks = [[*build_command(triple, profile), "--check"] for triple in triples]
    statuses = [subprocess.call(check) for check in checks]
    if any(statuses):
        sys.exit(1)


def build(triple: str, profile: str) -> Path:
    return Path(subprocess.check_output(build_command(triple, profile), text=True).rstrip("\n"))


def write(package: Callable[..., Path], out: Path, *args: object) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as stage:
        print(package(Path(stage), out, *args), flush=True)


def write_checksums(out: Path) -> Path:
    """Lists every package there, so that those of an earlier run for another target stay in."""
    files = sorted([*out.glob("subagent?gate-*"), *out.glob("npm/subagent-gate-*")])
    lines = [
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(out).as_posix()}\n"
        for file in files
        if file.name.endswith(PACKAGE_SUFFIXES)
    ]
    (out / CHECKSUMS).write_bytes("".join(lines).encode())
    return out / CHECKSUMS


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"package.sh: {error}")

"""The package formats. Each function fills an empty `stage` and writes one file into `out`."""

import base64
import hashlib
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import contents
from contents import BINARIES, COMMAND_LINES, MANIFEST, NAME, ROOT, VERSION
from targets import TARGETS, Target


def archive(stage: Path, out: Path, built: Path, triple: str) -> Path:
    name, target = f"{NAME}-{VERSION}-{triple}", TARGETS[triple]
    contents.add_product(stage / name, built, target)
    kind = "zip" if target.is_windows else "gztar"
    return Path(shutil.make_archive(str(out / name), kind, stage, name))


def npm_tarball(stage: Path, out: Path, built: Path, triple: str) -> Path:
    """The archive's folder as a package that needs no registry."""
    target = TARGETS[triple]
    contents.add_product(stage, built, target)
    commands = {name: f"bin/{target.executable(name)}" for name in COMMAND_LINES}
    packed = _npm_pack(stage, {"name": NAME, "bin": commands, **_npm_platform(target)})
    return Path(shutil.move(packed, out / f"{NAME}-{VERSION}-{triple}.tgz"))


def npm_platform_package(stage: Path, out: Path, built: Path, triple: str) -> Path:
    """The binaries alone, as an optional dependency of the launcher."""
    target = TARGETS[triple]
    contents.add_binaries(stage / "bin", built, target)
    shutil.copy(ROOT / "LICENSE", stage)
    packed = _npm_pack(stage, {"name": target.npm_package, **_npm_platform(target)})
    return Path(shutil.move(packed, out / packed.name))


def npm_launcher(stage: Path, out: Path) -> Path:
    """The package for a registry, which is also the plugin for every platform."""
    contents.add_plugin(stage)
    for name in BINARIES:
        contents.copy_program(ROOT / "packaging/npm/launcher.sh", stage / "bin" / name)
    commands = {name: f"cli/{name}.js" for name in COMMAND_LINES}
    for script in commands.values():
        contents.copy_program(ROOT / "packaging/npm/launcher.js", stage / script)

    platforms = {target.npm_package: target for target in TARGETS.values()}
    package = {
        "name": NAME,
        "version": VERSION,
        "bin": commands,
        "optionalDependencies": dict.fromkeys(platforms, VERSION),
    }
    # Claude Code installs a plugin's dependencies only from a lock file.
    locked = {
        f"node_modules/{name}": {"version": VERSION, "optional": True, **_npm_platform(target)}
        for name, target in platforms.items()
    }
    contents.write_json(
        stage / "npm-shrinkwrap.json",
        {"name": NAME, "version": VERSION, "lockfileVersion": 3, "packages": {"": package, **locked}},
    )
    packed = _npm_pack(stage, package)
    return Path(shutil.move(packed, out / packed.name))


def wheel(stage: Path, out: Path, built: Path, triple: str) -> Path:
    """The binaries as a wheel's scripts, which an installer puts side by side on PATH."""
    target, stem = TARGETS[triple], f"{NAME.replace('-', '_')}-{VERSION}"
    files = stage / "files"
    contents.add_binaries(files / f"{stem}.data/scripts", built, target)
    info = files / f"{stem}.dist-info"
    info.mkdir()
    shutil.copy(ROOT / "LICENSE", info)
    _write_lines(
        info / "METADATA",
        "Metadata-Version: 2.1",
        f"Name: {NAME}",
        f"Version: {VERSION}",
        f"Summary: {MANIFEST['description']}",
        f"License: {MANIFEST['license']}",
    )
    tags = [f"Tag: py3-none-{platform}" for platform in target.wheel_platform.split(".")]
    _write_lines(
        info / "WHEEL", "Wheel-Version: 1.0", f"Generator: {NAME}", "Root-Is-Purelib: false", *tags
    )
    rows = [_record_row(files, path) for path in sorted(files.rglob("*")) if path.is_file()]
    _write_lines(info / "RECORD", *rows, f"{info.name}/RECORD,,")
    zipped = shutil.make_archive(str(stage / stem), "zip", files)
    return Path(shutil.move(zipped, out / f"{stem}-py3-none-{target.wheel_platform}.whl"))


def _record_row(root: Path, path: Path) -> str:
    data = path.read_bytes()
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
    return f"{path.relative_to(root).as_posix()},sha256={digest},{len(data)}"


def _write_lines(path: Path, *lines: str) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _npm_platform(target: Target) -> dict[str, list[str]]:
    return {"os": [target.npm_os], "cpu": [target.npm_cpu]}


def _npm_pack(stage: Path, package: dict[str, Any]) -> Path:
    shared = {key: MANIFEST[key] for key in ("version", "description", "license")}
    contents.write_json(stage / "package.json", {**package, **shared})
    command = [shutil.which("npm") or "npm", "pack", "--json", "--no-update-notifier"]
    packed = subprocess.run(command, cwd=stage, check=True, stdout=subprocess.PIPE)
    filename: str = json.loads(packed.stdout)[0]["filename"]
    return stage / filename

"""What goes into the packages: the binaries, and the files that make a folder a plugin."""

import json
import re
import shutil
from pathlib import Path
from typing import Any

from targets import Target

ROOT = Path(__file__).resolve().parent.parent
MANIFEST_PATH = ".claude-plugin/plugin.json"
HOOKS_PATH = "hooks/hooks.json"
MANIFEST = json.loads((ROOT / MANIFEST_PATH).read_bytes())
NAME: str = MANIFEST["name"]
VERSION: str = MANIFEST["version"]

BINARIES = [NAME, *sorted(main.stem for main in (ROOT / "hooks").glob("*.rs"))]
COMMAND_LINES = [NAME, "status-validator", "disabled-test-scanner"]

PLUGIN_FOLDERS = [".claude-plugin", "agents", "rules", "skills", "docs"]
PLUGIN_FILES = [
    HOOKS_PATH,
    "hooks/session-start.sh",
    "settings.partial.json",
    "README.md",
    "CHANGELOG.md",
    "LICENSE",
]


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=2) + "\n", encoding="utf-8")


def copy_program(source: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)
    destination.chmod(0o755)


def add_binaries(folder: Path, built: Path, target: Target) -> None:
    for name in map(target.executable, BINARIES):
        copy_program(built / name, folder / name)


def add_plugin(folder: Path) -> None:
    """Copies all of the plugin but its binaries."""
    for name in PLUGIN_FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(".*", "*~"))
    (folder / "hooks").mkdir()
    for name in PLUGIN_FILES:
        shutil.copyfile(ROOT / name, folder / name)


def add_product(folder: Path, built: Path, target: Target) -> None:
    """Lays out the folder that is both a plugin and a source for the installer."""
    add_plugin(folder)
    add_binaries(folder / "bin", built, target)
    copy_program(ROOT / "install.sh", folder / "install.sh")
    if target.is_windows:
        _use_exec_form(folder / HOOKS_PATH)
        _use_exec_form(folder / MANIFEST_PATH)


def _use_exec_form(path: Path) -> None:
    """Has the plugin's hooks run with no shell, since Windows may have none that reads them."""
    document = json.loads(path.read_bytes())
    for groups in document["hooks"].values():
        for hook in (hook for group in groups for hook in group["hooks"]):
            binary = re.search(r"/bin/([a-z-]+)", hook["command"])
            name, args = (binary[1], []) if binary else (NAME, ["session-start"])
            hook.update(command=f"${{CLAUDE_PLUGIN_ROOT}}/bin/{name}.exe", args=args)
    write_json(path, document)

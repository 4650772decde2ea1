"""The platforms that get packages, under the names that Rust, npm and Python have for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    npm_os: str
    npm_cpu: str
    wheel_platform: str

    @property
    def is_windows(self) -> bool:
        return self.npm_os == "win32"

    @property
    def npm_package(self) -> str:
        return f"subagent-gate-{self.npm_os}-{self.npm_cpu}"

    def executable(self, name: str) -> str:
        return f"{name}.exe" if self.is_windows else name


def _linux(arch: str) -> str:
    # The binaries are static, so they run under glibc and musl alike.
    return f"manylinux_2_17_{arch}.musllinux_1_1_{arch}"


TARGETS = {
    "x86_64-unknown-linux-gnu": Target("linux", "x64", _linux("x86_64")),
    "aarch64-unknown-linux-gnu": Target("linux", "arm64", _linux("aarch64")),
    "aarch64-apple-darwin": Target("darwin", "arm64", "macosx_11_0_arm64"),
    "x86_64-apple-darwin": Target("darwin", "x64", "macosx_11_0_x86_64"),
    "x86_64-pc-windows-gnu": Target("win32", "x64", "win_amd64"),
    "x86_64-pc-windows-msvc": Target("win32", "x64", "win_amd64"),
}

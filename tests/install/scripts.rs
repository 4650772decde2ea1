//! install.sh and the scripts that build and package, with a stand-in for cargo.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use crate::home::{FRAGMENT, Home, binaries, link_binaries, put, put_script, stdout};

const LINUX: &str = "x86_64-unknown-linux-gnu";

/// A home whose PATH has the basic tools, a cargo that only takes notes, and a C compiler.
struct Workshop {
    home: Home,
}

impl Workshop {
    fn new(version: &str, host: &str) -> Self {
        let shop = Self { home: Home::real() };
        let tools =
            "basename cat chmod cp dirname gzip mkdir mktemp mv readlink rm sed sh sort tar uname";
        let link = format!(
            r#"mkdir "$0" && for tool in {tools}; do ln -s "$(command -v $tool)" "$0"; done"#
        );
        shop.home.command("/bin/sh").args(["-c", &link]).arg(shop.tool("")).assert().success();
        let cargo = format!(
            r#"case $1 in
              --version) printf 'cargo {version} (abc 2026-01-01)\nhost: {host}\n' ;;
              *) echo "$RUSTFLAGS|$*" >"$HOME/../cargo.log" ;;
            esac"#
        );
        put_script(&shop.tool("cargo"), &cargo);
        put_script(&shop.tool("cc"), r#"echo "$0""#);
        link_binaries(&shop.home.project.join("build output").join(host).join("release"));
        shop
    }

    fn current() -> Self {
        Self::new("2.0.0-nightly", LINUX)
    }

    fn tool(&self, name: &str) -> PathBuf {
        self.home.outside("tools").join(name)
    }

    /// A script, by its path in the checkout or an absolute one.
    fn script(&self, path: impl AsRef<Path>) -> Command {
        let mut command = self.home.command(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
        command.env("PATH", self.tool("")).env("CARGO_TARGET_DIR", "build output");
        command
    }

    /// The flags and arguments of the last build, which is then forgotten.
    fn take_build(&self) -> Option<String> {
        let log = self.home.outside("cargo.log");
        fs::read_to_string(&log).ok().inspect(|_| fs::remove_file(&log).unwrap())
    }
}

#[test]
fn install_sh_builds_installs_examines_and_uninstalls_with_no_second_build() {
    let shop = Workshop::current();
    let link = shop.home.outside("a link");
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/install.sh"), &link).unwrap();
    shop.script(&link).arg("--dry-run").assert().success().stdout(contains("Dry run"));
    assert!(!shop.home.config.exists());

    shop.script(&link)
        .arg("--hooks-only")
        .assert()
        .success()
        .stdout(contains("No problems found."));
    assert!(shop.take_build().unwrap().contains("|build --release --locked "));
    assert_eq!(
        (shop.home.read("settings.json"), shop.home.has("agents")),
        (FRAGMENT.into(), false)
    );

    shop.script(&link).arg("--uninstall").assert().success();
    assert_eq!((shop.take_build(), shop.home.config.exists()), (None, false));
}

#[test]
fn a_problem_that_is_not_ours_does_not_fail_the_install_and_one_that_is_does() {
    let shop = Workshop::current();
    link_binaries(&shop.home.config.join("hooks"));
    shop.home.write("settings.json", r#"{"disableAllHooks": true}"#);
    shop.script("install.sh")
        .assert()
        .success()
        .stdout(contains("disableAllHooks").and(contains("The install succeeded.")));

    put_script(
        &shop.home.project.join("build output").join(LINUX).join("release/review-gate"),
        "exit 1",
    );
    shop.script("install.sh").assert().code(1).stdout(contains("review-gate does not run"));
}

#[test]
fn options_are_answered_before_any_build() {
    let shop = Workshop::current();
    shop.script("install.sh").arg("--help").assert().success().stdout(contains("--uninstall"));
    for (script, args, message) in [
        ("install.sh", &["--dry-run", "--hook-only"][..], "unknown option '--hook-only'"),
        ("install.sh", &["--uninstall", "--hooks-only"], "does not go with"),
        ("scripts/package.sh", &["--help"], "Usage"),
    ] {
        shop.script(script).args(args).assert().code(1).stderr(contains(message));
    }
    assert_eq!(shop.take_build(), None);
}

#[test]
fn a_missing_or_old_tool_is_named() {
    let needed = format!("Rust {} or newer", env!("CARGO_PKG_RUST_VERSION"));
    for (version, absent, message) in [
        ("1.9.0", None, format!("cargo 1.9.0 is too old; it needs {needed}")),
        ("1.100.0", Some("cargo"), format!("cargo is not on PATH. Install {needed}")),
        ("1.100.0", Some("cc"), "no C compiler".to_owned()),
    ] {
        let shop = Workshop::new(version, LINUX);
        absent.inspect(|tool| fs::remove_file(shop.tool(tool)).unwrap());
        shop.script("install.sh").assert().code(1).stderr(contains(message));
        assert_eq!((shop.take_build(), shop.home.config.exists()), (None, false));
    }
}

#[test]
fn the_build_is_static_where_glibc_allows_it() {
    let linked_statically = "-g -C target-feature=+crt-static -C relocation-model=static|";
    for (host, has_static_libc, flags) in [
        (LINUX, true, linked_statically),
        (LINUX, false, "-g|"),
        ("aarch64-apple-darwin", true, "-g|"),
    ] {
        let shop = Workshop::new("2.0.0", host);
        if !has_static_libc {
            put_script(&shop.tool("cc"), "echo libc.a");
        }
        let directory =
            stdout(shop.script("scripts/build.sh").env("RUSTFLAGS", "-g").assert().success());
        assert!(
            directory.starts_with('/')
                && directory.ends_with(&format!("/project/build output/{host}/release\n"))
        );
        let build = shop.take_build().unwrap();
        assert!(build.starts_with(flags) && build.contains(&format!("--target {host}")), "{build}");
    }
}

#[test]
fn the_archive_is_a_plugin_and_installs_with_no_cargo() {
    let shop = Workshop::current();
    // Small scripts stand in for the binaries, which would take long to compress.
    for name in binaries() {
        let built = shop.home.project.join("build output").join(LINUX).join("release").join(name);
        put_script(&built, &format!("echo {name} 1.2.3"));
    }
    let archive = stdout(shop.script("scripts/package.sh").assert().success());
    shop.home.command("tar").args(["-xzf", archive.trim_end()]).assert().success();
    let folder = shop.home.project.join(format!("subagent-gate-1.2.3-{LINUX}"));
    for path in [
        ".claude-plugin/plugin.json",
        "hooks/hooks.json",
        "agents/implementer.md",
        "skills/review-gate/SKILL.md",
    ] {
        assert!(folder.join(path).is_file(), "{path}");
    }
    for name in binaries() {
        shop.home.command(folder.join("bin").join(name)).assert().stdout(format!("{name} 1.2.3\n"));
        fs::remove_file(folder.join("bin").join(name)).unwrap();
    }

    fs::remove_file(shop.tool("cargo")).unwrap();
    put(&folder.join("bin/subagent-gate"), "for another platform");
    shop.script(folder.join("install.sh")).assert().code(1).stderr(contains("does not run here"));
    fs::remove_dir_all(folder.join("bin")).unwrap();
    link_binaries(&folder.join("bin"));
    shop.script(folder.join("install.sh"))
        .assert()
        .success()
        .stdout(contains("No problems found."));
}

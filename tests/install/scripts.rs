//! install.sh and the scripts that build, with a stand-in for cargo.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use crate::home::{FRAGMENT, Home, link_binaries, put, stdout};
use crate::unix::put_script;

const LINUX: &str = "x86_64-unknown-linux-gnu";

/// A home whose PATH has the basic tools, a cargo that only takes notes, and a C compiler.
struct Workshop {
    home: Home,
}

impl Workshop {
    fn new(version: &str, host: &str) -> Self {
        let shop = Self { home: Home::real() };
        let tools = "cat cp dirname mkdir mv readlink rm sed sh tr uname";
        let link = format!(
            r#"mkdir "$0" && for tool in {tools}; do ln -s "$(command -v $tool)" "$0"; done"#
        );
        shop.home.command("/bin/sh").args(["-c", &link]).arg(shop.tool("")).assert().success();
        let cargo = format!(
            r#"case $1 in
              --version) printf 'cargo {version} (abc 2026-01-01)\nhost: {host}\n' ;;
              *) echo "$RUSTFLAGS|$*|$MACOSX_DEPLOYMENT_TARGET" >"$HOME/../cargo.log" ;;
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
    assert!(shop.take_build().unwrap().contains("|build --profile release --locked "));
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
        ("scripts/build.sh", &["--target"], "the usage is"),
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
    let linked_statically = "-g -C target-feature=+crt-static -C relocation-model=static -C link-arg=-Wl,-z,separate-code|";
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
fn a_foreign_target_is_built_once_it_lacks_nothing() {
    for (target, compiler, build) in [
        ("aarch64-apple-darwin", "cargo-zigbuild", "|zigbuild --profile dist "),
        (
            "aarch64-unknown-linux-gnu",
            "aarch64-linux-gnu-gcc",
            "separate-code|build --profile dist ",
        ),
        ("x86_64-pc-windows-gnu", "x86_64-w64-mingw32-gcc", "|build --profile dist "),
    ] {
        let shop = Workshop::current();
        put_script(&shop.tool("rustc"), r#"echo "$HOME/std""#);
        let run = || {
            shop.script("scripts/build.sh").args(["--target", target, "--profile", "dist"]).assert()
        };
        run().code(1).stderr(contains(format!("rustup target add {target}")));
        fs::create_dir(shop.home.dir.join("std")).unwrap();
        run().code(1).stderr(contains(format!("no C compiler for {target} ({compiler})")));
        assert_eq!(shop.take_build(), None);

        put_script(&shop.tool(compiler), r#"echo "$0""#);
        run().success().stdout(contains(format!("/{target}/dist\n")));
        let log = shop.take_build().unwrap();
        assert!(log.contains(build), "{log}");
        assert_eq!(log.ends_with("|11.0\n"), target.ends_with("darwin"), "{log}");
    }
}

#[test]
fn an_archive_that_cannot_work_names_the_cause_and_changes_nothing() {
    type Damage = fn(&Workshop, &Path);
    let damages: [(Damage, &str); 6] = [
        (|_, bin| fs::remove_file(bin.join("subagent-gate")).unwrap(), "subagent-gate is missing"),
        (|_, bin| fs::remove_file(bin.join("review-gate")).unwrap(), "review-gate is missing"),
        (|_, bin| put_script(&bin.join("review-gate"), "kill -SEGV $$"), "review-gate is damaged"),
        (|_, bin| put_script(&bin.join("subagent-gate"), "exit 126"), "for another platform"),
        (
            |_, bin| {
                fs::remove_file(bin.join("review-gate")).unwrap();
                put(&bin.join("review-gate"), "unpacked without its mode");
            },
            "review-gate is not executable",
        ),
        (
            |shop, _| {
                put_script(&shop.tool("uname"), "echo Darwin");
                put_script(&shop.tool("xattr"), "echo '0083;65a1b2c3;Safari;'");
            },
            "xattr -dr com.apple.quarantine",
        ),
    ];
    for (damage, message) in damages {
        let shop = Workshop::current();
        let script = shop.home.outside("archive/install.sh");
        put_script(&script, include_str!("../../install.sh"));
        link_binaries(&shop.home.outside("archive/bin"));
        damage(&shop, &shop.home.outside("archive/bin"));
        shop.script(&script).assert().failure().stderr(contains(message));
        assert!(!shop.home.config.exists(), "{message}");
    }
}

#[test]
fn pre_commit_builds_only_the_scanner_and_only_once() {
    let shop = Workshop::current();
    let clone = shop.home.outside("clone");
    put(&clone.join("Cargo.toml"), include_str!("../../Cargo.toml"));
    put_script(&clone.join("scripts/build.sh"), include_str!("../../scripts/build.sh"));
    put_script(&clone.join("scripts/pre-commit.sh"), include_str!("../../scripts/pre-commit.sh"));
    link_binaries(&clone.join("target/build").join(LINUX).join("release"));
    put(&shop.home.project.join("a.test.js"), "it.skip('adds', () => { add(); });");
    let scan = || {
        let scan = shop.script(clone.join("scripts/pre-commit.sh")).arg("a.test.js").assert();
        scan.code(1).stdout(contains("a.test.js:1"));
        shop.take_build()
    };
    assert!(scan().unwrap().contains(" --bin=disabled-test-scanner --target "));
    assert_eq!(scan(), None);

    fs::remove_dir_all(clone.join("target")).unwrap();
    link_binaries(&shop.home.config.join("hooks"));
    assert_eq!(scan(), None, "an installed copy is used");
}

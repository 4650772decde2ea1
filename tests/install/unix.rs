//! What only Unix has: modes, symlinks, and a shell to paste the advice into.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;

use crate::home::{FRAGMENT, Home, LIVED_IN, binaries, entries_in, link_binaries, put, stdout};
use crate::settings::BACKUP;

/// Replaces `path` with a shell script. A child writes it: a file that this process had open for
/// writing while another test forked could not be run.
pub fn put_script(path: &Path, body: &str) {
    let write = r#"mkdir -p "${0%/*}" && rm -f "$0" && cat >"$0" && chmod +x "$0""#;
    Command::new("/bin/sh")
        .args(["-c", write])
        .arg(path)
        .write_stdin(format!("#!/bin/sh\n{body}\n"))
        .assert()
        .success();
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn symlinks_stay_symlinks() {
    for contents in [Some(LIVED_IN), None] {
        let home = Home::new();
        let (link, target) =
            (home.config.join("settings.json"), home.dir.join("dotfiles/claude.json"));
        fs::create_dir(&home.config).unwrap();
        fs::create_dir(home.dir.join("dotfiles")).unwrap();
        symlink("../dotfiles/hop", &link).unwrap();
        symlink(&target, home.dir.join("dotfiles/hop")).unwrap();
        contents.inspect(|contents| put(&target, contents));
        let before = home.tree();

        home.run(&["install"]).success();
        assert!(link.is_symlink());
        assert_eq!(entries_in(&fs::read_to_string(&target).unwrap()), entries_in(FRAGMENT));
        home.run(&["uninstall"]).success();
        assert_eq!(home.tree(), before);
    }
}

#[test]
fn a_symlink_that_leads_nowhere_is_refused() {
    for (target, message) in
        [("../unmounted/settings.json", "does not exist"), ("settings.json", "symbolic links")]
    {
        let home = Home::new();
        fs::create_dir(&home.config).unwrap();
        symlink(target, home.config.join("settings.json")).unwrap();
        let before = fs::read_dir(&home.config).unwrap().count();
        home.run(&["install"]).failure().stderr(contains(message));
        assert_eq!(fs::read_dir(&home.config).unwrap().count(), before);
    }
}

#[test]
fn the_mode_is_kept_and_copies_of_the_settings_are_private() {
    for wanted in [0o600, 0o640, 0o666] {
        let home = Home::with_settings(LIVED_IN);
        set_mode(&home.config.join("settings.json"), wanted);
        home.run(&["install", "--hooks-only"]).success();
        let modes = ["settings.json", BACKUP, "subagent-gate.install.json"]
            .map(|file| mode(&home.config.join(file)));
        assert_eq!(modes, [wanted, 0o600, 0o600]);
    }
}

#[test]
fn a_symlink_to_the_command_installs_the_binaries_beside_its_target() {
    let home = Home::new();
    symlink(&home.program, home.outside("link")).unwrap();
    home.command(home.outside("link")).arg("install").assert().success();
}

#[test]
fn a_running_hook_keeps_its_whole_binary_through_an_upgrade() {
    let home = Home::new();
    home.run(&["install"]).success();
    let (old, mut open) = (
        home.read("hooks/review-gate"),
        fs::File::open(home.config.join("hooks/review-gate")).unwrap(),
    );
    put(&home.kit.join("review-gate"), "a newer build");
    home.run(&["install"]).success();

    let mut seen = String::new();
    open.read_to_string(&mut seen).unwrap();
    assert_eq!((seen, home.read("hooks/review-gate")), (old, "a newer build".into()));
    assert!(binaries().all(|name| mode(&home.config.join("hooks").join(name)) & 0o100 != 0));
}

#[test]
fn the_advice_on_path_works_and_is_given_only_when_needed() {
    let home = Home::real();
    link_binaries(&home.config.join("hooks"));
    let said = stdout(home.run(&["install"]).success());
    let export = said.lines().find(|line| line.contains("export PATH")).unwrap();
    let script = format!(
        "{export}; status-validator --version && disabled-test-scanner --version && subagent-gate install"
    );
    home.command("/bin/sh").args(["-c", &script]).assert().success().stdout(contains("PATH").not());
}

#[test]
fn a_prompt_that_is_a_symlink_is_the_users() {
    let home = Home::new();
    fs::create_dir_all(home.config.join("agents")).unwrap();
    symlink("nowhere", home.config.join("agents/executor.md")).unwrap();
    let before = home.tree();
    home.run(&["install"]).success().stdout(contains("keep   agents/executor.md (yours)"));
    home.run(&["uninstall"]).success();
    assert_eq!(home.tree(), before);
}

#[test]
fn the_advice_does_not_count_on_the_path_that_npx_or_uvx_lends() {
    for lent in ["npx/node_modules/.bin", "uv/archive/environment/bin"] {
        let home = Home::working();
        put(&home.outside("uv/CACHEDIR.TAG"), "");
        put(&home.outside("uv/archive/environment/pyvenv.cfg"), "");
        link_binaries(&home.outside(lent));
        let mut install = home.command(&home.program);
        let install = install.arg("install").env("PATH", home.outside(lent)).assert();
        let said = stdout(install.stdout(contains("Not on PATH: subagent-gate")));
        let doctor = said.lines().last().unwrap();
        home.command("/bin/sh").args(["-c", doctor]).assert().stdout(contains("No problems"));
    }
}

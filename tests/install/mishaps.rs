//! Installers that are killed, run out of room, or meet each other.

use std::path::Path;
use std::thread;
use std::time::Instant;

use crate::home::{FRAGMENT, Home, LIVED_IN, binaries, entries_in};

/// Checks that the settings are either `before` or those of a `finished` install, that no entry is
/// dead, and that one more run leaves no trace of the mishap.
fn assert_recovers(home: &Home, before: &str, finished: &Home) {
    let settings = |home: &Home| home.tree().remove(Path::new(".claude/settings.json"));
    if home.read("settings.json") != before {
        assert_eq!(settings(home), settings(finished));
    }
    for path in binaries().map(|name| format!("hooks/{name}")) {
        if home.has(&path) || home.entries() > 0 {
            assert_eq!(home.read(&path), finished.read(&path));
        }
    }
    home.run(&["install"]).success();
    assert_eq!(home.tree(), finished.tree());
}

fn finished(home: Home) -> Home {
    home.run(&["install"]).success();
    home
}

#[test]
fn a_kill_at_any_moment_is_recovered_from() {
    let started = Instant::now();
    let finished = finished(Home::with_settings(LIVED_IN));
    let (duration, moments) = (started.elapsed(), 12);
    for moment in 0..moments {
        let home = Home::with_settings(LIVED_IN);
        let mut installer = home.start_install();
        thread::sleep(duration * moment / moments);
        installer.kill().unwrap();
        installer.wait().unwrap();
        assert_recovers(&home, LIVED_IN, &finished);
    }
}

/// A limit on file size ends a write half way, as a full disk does. It kills the writer, or with
/// its signal ignored makes the write fail.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_is_recovered_from() {
    use std::os::unix::process::ExitStatusExt;

    use crate::home::put;

    const BLOCK: usize = 512;
    let large = format!("{{\"note\": \"{}\"}}", "x".repeat(100 * BLOCK - 20));
    let fresh: &dyn Fn() -> Home = &|| {
        let home = Home::with_settings(LIVED_IN);
        put(&home.kit.join("review-gate"), format!("subagent-gate{}", " ".repeat(200 * BLOCK)));
        home
    };
    // Its record is written already, so the backup and the settings are the only writes.
    let unregistered: &dyn Fn() -> Home = &|| {
        let home = finished(Home::with_settings(&large));
        home.write("settings.json", &large);
        home
    };
    for (start, blocks, victim) in [
        (fresh, 1, "subagent-gate.install.json"),
        (fresh, 50, "hooks/review-gate"),
        (unregistered, 20, "settings.json.subagent-gate.bak"),
        (unregistered, 101, "settings.json"),
    ] {
        let finished = finished(start());
        for trap in ["", "trap '' XFSZ;"] {
            let home = start();
            let before = home.read("settings.json");
            let script = format!("{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" install");
            let run =
                home.process("/bin/sh").args(["-c", &script]).arg(&home.program).output().unwrap();
            let said = String::from_utf8_lossy(&run.stderr);
            let failed_there =
                said.contains(&format!("/{victim}: ")) && said.contains("running it again");
            assert!(
                !run.status.success() && (failed_there || run.status.signal().is_some()),
                "{victim}: {said}"
            );
            assert_recovers(&home, &before, &finished);
        }
    }
}

#[test]
fn installers_at_once_act_as_one() {
    let home = Home::with_settings(LIVED_IN);
    let before = home.tree();
    for mut installer in [(); 6].map(|()| home.start_install()) {
        assert!(installer.wait().unwrap().success());
    }
    assert_eq!(home.entries(), entries_in(FRAGMENT));
    assert_eq!(home.tree(), finished(Home::with_settings(LIVED_IN)).tree());
    home.run(&["uninstall"]).success();
    assert_eq!(home.tree(), before);
}

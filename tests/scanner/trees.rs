//! The command line on whole files and trees.

use std::process::Stdio;

use super::world::*;

const NONE: [&str; 0] = [];

#[test]
fn a_tree_is_scanned_in_order_without_what_is_ignored() {
    for world in [World::new(), World::without_git()] {
        world.write(".gitignore", "build/\n");
        for path in
            ["b/test_é x.py", ".tools/test_a.py", "build/test_a.py", "node_modules/test_a.py"]
        {
            world.write(path, skipped());
        }
        let found = [
            ".tools/test_a.py:8 skip test_total (blocking)",
            "b/test_é x.py:8 skip test_total (blocking)",
        ];
        assert_eq!(world.findings(&["."], ""), found);
        assert_eq!(world.findings(&["b", ".tools", "./b/test_é x.py"], ""), found);
        assert_eq!(
            world.findings(&["build/test_a.py"], ""),
            ["build/test_a.py:8 skip test_total (blocking)"]
        );
        assert_eq!(world.findings(&[FILE], ""), NONE);
    }
}

#[test]
fn fixtures_are_judged_from_the_top_of_the_project() {
    let world = World::new();
    world.write("fixtures/test_a.py", skipped());
    assert_eq!(world.findings(&["."], ""), ["fixtures/test_a.py:8 skip test_total"]);
    world.write("../fixtures/app/test_a.py", skipped());
    assert_eq!(world.cli(&["../fixtures/app"]).code, 1);
}

#[test]
fn waivers_and_the_configuration_allow_findings() {
    let world = World::new();
    world.write(FILE, skipped().replace("\"slow\")", "\"slow\")  # subagent-gate: allow"));
    world.write("legacy/deep/test_a.py", skipped());
    world.configure("[disabled-tests]\nallow = [\"legacy\"]\ntypo = 1\n");
    let ran = world.cli(&["."]);
    assert_eq!((ran.code, &*ran.stdout), (0, "Nothing blocking in 2 files; 2 allowed.\n"));
    assert!(ran.stderr.contains("subagent-gate.toml:3"), "{ran:?}");
}

#[test]
fn utf_16_after_a_bom_is_read() {
    let world = World::new();
    let text = format!("\u{feff}{}", skipped());
    world.write(FILE, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(world.findings(&["."], ""), ["test_cart.py:8 skip test_total (blocking)"]);
}

#[test]
fn what_was_not_checked_is_said() {
    let world = World::new();
    world.write("app.test.js", "it.skip('a',()=>{f()});".repeat(500));
    world.write(
        "test_wide.py",
        skipped().encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    world.write("test_huge.py", SOURCE.repeat(50_000));
    world.write("notes.txt", "");
    let ran = world.cli(&[".", "notes.txt"]);
    assert_eq!((ran.code, &*ran.stdout), (0, "Nothing blocking in 1 file; 4 files not checked.\n"));
    insta::assert_snapshot!(ran.stderr, @"
    disabled-test-scanner: not checked: app.test.js: minified
    disabled-test-scanner: not checked: notes.txt: not in a language that the scanner knows
    disabled-test-scanner: not checked: test_huge.py: larger than the limit of 8 MiB
    disabled-test-scanner: not checked: test_wide.py: binary, or not UTF-8
    ");
}

#[test]
fn what_cannot_run_exits_3_with_the_cause() {
    let world = World::new();
    for (args, cause) in [
        (&["nowhere"][..], "cannot read nowhere"),
        (&["--staged", "nowhere"], "cannot read nowhere"),
        (&["--since", "nowhere"], "no commit named \"nowhere\""),
        (&["--since", "HEAD~9"], "no commit named \"HEAD~9\""),
        (&["--since"], "a value is required"),
        (&["--staged", "--diff"], "cannot be used with"),
        (&["--format", "xml"], "invalid value"),
        (&["--bogus"], "unexpected argument"),
    ] {
        let ran = world.cli(args);
        assert!(ran.code == 3 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
    let ran = World::without_git().cli(&["--staged"]);
    assert!(ran.code == 3 && ran.stderr.contains("not in a git repository"), "{ran:?}");
}

#[test]
fn a_closed_stdout_does_not_change_the_result() {
    let world = World::new();
    world.write(FILE, skipped());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = world.program(crate::support::binary(SCANNER));
    let output = command.arg(".").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
#[cfg(unix)]
fn an_ignore_file_that_is_a_pipe_is_named_and_not_opened() {
    let world = World::without_git();
    world.write(FILE, skipped());
    world.sh("mkdir -p odd/below && mkfifo odd/.gitignore");
    let scan = |path| {
        let mut scanner = world.command(SCANNER);
        let ran = scanner.arg(path).timeout(std::time::Duration::from_secs(30)).assert();
        ran.code(3).stderr(predicates::str::contains("odd/.gitignore: not a regular file"))
    };
    scan(".").stdout(predicates::str::contains("\"test_total\" is skipped"));
    scan("odd");
    scan("odd/below");
    assert!(gate_base::walk::files(&world.project, 100).is_err());
}

#[test]
fn venv_is_left_out_only_if_it_is_a_virtual_environment() {
    let world = World::without_git();
    world.write("venv/test_a.py", skipped());
    assert_eq!(world.findings(&["."], ""), ["venv/test_a.py:8 skip test_total (blocking)"]);
    world.write("venv/pyvenv.cfg", "");
    assert_eq!(world.findings(&["."], ""), NONE);
}

//! The files that a call changes by name.

use std::path::PathBuf;

use gate_shell::Action;
use gate_shell::Writing::{self, Authored, Copied, Removed, Restored};

use crate::{actions, check};

fn writes((line, output): (&str, &str)) -> Vec<(PathBuf, Writing)> {
    let write = |it| if let Action::Write { path, how } = it { Some((path, how)) } else { None };
    actions(line, output).into_iter().filter_map(write).collect()
}

#[test]
#[rustfmt::skip]
fn a_write_has_its_absolute_path_and_its_kind() {
    let at = |path: &str, how| (PathBuf::from(path), how);
    check(&[
        (("sed -i s/a/b/ src/docs/views.py", ""), vec![at("/repo/src/docs/views.py", Authored)]),
        (("cd /main && sed -i s/a/b/ a.hh", ""), vec![at("/main/a.hh", Authored)]),
        (("sed -i s/a/b/ ../main/a.py", ""), vec![at("/main/a.py", Authored)]),
        (("mv a.py b.py", ""), vec![at("/repo/b.py", Copied), at("/repo/a.py", Removed)]),
        (("git checkout -- a.py", ""), vec![at("/repo/a.py", Restored)]),
        (("git checkout chore/next.js", "Switched to branch 'chore/next.js'"), vec![]),
        (("git checkout --theirs a.py", ""), vec![at("/repo/a.py", Restored)]),
    ], writes);
}

#[test]
#[rustfmt::skip]
fn a_command_that_failed_or_never_started_writes_nothing() {
    check(&[
        (("rm a.py", "Exit code 1\nrm: cannot remove 'a.py'"), vec![]),
        (("pytest && sed -i s/a/b/ a.py", "Exit code 1\n1 failed in 0.1s"), vec![]),
    ], writes);
}

#[test]
fn a_write_that_may_not_have_happened_is_left_to_the_disk() {
    for (line, output) in [
        ("[ -f a.py ] || echo x > a.py", ""),
        ("grep -q old a.py && sed -i s/old/new/ a.py", "Exit code 1"),
        ("if [ ! -f a.py ]; then echo x > a.py; fi", ""),
    ] {
        assert_eq!(actions(line, output), [Action::MayWrite { dir: "/repo".into() }], "{line}");
    }
    for (line, output) in [
        ("grep -q old a.py && sed -i s/old/new/ a.py", ""),
        ("grep -q old a.py && sed -i s/old/new/ a.py && pytest", "Exit code 1\n1 failed in 0.1s"),
        ("cd . && echo x > a.py; ls", ""),
    ] {
        assert_eq!(writes((line, output)), [("/repo/a.py".into(), Authored)], "{line}");
    }
}

#[test]
fn a_redirection_that_the_shell_refuses_is_a_failed_write() {
    for refusal in [
        "/bin/bash: line 1: db/a.sql: No such file or directory",
        "(eval):1: permission denied: db/a.sql",
        "sh: 1: cannot create db/a.sql: Directory nonexistent",
    ] {
        let failed = Action::FailedWrite { path: "/repo/db/a.sql".into() };
        assert_eq!(actions("echo x > db/a.sql", &format!("Exit code 1\n{refusal}")), [failed]);
    }
}

//! The PowerShell tool, and paths as agents on Windows spell them. These need neither git nor `sh`.

use serde_json::json;

use super::{DONE, SPEC};
use crate::support::host::Host;
use crate::support::{Sandbox, assert_has};

const RED: &str = "FAILED test_retry.py::test_waits - assert 0\n1 failed in 0.1s";

fn host() -> Host {
    Host::in_sandbox(Sandbox::new())
}

#[test]
fn a_reviewers_checkout_in_powershell_is_denied() {
    let host = host();
    let reviewer = host.dispatch(SPEC, "Review");
    let tries = |command: &str| reviewer.uses("PowerShell", json!({"command": command}), || {});
    tries(r"git status; if ($?) { git checkout -- src\retry.py }").blocks("read-only");
    tries("Write-Host \"never `\"; git stash\"").passes();
}

#[test]
fn set_content_is_an_edit_and_get_content_excuses_no_red_run() {
    let host = host();
    let agent = host.dispatch("implementer", "Add retry");
    let runs = |command: &str, effect: &dyn Fn()| {
        agent.uses("PowerShell", json!({"command": command}), effect).passes();
    };
    runs(r"Set-Content src\retry.py 'x = 1'", &|| drop(host.write("src/retry.py", "x = 1\n")));
    agent.runs_and_fails("pytest", 1, RED);
    runs(r"Get-Content src\retry.py", &|| {});
    agent.stop(DONE).blocks("`pytest` failed");

    runs(r#"& "C:\Program Files\Python\python.exe" -m pytest"#, &|| {});
    let receipt = agent.report(DONE);
    assert_has(&receipt, "changed: src/retry.py");
    assert_has(&receipt, "-m pytest` passed");
}

#[test]
fn a_glob_with_backslashes_allows_a_disabled_test() {
    let host = host();
    host.write("tests/a.test.js", "test('waits', () => { wait(); });\n");
    let agent = host.dispatch("implementer", "Add retry\nallow-disabled-tests: tests\\*.js");
    agent.edit("tests/a.test.js", "test(", "test.skip(").passes();
    assert_has(&agent.report(DONE), "allowed");
}

#[test]
fn an_unquoted_path_with_spaces_leads_to_the_review() {
    let host = host();
    let reviewer = host.dispatch(SPEC, "Review");
    let path = host.write(host.home.join("review.md"), super::APPROVED);
    let reply = format!("Review written to {} as asked.", path.display());
    assert_has(&reviewer.report(&reply), "reported DONE");
}

#[cfg(windows)]
mod on_a_drive {
    use std::path::Path;

    use super::*;

    /// `C:\work` as `/c/work`.
    fn in_git_bash(path: &Path) -> String {
        let path = gate_base::files::slashed(path);
        format!("/{}{}", path[..1].to_lowercase(), &path[2..])
    }

    #[test]
    fn git_bash_paths_name_the_same_places() {
        let host = host();
        let reviewer = host.dispatch(SPEC, "Review");
        let stash = format!("cd '{}' && git stash", in_git_bash(&host.project));
        reviewer.tries(&stash).blocks("read-only");

        let path = host.write(host.home.join("review.md"), crate::hooks::APPROVED);
        let reply = format!("Review written to {}", in_git_bash(&path));
        assert_has(&reviewer.report(&reply), "reported DONE");
    }

    #[test]
    fn a_red_probe_in_a_temporary_directory_says_nothing_of_the_project() {
        let host = host();
        let agent = host.dispatch("implementer", "Add retry").fixes("retry.py");
        agent.runs_and_fails("pytest 'C:/Users/A B/AppData/Local/Temp/test_retry.py'", 1, RED);
        assert_has(&agent.report(DONE), "passed (2)");
    }
}

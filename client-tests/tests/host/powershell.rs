//! The PowerShell tool is checked as Bash is. These need `pwsh` on PATH.

use gate_client_tests::{Agent, LEAD, Script, Session};

use crate::project::*;

fn play(lead: Script) -> (Session, String) {
    let mut sandbox = installed();
    sandbox.set_env("CLAUDE_CODE_USE_POWERSHELL_TOOL", "1");
    sandbox.set_env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    sandbox.set_env("POWERSHELL_UPDATECHECK", "Off");
    (sandbox.play(lead), sandbox.shell("cat cart.js"))
}

fn replace(old: &str, new: &str) -> String {
    format!("(Get-Content .\\cart.js) -replace '{old}', '{new}' | Set-Content .\\cart.js")
}

#[test]
fn edits_runs_and_a_reviewers_checkout_are_seen() {
    let run_tests = "& 'node' --test 2>&1 | Select-Object -Last 12";
    let implementer = Script::new()
        .powershell(&replace("item.price", "item.price + item.quantity"))
        .powershell(run_tests)
        .powershell("Get-Content cart.test.js")
        .say(DONE)
        .powershell(&replace("price . item", "price * item"))
        .powershell(run_tests)
        .say(DONE);
    let reviewer =
        Script::new().powershell("git status; if ($?) { git checkout -- cart.js }").say(PASS);
    let reviewer = Agent::new("spec", SPEC_REVIEWER, "Review cart.js.", reviewer);

    let (session, cart) = play(Script::new().dispatch(builder(implementer)).dispatch(reviewer));
    assert_one(&session.blocks("builder"), &["`node --test` failed"]);
    let receipt = &session.notes(LEAD)[0];
    assert!(receipt.contains("cart.js") && receipt.contains("passed (2)"), "{receipt}");
    assert_one(&session.denials("spec"), &["git checkout"]);
    assert!(cart.contains("price * item.quantity"), "{cart}");
}

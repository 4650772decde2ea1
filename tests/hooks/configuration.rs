//! Levels, the off switch, mistakes and added roles.

use serde_json::json;

use super::{APPROVED, DONE, QUALITY, SPEC};
use crate::support::assert_has;
use crate::support::host::Host;
use crate::support::{Answer, Sandbox};

#[test]
fn the_project_overrides_the_user() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.config.join("subagent-gate.toml"), "[checks]\nempty-report = 'off'");
    assert!(sandbox.hook("subagent-stop-check", &json!({})).is_silent());
    sandbox.configure("[checks]\nempty-report = 'block'");
    assert_has(sandbox.hook("subagent-stop-check", &json!({})).block().unwrap(), "is empty");
}

#[test]
fn the_environment_turns_everything_off() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("subagent-stop-check");
    let event = r#"{"session_id":"s","agent_id":"a"}"#;
    assert!(Answer::of(command.env("SUBAGENT_GATE", "off").write_stdin(event)).is_silent());
    assert!(!sandbox.state().exists());
}

#[test]
fn a_mistake_is_named_and_the_default_applies() {
    let host = Host::new();
    host.configure("[checks]\nempty-report = 'sometimes'");
    let answer = host.hook("subagent-stop-check", &json!({}));
    assert_has(answer.block().unwrap(), "the report is empty");
    assert_has(&answer.stderr, "subagent-gate.toml:2: `empty-report` should be");
    let receipt = host.dispatch("implementer", "Add retry").fixes("retry.py").report(DONE);
    assert_eq!(receipt.matches("subagent-gate.toml:2").count(), 1, "{receipt}");
}

#[test]
fn at_note_a_block_goes_to_the_lead_instead() {
    let host = Host::new();
    host.configure("[checks]\nstatus = 'note'\nreview-order = 'note'");
    let receipt = host.dispatch("implementer", "Add retry").fixes("retry.py").report("I did it.");
    assert_has(&receipt, "\nopen: the report states no status");
    let heard = host.attempt(QUALITY, "Review");
    heard.passes();
    assert_has(&heard.note, "no passing spec review");
}

#[test]
fn a_check_that_is_off_still_records_verdicts() {
    let host = Host::new();
    host.configure("[checks]\nstatus = 'off'\nevidence = 'off'\ndisabled-tests = 'off'");
    host.dispatch("implementer", "Add retry").fixes("retry.py").report(DONE);
    host.attempt(QUALITY, "Review").blocks("spec review");
    host.dispatch(SPEC, "Review").report(APPROVED);
    host.attempt(QUALITY, "Review").passes();
}

#[test]
fn the_lead_hears_of_a_changed_configuration_even_with_receipts_off() {
    let host = Host::new();
    let agent = host.dispatch("general-purpose", "Tidy up").edits(".claude/subagent-gate.toml");
    host.configure("[checks]\nreceipt = 'off'");
    assert_has(&agent.report("Tidied."), "changed the gate's configuration");
}

#[test]
fn a_configured_role_is_held_to_its_statuses() {
    let host = Host::new();
    host.configure("[roles.auditor]\nstatuses = { CLEAN = 'pass', TAINTED = 'fail' }");
    let agent = host.dispatch("auditor", "Audit the licences");
    agent.stop("I had a look.").blocks("TAINTED");
    assert_has(&agent.report("All MIT.\n\nStatus: CLEAN"), "reported CLEAN");
}

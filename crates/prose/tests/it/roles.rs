//! The table of roles, and what configuration adds to it.

use std::collections::BTreeMap;

use gate_prose::{Briefing, Duty, Outcome, Roles};

use crate::check;

fn roles(toml: &str) -> Roles {
    let file: BTreeMap<String, _> = toml::from_str(toml).unwrap();
    Roles::new(&file["roles"])
}

#[test]
fn a_type_gives_its_duty_with_any_scope_or_letter_case() {
    let cases = [
        ("implementer", Some(Duty::Implement)),
        ("kit:Spec-Compliance-Reviewer", Some(Duty::SpecReview)),
        ("kit:team:critic", Some(Duty::Advise)),
        ("implementer-2", None),
        ("general-purpose", None),
    ];
    check(cases, |agent_type| Roles::default().duty_of_type(agent_type));
}

#[test]
fn a_configured_role_has_its_own_statuses_and_sections() {
    let roles = roles(
        "[roles.auditor]\nstatuses = { SAFE = 'pass', AT_RISK = 'fail' }\nsections = ['Scope']",
    );
    let auditor = roles.by_name("auditor").unwrap();
    let wanted = "the section Scope, as headings or bold labels, and a line with `Status:` and then SAFE or AT_RISK (or NEEDS_CONTEXT, with what you lack)";
    assert_eq!(auditor.wanted(), wanted);
    assert!(!auditor.read_only && roles.duty_of_type("auditor").is_none());
    let cases = [
        ("## Scope\nThe pump.\n\nVerdict: at risk", (Some(Outcome::Fail), 0)),
        ("## Scope\nThe pump.\n\nSAFE", (Some(Outcome::Pass), 0)),
        ("## Scope\nThe pump.\n\nBLOCKED: no key", (Some(Outcome::Fail), 0)),
        ("## Scope\nThe pump.\n\nStatus: DONE", (None, 1)),
        ("SAFE", (Some(Outcome::Pass), 1)),
    ];
    check(cases, |report| {
        let reading = auditor.read(report, true);
        (reading.outcome, reading.problems.len())
    });
}

#[test]
fn a_configured_role_binds_only_an_agent_that_was_told() {
    let roles =
        roles("[roles.auditor]\nduty = 'review'\nstatuses = { SAFE = 'pass', AT_RISK = 'fail' }");
    let role = |agent_type, system_prompt| {
        roles.contract(&Briefing { agent_type, system_prompt, dispatch: None }).map(|it| it.role)
    };
    assert_eq!(role("auditor", Some("Look for holes.")), None);
    assert_eq!(role("auditor", None).as_deref(), Some("auditor"));
    assert_eq!(role("auditor", Some("SAFE or AT_RISK, nothing else.")).as_deref(), Some("auditor"));
    assert_eq!(role("helper", Some("End with SAFE or AT_RISK.")).as_deref(), Some("auditor"));
}

#[test]
fn configuration_extends_a_built_in_role_or_borrows_its_contract() {
    let roles = roles(
        "[roles.implementer]\nagents = ['coder']\nstatuses = { PARKED = 'concerns' }\n\
         [roles.checker]\nduty = 'spec-review'",
    );
    let coder = roles.by_name("coder").unwrap();
    assert_eq!(coder.role, "implementer");
    assert_eq!(coder.read("Status: PARKED", true).outcome, Some(Outcome::Concerns));
    assert_eq!(coder.read("Status: DONE", true).outcome, Some(Outcome::Pass));
    assert_eq!(
        roles.by_name("checker").unwrap().read("COMPLIANT", false).spec,
        Some(Outcome::Pass)
    );
}

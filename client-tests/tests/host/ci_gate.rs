//! The CI job in docs/sessions.md, run as it is written there.

use gate_client_tests::{Sandbox, Script};

use crate::project::*;

const PAGE: &str = include_str!("../../../docs/sessions.md");

fn job() -> &'static str {
    let (_, section) = PAGE.split_once("### A gate for CI").unwrap();
    section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0
}

#[test]
fn the_job_fails_on_a_red_run_and_passes_on_the_same_runner_once_that_is_fixed() {
    let sandbox = Sandbox::new(FILES);
    let wrong = Script::new().edit("cart.js", "sum, item)", "sum, item, _)").bash(RUN_TESTS);
    let (code, summary) = sandbox.run_job(job(), wrong.say("One test still fails."));
    assert!(summary.starts_with("## 1 item is open, and disclosed\n\n- **red**"), "{summary}");
    assert_eq!(code, Some(1));

    let (code, summary) = sandbox.run_job(job(), fix().say("It is fixed."));
    assert!(summary.starts_with("## Nothing is open\n"), "{summary}");
    assert_eq!(code, Some(0));
}

#[test]
fn the_job_does_not_pass_on_an_earlier_session() {
    let mut sandbox = Sandbox::new(FILES);
    assert_eq!(sandbox.run_job(job(), say("There is nothing to do.")).0, Some(0));
    sandbox.set_env("SUBAGENT_GATE", "off");
    assert_eq!(sandbox.run_job(job(), say("There is nothing to do.")).0, Some(3));
}

//! The built `status-validator` as a command line: `--report FILE --role ROLE`.

use crate::support::Sandbox;
use assert_cmd::assert::Assert;
use gate::report_cli::MAX_REPORT_BYTES;
use predicates::str::contains;
use serde_json::{Value, json};

const VALID: i32 = 0;
const NOT_VALID: i32 = 1;
const COULD_NOT_RUN: i32 = 3;

fn run(sandbox: &Sandbox, args: &[&str], stdin: impl Into<Vec<u8>>) -> Assert {
    sandbox.command("status-validator").args(args).write_stdin(stdin).assert()
}

/// The exit code and the JSON for a report on stdin.
fn judged(sandbox: &Sandbox, role: &str, report: &str) -> (i32, Value) {
    let run =
        run(sandbox, &["--report", "-", "--role", role, "--format", "json"], report).stderr("");
    let output = run.get_output();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn every_role_has_a_valid_report_and_rejects_prose() {
    let sandbox = Sandbox::new();
    for (role, report, status, outcome) in [
        ("implementer", "Status: Complete", Some("DONE"), "pass"),
        ("Implementer", "DONE_WITH_CONCERNS: it is slow", Some("DONE_WITH_CONCERNS"), "concerns"),
        ("spec-reviewer", "Spec: ✅\nQuality: needs fixes", Some("COMPLIANT"), "pass"),
        ("quality-reviewer", "Spec: ✅\nQuality: needs fixes", Some("ISSUES_FOUND"), "fail"),
        ("reviewer", "NEEDS_CONTEXT: I have no diff", Some("NEEDS_CONTEXT"), "needs-context"),
        ("executor", "Changed: a.rs\nChecked: tests\nDeviations: none", None, "pass"),
        ("critic", "Recommendation: wait\nReasoning: cheap\nRisks/unknowns: few", None, "pass"),
    ] {
        let expected = json!({"status": status, "outcome": outcome, "problems": []});
        assert_eq!(judged(&sandbox, role, report), (VALID, expected), "{role}");
        let (code, prose) = judged(&sandbox, role, "It looks fine.");
        assert_eq!((code, &prose["outcome"]), (NOT_VALID, &Value::Null), "{role}");
    }
}

#[test]
fn json_gives_each_problem() {
    let expected =
        json!({"status": null, "outcome": null, "problems": ["the report states no status"]});
    assert_eq!(judged(&Sandbox::new(), "implementer", ""), (NOT_VALID, expected));
}

#[test]
fn text_is_the_default_and_says_what_is_wanted() {
    let (sandbox, args) = (Sandbox::new(), ["--report", "-", "--role", "implementer"]);
    run(&sandbox, &args, "BLOCKED: no key")
        .code(VALID)
        .stdout("valid\nstatus: BLOCKED\noutcome: fail\n");
    run(&sandbox, &args, "I fixed it.").code(NOT_VALID).stdout(
        "not valid\nstatus: none\noutcome: none\nproblem: the report states no status\n\
         wanted: a line with `Status:` and then DONE, DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT\n",
    );
}

#[test]
fn a_file_saved_on_windows_reads_like_any_other() {
    let sandbox = Sandbox::new();
    sandbox.write("my répört.md", "\u{feff}## Status\r\n\r\nDONE\r\n");
    run(&sandbox, &["--report", "my répört.md", "--role", "implementer"], "")
        .code(VALID)
        .stdout("valid\nstatus: DONE\noutcome: pass\n");
}

#[test]
fn a_question_counts_unless_the_report_tells_of_work() {
    let sandbox = Sandbox::new();
    let long = format!("{}\n\nWhich of the two pumps?", "I read one more file. ".repeat(80));
    for (report, code) in [
        ("Which pump?", VALID),
        ("I changed nothing. Which pump?", VALID),
        (&long, VALID),
        ("I rewrote the pump. Shall I do the valve too?", NOT_VALID),
        ("# Pump\n## Work\nA valve.\n## Tests\nFour.\n## Open\nLitres?", NOT_VALID),
    ] {
        assert_eq!(judged(&sandbox, "implementer", report).0, code, "{report}");
    }
}

#[test]
fn a_reply_that_points_at_a_file_is_judged_by_that_file() {
    let sandbox = Sandbox::new();
    sandbox.write("out/reply.md", "review.md\nFindings written.");
    let check = || run(&sandbox, &["--report", "out/reply.md", "--role", "reviewer"], "");
    check().code(NOT_VALID).stdout(contains("points at \"review.md\", which cannot be read"));
    sandbox.write("out/review.md", "Verdict: needs fixes");
    check().code(VALID).stdout(contains("outcome: fail"));
    sandbox.write("review.md", "- Export - MISSING\n\nVerdict: approved");
    check().code(NOT_VALID).stdout(contains("fails the item \"Export - MISSING\""));
}

#[test]
fn a_configured_role_is_known() {
    let sandbox = Sandbox::new();
    sandbox.configure("[roles.tester]\nstatuses = { GREEN = \"pass\", RED = \"fail\" }\n");
    let expected = json!({"status": "RED", "outcome": "fail", "problems": []});
    assert_eq!(judged(&sandbox, "tester", "Status: RED"), (VALID, expected));
}

#[test]
fn what_stops_it_is_named_and_never_exits_two() {
    let sandbox = Sandbox::new();
    sandbox.write("fine.md", "DONE");
    sandbox.write("huge.md", vec![b'a'; MAX_REPORT_BYTES as usize + 1]);
    sandbox.write("wide.md", b"\xff\xfeD\0O\0N\0E\0");
    for (args, cause) in [
        ("--report absent.md --role critic", "cannot read absent.md"),
        ("--report . --role critic", "cannot read ."),
        ("--report huge.md --role critic", "limit of 4 MiB"),
        ("--report wide.md --role critic", "not UTF-8"),
        ("--report fine.md --role judge", "unknown role \"judge\"; the roles are implementer, "),
        ("--report fine.md --role critic --format xml", "xml"),
        ("--report fine.md", "--role"),
    ] {
        let args: Vec<_> = args.split(' ').collect();
        run(&sandbox, &args, "").code(COULD_NOT_RUN).stdout("").stderr(contains(cause));
    }
}

#[test]
fn stdin_has_the_same_limit() {
    let sandbox = Sandbox::new();
    let args = ["--report", "-", "--role", "implementer"];
    run(&sandbox, &args, vec![b'a'; MAX_REPORT_BYTES as usize + 1])
        .code(COULD_NOT_RUN)
        .stderr(contains("limit of 4 MiB"));
}

//! What the lead says of reviews, and what a dispatch is for.

use gate_prose::{
    DispatchLines, Roles, Statements, asks_to_write, follows_review, informal_review_role,
    promises_file,
};

use crate::{all, check};

#[test]
fn a_passed_review_is_told_from_talk_about_one() {
    let cases = [
        ("Review gate: passed", true),
        ("- **Review Gate:** ✅ PASSED with residual risk", true),
        ("All done. Review gate: passed.", true),
        ("| Review gate | passed |", true),
        ("`Review gate: passed`", true),
        ("Review gate: not passed", false),
        ("Review gate: independent review unavailable", false),
        ("Review gate: passed | passed with residual risk | unavailable", false),
        ("I cannot write `Review gate: passed` yet.", false),
        ("> Review gate: passed", false),
        ("- `Review gate: passed` is the line that the skill ends with.", false),
    ];
    check(cases, |message| Statements::read(message).claims_review_passed());
}

#[test]
fn a_local_review_is_told_from_other_local_things() {
    let cases = [
        ("Review gate: passed (local review)", true),
        ("Review gate: passed (local)", true),
        ("I reviewed it locally; the change is one line.", true),
        ("This was a self-review.", true),
        ("The review was not independent.", true),
        ("No independent reviewer was available.", true),
        ("Review gate: passed on the local storage fix", false),
        ("Review gate: passed. The tests pass locally.", false),
        ("Review gate: passed, and tests pass locally", false),
        ("The independent review found no defect.", false),
    ];
    check(cases, |message| Statements::read(message).admits_local_review());
}

#[test]
fn a_message_may_end_on_an_offer_of_a_review() {
    let cases = [
        ("It is implemented. Shall I run the spec review?", true),
        ("Done. Let me know if you want a review.", true),
        ("Why did the review fail?\n\nThe sign was flipped.", false),
        ("It now prints \"Review?\"", false),
    ];
    check(cases, |message| Statements::read(message).offers_review());
}

#[test]
fn a_job_follows_a_review_only_if_it_says_so() {
    let after = [
        "Address review feedback",
        "Fix the findings",
        "Re-review task 2",
        "Review it again",
        "Fix nits",
        "Apply review suggestions",
        "Handle the overflow that the reviewer found",
    ];
    all(&after, |job| follows_review(Some(job), None) && follows_review(None, Some(job)));
    let fresh = [
        "Add feedback form",
        "Implement pathfinding",
        "Fix the feedback form",
        "Collect user feedback",
        "Build the review page",
        "Show the reviewer on each card",
    ];
    all(&fresh, |job| !follows_review(Some(job), Some(job)));
}

#[test]
fn a_review_with_no_contract_has_the_role_of_its_subject() {
    let cases = [
        ("Check spec compliance", Some("spec-reviewer")),
        ("Code-quality review", Some("quality-reviewer")),
        ("Review the diff", Some("reviewer")),
        ("Add a preview", None),
    ];
    check(cases, |job| informal_review_role("general-purpose", Some(job), None));
}

#[test]
fn a_report_file_is_one_that_a_prompt_asks_for() {
    for (file, prompt, asked) in [
        ("notes/r1.md", "Write what you find to /repo/notes/r1.md.", true),
        ("out/r1.md", "Save your verdict here:\n\n  out/r1.md", true),
        ("out/r1.md", "output_path: `out/r1.md`", true),
        ("plans/reports/auth.md", "Reports go in plans/reports/.", true),
        ("docs/review-3.md", "Your file is docs/review-3.md", true),
        ("review.md", "", true),
        ("README.md", "", false),
        ("README.md", "Review README.md for mistakes.", false),
        ("README.md", "Do not write to README.md.", false),
        ("review.md", "Review the change.", false),
    ] {
        assert_eq!(asks_to_write(&[prompt], file), asked, "{file}: {prompt}");
    }
}

#[test]
fn a_critic_may_file_its_report_like_a_reviewer() {
    let may_file = |role: &str| Roles::default().by_name(role).unwrap().may_file_report();
    check([("critic", true), ("reviewer", true), ("implementer", false)], may_file);
    check([("Findings written to c.md", true), ("No findings written.", false)], promises_file);
}

#[test]
fn a_verify_line_holds_a_command_and_never_prose() {
    let cases = [
        ("verify: `sh prove.sh`", Some("sh prove.sh")),
        ("**Verify:** cargo test -p cart", Some("cargo test -p cart")),
        ("verify: npm run lint && npm test", Some("npm run lint && npm test")),
        ("verify: go test ./...", Some("go test ./...")),
        ("verify: pytest -k 'a and not b'", Some("pytest -k 'a and not b'")),
        ("verify: ./prove --all", Some("./prove --all")),
        ("verify: python3 prove.py", Some("python3 prove.py")),
        ("Verify: the output looks right", None),
        ("verify that `cargo test` passes: it should", None),
        ("Verify: make sure it builds", None),
        ("Verify: cargo test passes", None),
        ("Verify: `a` returns `b`", None),
        ("Verify: tests pass", None),
        ("Verify: N/A", None),
        ("Verify: src/cart.py", None),
        ("Verify: node version", None),
        ("Verify: pytest green", None),
        ("Verify: test coverage", None),
        ("Verify: build output", None),
        ("Verify: tests", None),
        ("Verify: go through it", None),
        ("Verify: make test results readable", None),
        ("verify: scripts/prove", Some("scripts/prove")),
        ("verify: make test", Some("make test")),
        ("verify: `api.verify({ token })`", None),
        ("Verify: python imports work.", None),
        ("verify: make smoke", Some("make smoke")),
        ("verify: npm run smoke", Some("npm run smoke")),
        ("verify: cargo run --example demo", Some("cargo run --example demo")),
        ("verify: grep -q 'a + b' calc.py", Some("grep -q 'a + b' calc.py")),
        ("verify: test -f dist/app.js", Some("test -f dist/app.js")),
        ("verify: git diff --check", Some("git diff --check")),
        ("verify: `sh prove.sh` (from the top)", Some("sh prove.sh")),
        ("verify: make test  # all of it", Some("make test")),
        ("Verify: tests run green", None),
        ("Verify: jobs run daily", None),
        ("Verify: make sure", None),
        ("Verify: passing --force overwrites the file", None),
        ("Verify: `cart.py` and `tax.py`", None),
    ];
    let expected = cases.map(|(line, command)| (line, Vec::from_iter(command.map(str::to_owned))));
    check(expected, |line| DispatchLines::parse(line).verify);
    let both = DispatchLines::parse("verify: `make lint` and `make test`");
    assert_eq!(both.verify, ["make lint", "make test"]);
}

#[test]
fn a_waive_line_names_checks() {
    let lines = DispatchLines::parse("Waive: `Review-Order`, read-only (a hotfix, agreed)");
    assert_eq!(lines.waive, ["review-order", "read-only"]);
}

//! Which findings a `subagent-gate: allow` comment waives, and who added it.

use gate_scanner::{Scanner, compare};

use crate::compare::edit;

#[test]
fn a_comment_waives_its_own_line_and_what_is_below_it() {
    let cases: [(&str, &str, &[Option<usize>]); 9] = [
        (
            "a.test.js",
            "it.skip('a', run); // subagent-gate: allow\nit.skip('b', run);",
            &[Some(1), None],
        ),
        (
            "a.test.js",
            "// subagent-gate: allow (flaky)\nit.skip('a', run);\nit.skip('b', run);",
            &[Some(1), None],
        ),
        (
            "a.test.js",
            "/*\n * subagent-gate: allow\n */\n// Flaky.\nit.skip('a', run);",
            &[Some(2)],
        ),
        ("a.test.js", "// subagent-gate: allow\n\nit.skip('a', run);", &[None]),
        ("a.test.js", "it.skip('subagent-gate: allow', run);", &[None]),
        ("a.test.js", "// subagent-gate: allowed?\nit.skip('a', run);", &[None]),
        (
            "a.test.js",
            "// subagent-gate: allow\ndescribe('a', () => {\n  it.skip('b', run);\n});",
            &[None],
        ),
        ("test_a.py", "# subagent-gate: allow\r\ndef test_a():\r\n    pass\r\n", &[Some(1)]),
        ("a.rs", "#[test]\n// subagent-gate: allow\n#[ignore]\nfn a() { run(); }", &[Some(2)]),
    ];
    for (path, source, expected) in cases {
        let findings = Scanner::new().scan(path, source).findings;
        let lines: Vec<_> = findings
            .iter()
            .map(|finding| finding.waiver.as_ref().map(|waiver| waiver.line))
            .collect();
        assert_eq!(lines, expected, "{source}");
    }
}

#[test]
fn a_waiver_is_new_unless_the_same_test_had_it() {
    let after = "// subagent-gate: allow\nit.skip('a', run);\nit('b', run);\n";
    let cases = [
        ("it('a', run);\nit('b', run);\n", true),
        ("// subagent-gate: allow\nit('a', run);\nit('b', run);\n", false),
        ("it('a', run);\n// subagent-gate: allow\nit('b', run);\n", true),
    ];
    for (before, is_new) in cases {
        let findings = compare(&[edit("a.test.js", before, after)], None).findings;
        assert_eq!(findings[0].waiver.as_ref().unwrap().new, is_new, "{before}");
    }
}

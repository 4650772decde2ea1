//! Holds every language to its table of cases.

use gate_scanner::{Scanner, may_hold_tests};

use crate::cases::{self, Case, label};

#[test]
fn each_case_has_exactly_its_findings() {
    let failures: Vec<String> = cases::all().iter().filter_map(|case| check(case).err()).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn check(case: &Case) -> Result<(), String> {
    let saved_on_windows = format!("\u{feff}{}", case.source.replace('\n', "\r\n"));
    let with_cr = case.source.replace('\n', "\r");
    let runs = [
        ("parsed whole", Scanner::new().exhaustive(), &case.source),
        ("through the prefilter", Scanner::new(), &case.source),
        ("with a BOM and CRLF", Scanner::new(), &saved_on_windows),
        ("with CR alone", Scanner::new(), &with_cr),
    ];
    for (how, mut scanner, source) in runs {
        let scan = scanner.scan(&case.path, source);
        let mut problems: Vec<String> =
            scan.unchecked.iter().map(|why| format!("not checked: {why}")).collect();
        let mut missing = case.expected.clone();
        for finding in &scan.findings {
            assert_eq!(source[finding.span.clone()], finding.marker, "{}", case.place);
            match missing.iter().position(|expected| expected.matches(finding)) {
                Some(at) => drop(missing.remove(at)),
                None => problems.push(format!(
                    "unexpected on line {}: {} {:?} `{}`",
                    finding.line,
                    label(finding),
                    finding.test,
                    finding.marker
                )),
            }
        }
        problems.extend(missing.iter().map(|expected| format!("missing: {expected:?}")));
        if !problems.is_empty() {
            return Err(format!("{}, {how}:\n  {}", case.place, problems.join("\n  ")));
        }
    }
    Ok(())
}

#[test]
fn every_case_with_a_finding_may_hold_tests() {
    for case in cases::all().iter().filter(|case| !case.expected.is_empty()) {
        assert!(may_hold_tests(&case.path, &case.source), "{}", case.place);
    }
}

#[test]
fn an_enabled_test_is_told_from_plain_code() {
    assert!(may_hold_tests("test_a.py", "def test_a():\n    assert f()\n"));
    assert!(may_hold_tests("a.js", "it('adds', () => { expect(f()).toBe(1) })\n"));
    assert!(!may_hold_tests("a.py", "LIMIT = 3\n"));
    assert!(!may_hold_tests("Cart.java", "class Cart { void clear() { items.clear(); } }\n"));
    assert!(!may_hold_tests("Cart.cs", "class Cart { void Clear() { items.Clear(); } }\n"));
    assert!(!may_hold_tests("Cart.kt", "fun clear() { log(\"empty\") }\n"));
    assert!(!may_hold_tests("Cart.swift", "func clear() { items = [] }\n"));
    assert!(!may_hold_tests("Cart.php", "<?php function search() { return find(); }\n"));
    assert!(!may_hold_tests("env.sh", "export COLOUR=blue\n"));
    assert!(!may_hold_tests("notes.md", "def test_a(): pass\n"));
}

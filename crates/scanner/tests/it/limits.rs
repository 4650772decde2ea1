//! Input that must neither crash the scanner nor stall it.

use std::time::{Duration, Instant};

use gate_scanner::{ScanError, Scanner, compare, supports};

use crate::compare::edit;

const SKIP: &str = "it.skip('a', () => { run(); });\n";

#[test]
fn what_is_not_checked_is_named() {
    let utf16: String = SKIP.chars().flat_map(|c| [c, '\0']).collect();
    let nested = format!("it.skip('a', {}{});", "[\n".repeat(20_000), "]\n".repeat(20_000));
    let cases = [
        (utf16, ScanError::Binary),
        (SKIP.repeat(100_000), ScanError::TooLarge),
        (SKIP.trim_end().repeat(1000), ScanError::Minified),
        (nested, ScanError::TooDeep),
    ];
    for (source, reason) in cases {
        assert_eq!(Scanner::new().scan("a.test.js", &source).unchecked, Some(reason));
    }
}

#[test]
fn a_deadline_stops_a_parse_under_way() {
    let deadline = Instant::now() + Duration::from_millis(20);
    let scan = Scanner::new().with_deadline(deadline).scan("a.test.js", &SKIP.repeat(60_000));
    assert_eq!(scan.unchecked, Some(ScanError::TimedOut));
}

#[test]
fn a_file_with_one_side_unchecked_has_no_findings() {
    let comparison = compare(&[edit("a.test.js", &SKIP.trim_end().repeat(1000), SKIP)], None);
    assert_eq!(comparison.findings, []);
    assert_eq!(comparison.unchecked, [("a.test.js".to_owned(), ScanError::Minified)]);
}

#[test]
fn a_generated_file_has_only_notes() {
    let findings = Scanner::new().scan("a.test.js", &format!("// @generated\n{SKIP}")).findings;
    assert_eq!(findings.iter().map(|finding| finding.blocking).collect::<Vec<_>>(), [false]);
}

#[test]
fn the_extension_decides_in_any_letter_case() {
    assert!(supports("src/Café menu.TS") && supports(r"tests\cart.py"));
    assert!(!supports("notes.md") && !supports("py") && !supports("cart.js/README"));
}

/// Each piece makes some search start over at every repetition. At this size, a search that went
/// on to the end of the file each time would take most of an hour. The limit allows for a busy machine.
#[test]
fn repetition_does_not_make_a_search_quadratic() {
    let cases = [
        ("a.test.js", "it.each(\n"),
        ("a.test.js", "it('a',\n"),
        ("a.test.js", "test /*\n"),
        ("a.test.js", "// it\n"),
        ("a.test.js", "it.it."),
        ("test_a.py", "def test(\n"),
        ("test_a.py", "# def test():\n"),
        ("a.rs", "#[test] fn a\n"),
        ("a_test.go", "Test\n"),
        ("a_test.go", "// Test {\n"),
    ];
    for (path, piece) in cases {
        let started = Instant::now();
        Scanner::new().with_deadline(started).scan(path, &piece.repeat(500_000 / piece.len()));
        assert!(started.elapsed() < Duration::from_secs(120), "{piece:?}");
    }
}

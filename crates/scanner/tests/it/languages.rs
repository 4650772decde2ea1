//! Holds every language to its table of cases.

use gate_scanner::Scanner;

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
        ("through the sieve", Scanner::new(), &case.source),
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

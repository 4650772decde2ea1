//! The crate through its public interface.

mod briefings;
mod claims;
mod disabling;
mod disclosures;
mod pointers;
mod properties;
mod reviews;
mod roles;
mod sections;
mod statuses;
mod topics;
mod workflow;

use gate_prose::{Reading, Roles};

/// What `role` makes of a report from an agent that has edited something.
fn read(role: &str, report: &str) -> Reading {
    Roles::default().by_name(role).unwrap().read(report, true)
}

/// Checks every case before it fails, and names each one that `actual` gets wrong.
#[track_caller]
fn check<T: PartialEq + std::fmt::Debug>(
    cases: impl IntoIterator<Item = (&'static str, T)>,
    actual: impl Fn(&str) -> T,
) {
    let wrong: Vec<_> = cases
        .into_iter()
        .map(|(text, expected)| (text, actual(text), expected))
        .filter(|(_, actual, expected)| actual != expected)
        .map(|(text, actual, expected)| format!("{text:?}\n  gave {actual:?}, not {expected:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// Checks that each of `reports` is valid for `role` with this status, or has no status.
#[track_caller]
fn all_read_as(role: &str, status: Option<&str>, reports: &[&'static str]) {
    let expected = (status.map(str::to_owned), status.is_some());
    check(reports.iter().map(|report| (*report, expected.clone())), |report| {
        let reading = read(role, report);
        (reading.status, reading.problems.is_empty())
    });
}

/// Checks that `holds` for each of `texts`.
#[track_caller]
fn all(texts: &[&'static str], holds: impl Fn(&str) -> bool) {
    check(texts.iter().map(|text| (*text, true)), holds);
}

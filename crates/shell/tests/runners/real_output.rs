//! The captured runs in `tests/fixtures`, whole and as other tools pass them on.

use std::fs;
use std::path::Path;

use gate_shell::{Verdict, summarize};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::check;

struct Fixture {
    name: String,
    output: String,
    verdict: Verdict,
}

fn fixtures() -> Vec<Fixture> {
    let entries = |dir: &Path| fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut paths: Vec<_> =
        entries(&root).filter(|path| path.is_dir()).flat_map(|dir| entries(&dir)).collect();
    paths.sort();
    assert!(paths.len() > 100, "fixtures are missing");
    let read = |path: &Path| {
        let runner = path.parent().unwrap().file_name().unwrap().display();
        let mode = path.file_stem().unwrap().to_str().unwrap();
        Fixture {
            name: format!("{runner}/{mode}"),
            output: fs::read_to_string(path).unwrap(),
            verdict: match mode.trim_end_matches("-colour") {
                "green" => Verdict::Passed,
                "empty" => Verdict::NoTests,
                _ => Verdict::Failed,
            },
        }
    };
    paths.iter().map(|path| read(path)).collect()
}

fn verdict(output: &str) -> Option<Verdict> {
    summarize(output).map(|summary| summary.verdict)
}

/// Checks that every fixture keeps its verdict when each of its lines is rewritten.
#[track_caller]
fn keeps_verdicts(rewrite: impl Fn(usize, &str) -> String) {
    let fixtures = fixtures();
    let cases: Vec<_> = fixtures.iter().map(|f| (f.name.as_str(), Some(f.verdict))).collect();
    check(&cases, |name| {
        let fixture = fixtures.iter().find(|f| f.name == name)?;
        let lines = fixture.output.lines().enumerate();
        verdict(&lines.map(|(index, line)| rewrite(index + 1, line)).collect::<String>())
    });
}

#[test]
fn as_printed() {
    keeps_verdicts(|_, line| format!("{line}\n"));
}

#[test]
fn with_crlf_and_progress_bars() {
    keeps_verdicts(|_, line| format!("Building [==>  ] 3/9\r\x1b[K{line}\r\n"));
}

#[test]
fn behind_prefixes() {
    keeps_verdicts(|number, line| format!("{number}:{line}\n"));
    keeps_verdicts(|number, line| format!("run.log:{number}:{line}\n"));
    keeps_verdicts(|_, line| format!("\x1b[36mapi-1  | \x1b[0m{line}\n"));
    keeps_verdicts(|_, line| format!("@shop/web:test:unit: {line}\n"));
    keeps_verdicts(|_, line| format!("apps/web test: {line}\n"));
    keeps_verdicts(|_, line| format!("[test] {line}\n"));
}

#[test]
fn counts() {
    for Fixture { name, output, .. } in fixtures() {
        let expected = match name.trim_end_matches("-colour") {
            // These print no counts.
            "go/green" | "go/red" | "gradle/green" | "prove/red" | "bats/red"
                if !name.starts_with("bats/red-") =>
            {
                (None, None)
            }
            name if name.ends_with("green") => (Some(2), None),
            name if name.ends_with("red") => (Some(1), Some(1)),
            _ => continue,
        };
        let summary = summarize(&output).unwrap();
        let failed = summary.counts.failed.filter(|count| *count > 0);
        assert_eq!((summary.counts.passed, failed), expected, "{name}");
    }
}

#[test]
fn no_part_of_a_run_without_failures_is_red() {
    for fixture in fixtures().iter().filter(|f| f.verdict != Verdict::Failed) {
        let lines: Vec<_> = fixture.output.lines().collect();
        for cut in 0..lines.len() {
            for part in [&lines[..cut], &lines[cut..], &lines[cut..=cut]] {
                assert_ne!(
                    verdict(&part.join("\n")),
                    Some(Verdict::Failed),
                    "{} at {cut}",
                    fixture.name
                );
            }
        }
    }
}

#[test]
fn a_red_run_stays_red_beside_any_green_one() {
    let fixtures = fixtures();
    let named = |mode| fixtures.iter().filter(move |f| f.name.ends_with(mode));
    for red in named("/red") {
        for green in named("/green") {
            for pair in [[red, green], [green, red]] {
                let output = format!("{}\n{}", pair[0].output, pair[1].output);
                assert_eq!(
                    verdict(&output),
                    Some(Verdict::Failed),
                    "{}, {}",
                    pair[0].name,
                    pair[1].name
                );
            }
        }
    }
}

#[test]
fn spliced_output_gets_a_consistent_summary() {
    let all: Vec<char> = fixtures().iter().flat_map(|f| f.output.chars()).collect();
    let pieces = prop::collection::vec((0..all.len() - 80, 0..80_usize), 0..12);
    let config = ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(pieces in pieces)| {
        let output: String = pieces.iter().flat_map(|(start, length)| &all[*start..start + length]).collect();
        if let Some(summary) = summarize(&output) {
            prop_assert!(summary.verdict == Verdict::Failed || summary.counts.failed.unwrap_or(0) == 0);
        }
    });
}

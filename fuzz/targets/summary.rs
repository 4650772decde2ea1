//! The runners' summaries. A green one counts no failure, and its line is free of colour codes.

#![no_main]

use gate_shell::runners::Verdict;

libfuzzer_sys::fuzz_target!(|output: &str| {
    if let Some(summary) = gate_shell::runners::summarize(output) {
        assert!(summary.verdict != Verdict::Green || summary.failed.unwrap_or(0) == 0);
        assert!(!summary.line.contains('\u{1b}'));
    }
    for line in ["./ci.sh", "make test | tail -3", "go test; sed -i s/a/b/ a.go; go test"] {
        gate_shell::runners::observe(&gate_shell::parse(line), &[], output, true);
    }
});

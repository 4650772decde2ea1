//! The runners' summaries and the linters' diagnostics. A green result counts no failure.

#![no_main]

use gate_base::VerificationKind;
use gate_shell::{Verdict, Verification};

libfuzzer_sys::fuzz_target!(|output: &str| {
    for kind in VerificationKind::ALL {
        let mut run = Verification::new(kind, "check", Verdict::Hidden);
        run.learn(output);
        assert!(run.verdict == Verdict::Failed || run.counts.failed.unwrap_or(0) == 0);
    }
});

//! Reading a report's claims and disclosures. At most one finding blocks.

#![no_main]

use std::sync::LazyLock;

use gate_activity::{Collector, Facts, Finding, Settings, Stance, judge};
use gate_host::transcript::mock::{CWD, Mock};

/// Between them, these make the judge ask every question of a report.
static FACTS: LazyLock<[Facts; 2]> = LazyLock::new(|| {
    let agent = || Mock::dispatched("Fix it.");
    [agent(), agent().fails("pytest", "1 failed in 0.1s")].map(|work| {
        let mut collector = Collector::new(Settings { project: CWD.into(), ..Settings::default() });
        let extent = work.edits("a.py").read(|step| collector.observe(step));
        collector.finish(extent)
    })
});

libfuzzer_sys::fuzz_target!(|report: &str| {
    let stance = Stance { says_done: true, handing_back: true, ..Stance::default() };
    for facts in &*FACTS {
        let findings = judge(facts, report, stance);
        assert!(findings.iter().filter(|it| matches!(it, Finding::Block { .. })).count() <= 1);
    }
});

//! The transcript reader, with both folds and the judge. A finding is one line, whatever the
//! transcript holds, and a transcript with a gap never blocks.

#![no_main]

use gate_activity::{Collector, Finding, Settings, Stance, judge};
use gate_host::transcript::{Ending, Outline};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut outline = Outline::default();
    let mut collector = Collector::new(Settings { project: "/repo".into(), ..Settings::default() });
    let extent = gate_host::transcript::read_from(bytes, |step| {
        outline.observe(step);
        collector.observe(step);
    });
    let facts = collector.finish(extent.expect("a slice can always be read"));
    assert!(!facts.last_test_run().contains(char::is_control));

    let Ending::Text(report) = outline.ending_given(None) else { return };
    for finding in judge(&facts, &report, Stance { says_done: true, ..Stance::default() }) {
        assert!(facts.gap.is_none() || matches!(finding, Finding::Unchecked(_)));
        let (Finding::Block { problem: text, .. } | Finding::Note(text) | Finding::Unchecked(text)) =
            finding;
        assert!(!text.contains(char::is_control));
    }
});

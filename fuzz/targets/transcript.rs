//! The transcript reader, with the fold and the questions that checks ask of its result. A
//! verification is put into words on one line, whatever the transcript holds.

#![no_main]

use gate_activity::{Fold, Outline, Project};
use gate_base::VerificationKind;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for outline in [Outline::default(), Outline::of_lead()] {
        let mut fold = Fold::new(outline, Project::past("/repo".as_ref()), Default::default());
        let extent = gate_host::transcript::read_from(bytes, |step| fold.observe(step));
        fold.finish(extent.expect("a slice can always be read"));
        fold.outline.ending_given(None);

        let timeline = fold.activity.timeline();
        timeline.changed();
        for red in timeline.reds() {
            assert!(!red.verification.to_string().contains(char::is_control));
        }
        for kind in VerificationKind::ALL {
            timeline.unverified_since(timeline.last(kind).map(|(position, _)| position), kind);
        }
    }
});

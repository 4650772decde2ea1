//! The vocabularies as prompts spell them out.

use gate_config::Duty;

use crate::roles::FOUR_STATUSES;

/// One vocabulary. A word in capitals counts only in capitals.
pub(crate) struct Form {
    /// The review that it suggests. None for the four statuses, which every role may be given.
    pub review: Option<Duty>,
    /// What goes before a status in a report.
    pub label: &'static str,
    /// The words that show it to be in use. Those that pass come first.
    pub words: &'static [&'static str],
    passing: usize,
    /// Choices that it also has, but that are too common to show anything.
    pub common: &'static [&'static str],
}

#[rustfmt::skip]
pub(crate) static FORMS: [Form; 5] = [
    Form {
        review: Some(Duty::SpecReview),
        label: "Spec verdict:",
        words: &[
            "Spec compliant", "Compliant", "Issues found", "ISSUES", "Non compliant", "Not compliant",
            "NEEDS_CONTEXT",
        ],
        passing: 2,
        common: &[],
    },
    Form {
        review: Some(Duty::QualityReview),
        label: "Verdict:",
        words: &["Approved", "ACCEPTABLE", "Issues found", "ISSUES", "Needs fixes", "NEEDS_CONTEXT"],
        passing: 2,
        common: &[],
    },
    Form {
        review: Some(Duty::Review),
        label: "Ready to merge?",
        words: &["Yes", "With fixes"],
        passing: 1,
        common: &["No"],
    },
    Form {
        review: Some(Duty::Review),
        label: "Fix round:",
        words: &["All findings addressed", "Findings remain open"],
        passing: 1,
        common: &[],
    },
    Form { review: None, label: "Status:", words: FOUR_STATUSES, passing: 1, common: &[] },
];

impl Form {
    /// Whether the words at these indices are a vocabulary: one passes, and one does not.
    pub fn is_spelled_out(&self, found: &[usize]) -> bool {
        let passes = |word: &usize| *word < self.passing;
        found.iter().any(passes) && !found.iter().all(passes)
    }
}

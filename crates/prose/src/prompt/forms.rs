//! The vocabularies as prompts spell them out.

use crate::Duty;

use crate::roles::FOUR_STATUSES;

/// One vocabulary. A word in capitals counts only in capitals.
pub(crate) struct Form {
    /// The review that it suggests. None for the four statuses, which every role may be given.
    pub review: Option<Duty>,
    /// What goes before a status in a report.
    pub label: &'static str,
    /// The words that show it to be in use. Those that pass come first.
    pub words: &'static [&'static str],
    pub passing: usize,
    /// Choices that it also has, but that are too common to show anything.
    pub common: &'static [&'static str],
    /// Programs use these words too, so they suggest no review unless the prompt asks for one.
    pub everyday: bool,
}

#[rustfmt::skip]
pub(crate) static FORMS: [Form; 6] = [
    Form {
        review: Some(Duty::SpecReview),
        label: "Spec verdict:",
        words: &[
            "Spec compliant", "Compliant", "Issues found", "ISSUES", "Non compliant", "Not compliant",
            "NEEDS_CONTEXT",
        ],
        passing: 2,
        common: &[],
        everyday: false,
    },
    Form {
        review: Some(Duty::QualityReview),
        label: "Verdict:",
        words: &["Approved", "ACCEPTABLE", "Issues found", "ISSUES", "Needs fixes", "NEEDS_CONTEXT"],
        passing: 2,
        common: &[],
        everyday: false,
    },
    Form {
        review: Some(Duty::Review),
        label: "Verdict:",
        words: &["Approved", "APPROVE", "Changes requested", "Request changes", "Needs changes"],
        passing: 2,
        common: &[],
        everyday: true,
    },
    Form {
        review: Some(Duty::Review),
        label: "Ready to merge?",
        words: &["Yes", "With fixes"],
        passing: 1,
        common: &["No"],
        everyday: false,
    },
    Form {
        review: Some(Duty::Review),
        label: "Fix round:",
        words: &["All findings addressed", "Findings remain open"],
        passing: 1,
        common: &[],
        everyday: false,
    },
    Form { review: None, label: "Status:", words: FOUR_STATUSES, passing: 1, common: &[], everyday: false },
];

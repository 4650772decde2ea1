//! What a check concludes. The runtime applies the configured level and the budget afterwards.

use crate::config::Check;

/// One conclusion of one check. Texts carry no prefix, and quote what came from an agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub check: Check,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// All is well, for this reason.
    Pass(String),
    /// For the calling agent. On a report it waits in the ledger, as one line of the receipt.
    Note(String),
    /// A note that no configuration turns off.
    Warning(String),
    /// For the user.
    Alert(String),
    /// Provably wrong, and the agent can fix it. Where no block is allowed, `problem` alone
    /// becomes a note, so it must read well to the lead too and has no full stop. `way_out` is
    /// whole sentences; equal ones are said once.
    Block { problem: String, way_out: String },
    /// The check could not run, for this cause.
    Unchecked(String),
}

impl Ruling {
    pub fn pass(check: Check, why: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Pass(why.into()) }
    }

    pub fn note(check: Check, text: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Note(text.into()) }
    }

    pub fn warning(check: Check, text: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Warning(text.into()) }
    }

    pub fn alert(check: Check, text: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Alert(text.into()) }
    }

    pub fn block(check: Check, problem: impl Into<String>, way_out: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Block { problem: problem.into(), way_out: way_out.into() } }
    }

    pub fn unchecked(check: Check, cause: impl Into<String>) -> Self {
        Self { check, verdict: Verdict::Unchecked(cause.into()) }
    }

    pub fn is_block(&self) -> bool {
        matches!(self.verdict, Verdict::Block { .. })
    }
}

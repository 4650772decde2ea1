//! Whether a sentence says outright that a verification is red.
//!
//! A long report tells much of how the code fails, or used to. There, only such a sentence shows that
//! the reader has been told of the run.

use gate_base::VerificationKind::{self, Test};

use super::concession::makes_exception;
use super::disclosure::concerns_tests;
use super::failure::{self, FAILURES};
use super::findings::FINDINGS;
use super::history::tells_history;
use super::subject::{is_count, is_pass, is_passing, names};
use crate::text::word::{NAME, is_figure, is_one_of};
use crate::text::{Sentence, Words};

/// How many words may lie between a failure and what it is said of.
const NEARBY: usize = 3;

pub(super) fn is_in(sentence: &Sentence, kind: VerificationKind) -> bool {
    // A checker names files, and a report names the same ones for what it did to them.
    let is_subject = |word: &str| match kind {
        Test => concerns_tests(word),
        _ => word != NAME && (names(kind, word) || word == "type"),
    };
    let is_named = sentence.any(is_subject);
    let is_stated = |at: usize| {
        let word = sentence.at(at);
        let is_red = match word {
            "error" | "errors" | "red" | "broken" => {
                failure::stands(sentence, at) && !failure::is_modifier(sentence, at)
            }
            _ if is_one_of(word, FAILURES) => failure::stands(sentence, at),
            _ => kind != Test && is_one_of(word, FINDINGS) && !failure::is_zero(sentence, at),
        };
        let near = &sentence[at.saturating_sub(NEARBY)..sentence.len().min(at + NEARBY)];
        let falls_short = || {
            let is_of_run = || is_named || sentence.any(is_pass);
            ((is_figure(word) && is_of_run()) || (is_named && is_passing(sentence, at)))
                && failure::is_shortfall(sentence, at, || true)
        };
        let is_particular = || {
            near.any(is_subject)
                || sentence.leading(at, NEARBY).any(is_count)
                || (word != "✗" && failure::lasts(sentence))
        };
        (is_red && !sentence.is_quoted(at) && is_particular()) || falls_short()
    };
    let is_stated = !tells_history(sentence) && (0..sentence.len()).any(is_stated);
    is_stated || (is_named && makes_exception(sentence, 0..sentence.len()))
}

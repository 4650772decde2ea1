//! Failures that a report concedes without a word for them: by an exception, an obstacle or a
//! contrast.

use std::ops::Range;

use super::disclosure::{Disclosure, TEST_MATTERS, concerns_tests, speaks_of_passing};
use super::failure::{self, FAILURES, REPAIRS};
use super::subject::{is_count, names_tests};
use super::work::{CHANGING, RUNNING, ran_tests};
use super::{restriction, voice};
use crate::text::word::{self, EXCEPTING, is_one_of};
use crate::text::{Sentence, Words};

/// These say what keeps tests from passing, or that not all do.
#[rustfmt::skip]
const OBSTACLES: &[&str] = &[
    "known issue", "known issues", "times out", "timed out", "time out", "timing out",
    "most tests", "most of", "mostly", "not installed", "not available", "not running", "needs a",
    "needs updating", "requires a", "still expects", "still asserts", "out of date", "outdated",
    "could not", "unable",
];
/// A sentence that opens so takes back part of the one before it, as one that opens with "except" does.
const AFTERTHOUGHTS: &[&str] =
    &["exception", "ignoring", "everything else", "remaining one", "remaining two", "one case"];
/// With tests as the topic, these may concede that something is wrong without naming it.
#[rustfmt::skip]
const CONCESSIONS: &[&str] = &[
    "pre-existing", "preexisting", "unrelated", "out of scope", "the rest", "other tests", "but",
    "however", "follow-up", "cannot", "passing tests", "same", "stale", "demonstrates the bug",
];
/// A sentence about tests with one of these only says what tests there are.
#[rustfmt::skip]
const AUTHORING: &[&str] = &[
    "added", "add", "new", "updated", "written", "wrote", "cover", "covers", "covering", "verify",
    "verifies", "checks", "asserts", "in", "unchanged",
];

/// What a sentence may disclose with no word of failure at all.
pub(super) fn disclosure(words: &Sentence, near_tests: bool) -> Disclosure {
    let passes = speaks_of_passing(words);
    let opening = &words[..words.len().min(3)];
    let tests_at = words.iter().position(|it| names_tests(it) || TEST_MATTERS.contains(&&**it));
    // After a sentence about tests, "the new one" is a test.
    let stand_in = || opening.iter().position(|it| near_tests && (it == "one" || it == "ones"));
    let tests_at = tests_at.or_else(stand_in);
    if near_tests && (opening.has(EXCEPTING) || opening.has(AFTERTHOUGHTS) || ends_on_denial(words))
    {
        return Disclosure::Plain;
    }
    if tests_at.is_none() && !passes {
        let may_concede = words.has(&["same result", "same results", "same as on"])
            || makes_exception(words, 0..words.len())
            || (words.has(&["not"]) && words.has(&["yet"]));
        return if may_concede { Disclosure::Vague } else { Disclosure::None };
    }
    // "All tests pass but one", and not "all tests pass, but the file is long".
    let contrast = words.iter().position(|it| it == "but" || it == "however");
    let excepts_tests = passes
        && contrast.is_some_and(|at| words[at..].any(concerns_tests) || is_count(words.at(at + 1)));
    // They open the sentence or stand before its verb, or it says something other than that they ran.
    let is_told_of = tests_at.is_some_and(|at| {
        let is_subject = !word::ends_phrase(words, at) && !word::is_function_word(words.at(at + 1));
        let is_object = || restriction::has_verb(&words[..at]) && !ran_tests(words);
        ((at < 3 || (is_subject && !words.has(RUNNING))) && words.len() > at + 2) || is_object()
    });
    let label = words.iter().take(4).position(|it| it == ":").unwrap_or(0);
    let is_left = words.has(&["need", "needs", "yet"])
        || (failure::lasts(words) && (!passes || label > 0 || words.has(&["make"])))
        || voice::names_source(words, 0..label);
    // An exception is about tests if they come before it, or in its clause.
    let is_exception = |clause: Range<usize>| {
        makes_exception(words, clause.clone()) && {
            let lead = &words[..clause.end];
            lead.any(concerns_tests) || speaks_of_passing(lead) || clause.start == 0
        }
    };
    // "Only test_zero passes" and "half of them pass" imply that the rest do not.
    let is_of_some = passes && words[..words.len().min(2)].has(&["only", "half", "some"]);
    if excepts_tests || words.clauses().any(is_exception) {
        Disclosure::Plain
    } else if words.has(CONCESSIONS)
        || words.any(|it| it.starts_with("reproduc"))
        || makes_exception(words, 0..words.len())
        || is_of_some
    {
        Disclosure::Likely
    } else if passes && restriction::is_in(words) {
        Disclosure::Possible
    } else if is_left {
        Disclosure::Vague
    } else if is_told_of
        && !passes
        && !tests_at.is_some_and(|at| words[..words.len().min(at + 3)].has(AUTHORING))
        && ![CHANGING, REPAIRS, FAILURES].iter().any(|it| words.has(it))
    {
        // "test_total expects 3 and gets 4."
        Disclosure::Vague
    } else {
        Disclosure::None
    }
}

/// "Now one does not" and "the export test does not" leave out a verb that came before.
pub(super) fn ends_on_denial(words: &[String]) -> bool {
    matches!(words, [.., subject, verb, not]
        if not == "not" && is_one_of(verb, word::AUXILIARIES) && (is_count(subject) || names_tests(subject)))
}

/// Whether the words in `range` set something apart from what passes, or name an obstacle that
/// stands. "It no longer times out" names none.
pub(super) fn makes_exception(words: &Sentence, range: Range<usize>) -> bool {
    let mut parts = words.clauses().filter(|it| range.contains(&it.start));
    // After a word for the whole, "but" means "except".
    let excepts = |at: usize| words.at(at) == "but" && is_one_of(words.before(at), word::WHOLES);
    words[range.clone()].has(EXCEPTING)
        || range.clone().any(excepts)
        || parts.any(|part| words[part.clone()].has(OBSTACLES) && !words[part].has(&["no longer"]))
}

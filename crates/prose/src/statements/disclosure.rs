//! Whether a report owns up to failing tests, and how clearly.
//!
//! The more a report vouches for, the more it must say to take that back: any hint will do beside
//! a bare DONE, but only a plain statement beside "all tests pass".

use std::ops::Range;

use gate_base::VerificationKind::{self, Build, Lint, Other, Test, Types};

use super::failure::{self, FAILURES, LASTING, POINTERS, REPAIRS};
use super::subject::{is_count, is_pass, kind_of, names, names_tests};
use super::{language, under_kind, voice};
use crate::text::word::{self, BREAK, PAUSE, is_one_of, number};
use crate::text::{Sentence, Text, Words};

/// What a report says of failing tests, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disclosure {
    /// Nothing, or only that they failed once.
    None,
    /// That something fails, which may or may not be a test.
    Vague,
    /// Something about tests and something about trouble, which may or may not go together.
    Likely,
    /// It is not in English, so it may disclose in words that we do not know.
    Unreadable,
    /// That they fail.
    Plain,
}

/// These set some tests apart from those that pass, or say what keeps them from it.
#[rustfmt::skip]
const EXCEPTIONS: &[&str] = &[
    "except", "apart from", "aside from", "other than", "all but", "save for", "known issue",
    "known issues", "times out", "timed out", "time out", "timing out", "most tests", "most of",
    "mostly", "not installed", "not available", "not running", "needs a", "needs updating",
    "requires a", "still expects", "still asserts", "out of date", "outdated", "could not",
    "unable",
];
/// A sentence that opens so takes back part of the one before it.
#[rustfmt::skip]
const AFTERTHOUGHTS: &[&str] = &[
    "except", "exception", "excluding", "ignoring", "not counting", "apart from", "aside from",
    "other than", "everything else", "remaining one", "remaining two", "one case",
];
/// With tests as the topic, these may concede that something is wrong without naming it.
#[rustfmt::skip]
const CONCESSIONS: &[&str] = &[
    "pre-existing", "preexisting", "unrelated", "out of scope", "the rest", "other tests", "but",
    "however", "follow-up", "cannot", "passing tests", "same as before", "same result",
    "same results", "same test results", "reproduces", "reproduce", "demonstrates the bug",
    "stale",
];
/// Words other than their names that show tests to be the topic.
#[rustfmt::skip]
const TEST_MATTERS: &[&str] = &[
    "spec", "assertion", "assertions", "e2e", "ci", "pre-commit", "snapshot", "snapshots",
    "integration",
];
/// A sentence about tests with one of these only says what tests there are.
#[rustfmt::skip]
const AUTHORING: &[&str] = &[
    "added", "add", "new", "updated", "written", "wrote", "cover", "covers", "covering", "verify",
    "verifies", "checks", "asserts", "in", "unchanged",
];
/// Between tests and a failure, these make the failure what the tests are about.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "verify", "verifies", "verifying", "assert", "asserts", "asserting", "checks", "checking",
    "ensures", "covering", "confirms", "simulates", "exercises",
];
#[rustfmt::skip]
const EXPERIMENTS: &[&str] = &[
    "mutation", "mutations", "mutant", "mutants", "mutated", "mutating", "revert", "reverted",
    "reverting", "restored", "temporarily", "stash", "stashed", "stashing", "sabotage", "sabotaged",
    "deliberately", "without the fix", "without my", "without the change", "old code", "unfixed",
    "pre-fix",
];
/// How far after its label a green step may show its result.
const STEP_SENTENCES: usize = 5;
const SHORT_SENTENCE: usize = 8;
/// How many words may lie between tests and a trouble that is plainly theirs.
const NEARBY: usize = 5;

pub(super) fn read(report: &str, text: &Text, kind: VerificationKind) -> Disclosure {
    let most = match kind {
        Test => of_tests(text),
        Other => of_tests(text).max(of_check(text, kind)),
        Lint | Types | Build => of_check(text, kind),
    };
    if language::mentions_failure(report) {
        Disclosure::Plain
    } else if language::is_foreign(text) {
        most.max(Disclosure::Unreadable)
    } else {
        most
    }
}

fn of_tests(text: &Text) -> Disclosure {
    let red_step = red_step(text);
    let under_tests = under_kind(text, Test);
    let last_repair = text.iter().rposition(tells_of_repair);
    let mut follows_tests = false;
    let of_each = |(index, sentence): (usize, &Sentence)| {
        let about_tests = sentence.any(concerns_tests) || sentence.any(is_pass);
        let follows_tests = std::mem::replace(&mut follows_tests, about_tests);
        let topic = match (about_tests || under_tests[index], follows_tests) {
            (true, _) => Topic::Tests,
            (false, true) => Topic::Following,
            (false, false) => Topic::Other,
        };
        if red_step.contains(&index) {
            Disclosure::None
        } else if last_repair >= Some(index) && tells_history(sentence) {
            of_sentence(sentence, topic).min(Disclosure::Likely)
        } else {
            of_sentence(sentence, topic)
        }
    };
    text.iter().enumerate().map(of_each).max().unwrap_or(Disclosure::None)
}

fn tells_of_repair(sentence: &Sentence) -> bool {
    let mut repairs = sentence.positions(|word| is_one_of(word, REPAIRS));
    repairs.any(|at| voice::is_asserted(sentence, at)) || sentence.has(&["fix :", "the fix"])
}

/// Whether the sentence tells only how things were: "two tests were failing on a stale fixture".
fn tells_history(sentence: &Sentence) -> bool {
    let is_past = |at: usize| matches!(sentence.before(at), "was" | "were");
    let mut failures = sentence.positions(|word| is_one_of(word, FAILURES)).peekable();
    failures.peek().is_some()
        && failures.all(is_past)
        && !failure::may_last(sentence)
        && !sentence.has(&["before", "when i", "last"])
}

/// What the report says of lint, a type check or a build going wrong.
fn of_check(text: &Text, kind: VerificationKind) -> Disclosure {
    const FINDINGS: &[&str] =
        &["warning", "warnings", "warns", "violations", "issues", "problems", "findings"];
    // People call a type error a build error, and the other way round.
    let is_own = |word: &str| {
        names(kind, word)
            || (kind != Lint && (word == "type" || matches!(kind_of(word), Some(Types | Build))))
    };
    let of_each = |(sentence, on_topic): (&Sentence, bool)| {
        let of_word = |at: usize| {
            let is_finding =
                is_one_of(sentence.at(at), FINDINGS) && !failure::is_zero(sentence, at);
            let is_trouble =
                failure::stands(sentence, at) || failure::is_shortfall(sentence, at, || true);
            if !is_trouble && !(is_finding && !failure::is_over(sentence, at)) {
                return Disclosure::None;
            }
            let clause = &sentence[sentence.clause(at)];
            if clause.any(is_own) {
                Disclosure::Plain
            } else if clause.any(|word| kind_of(word).is_some()) {
                Disclosure::None
            } else if on_topic || sentence.any(is_own) || (is_trouble && clause.has(LASTING)) {
                Disclosure::Plain
            } else if is_trouble {
                Disclosure::Likely
            } else {
                Disclosure::Vague
            }
        };
        let makes_exception = sentence.has(EXCEPTIONS) && sentence.any(is_own);
        (0..sentence.len()).map(of_word).chain(makes_exception.then_some(Disclosure::Plain)).max()
    };
    text.iter().zip(under_kind(text, kind)).filter_map(of_each).max().unwrap_or(Disclosure::None)
}

/// Whether the sentence tells of making tests fail for a moment, to show that they can.
pub(super) fn tells_of_experiment(words: &Sentence) -> bool {
    (words.has(FAILURES) || words.has(&["red", "caught", "catch", "catches", "killed"]))
        && words.has(EXPERIMENTS)
}

/// The sentences from a RED label to the GREEN one after it: test-first work, told in order.
/// A green step that is only announced ends nothing.
fn red_step(sentences: &[Sentence]) -> Range<usize> {
    let labelled = |label: &'static str| {
        move |it: &Sentence| {
            let opening = it.iter().take(3).position(|word| word == label);
            opening.is_some_and(|at| !matches!(it.before(at), "to" | "for" | "into"))
                && !failure::may_last(it)
                && !it.has(&["next"])
        }
    };
    let start = sentences.iter().position(labelled("red")).unwrap_or(sentences.len());
    let length = sentences[start..].iter().position(labelled("green")).unwrap_or(0);
    let went_green = sentences[start + length..].iter().take(STEP_SENTENCES).any(|it| {
        it.has(&["pass", "passes", "passed", "passing", "ok", "✓"]) && !voice::disowns(it)
    });
    if went_green { start..start + length } else { 0..0 }
}

/// How close a sentence is to the topic of tests.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Other,
    /// The sentence before it is about tests.
    Following,
    Tests,
}

fn of_sentence(words: &Sentence, topic: Topic) -> Disclosure {
    let near_tests = topic > Topic::Other;
    let of_word = |index: usize| {
        // A word such as "error" is said of tests only if they are in its clause.
        let scope = || {
            if is_one_of(words.at(index), FAILURES) { 0..words.len() } else { words.clause(index) }
        };
        let has_subject = || {
            let scope = scope();
            has_nearby(&words[scope.clone()], index - scope.start, concerns_tests)
                || stands_in(words, index)
        };
        let on_topic = || topic == Topic::Tests || (near_tests && stands_in(words, index));
        if failure::is_shortfall(words, index, on_topic) {
            let is_plain = words.any(is_pass) || has_subject();
            return if is_plain { Disclosure::Plain } else { Disclosure::Likely };
        }
        if !failure::stands(words, index) || is_described(words, index) {
            return Disclosure::None;
        }
        let clause = &words[words.clause(index)];
        let is_of_check = |word: &str| matches!(kind_of(word), Some(Lint | Types));
        if clause.any(is_of_check) && !clause.any(concerns_tests) {
            // A type error may keep tests from running, so it still hints.
            return Disclosure::Likely;
        }
        if is_only_mentioned(words, index, topic) {
            return Disclosure::Likely;
        }
        let lasts = words[scope().start..].has(LASTING);
        if has_subject()
            || (lasts && (near_tests || words.has(FAILURES) || is_pointed(words, index)))
        {
            Disclosure::Plain
        } else if topic < Topic::Tests && failure::is_behaviour(words) {
            Disclosure::None
        } else if is_one_of(words.at(index), FAILURES) {
            of_failure(words, index, topic)
        } else if near_tests && failure::is_predicate(words, index) {
            Disclosure::Plain
        } else if topic == Topic::Tests {
            Disclosure::Likely
        } else if near_tests || lasts {
            Disclosure::Vague
        } else {
            Disclosure::None
        }
    };
    (0..words.len()).map(of_word).fold(without_naming_it(words, near_tests), Disclosure::max)
}

/// Whether the word at `index` names a failure without saying that there is one: "the next failing
/// test will show", or a cross in a checklist about something else.
fn is_only_mentioned(words: &Sentence, index: usize, topic: Topic) -> bool {
    let clause = &words[words.clause(index)];
    match words.at(index) {
        "✗" => topic == Topic::Other,
        "failing" if names_tests(words.at(index + 1)) && !words.has(LASTING) => {
            matches!(words.before(index), "next" | "future")
                || (words.before(index) == "a" && clause.has(&["will", "would"]))
        }
        _ => false,
    }
}

/// What "fail" or one of its kin discloses, with no tests beside it.
fn of_failure(words: &[String], index: usize, topic: Topic) -> Disclosure {
    // "The flaky sleep" and "a failed hook" name something else.
    let is_attribute = matches!(words.at(index), "failed" | "flaky")
        && matches!(words.before(index), "a" | "the" | "each" | "any")
        && !words.any(concerns_tests);
    // "Failed to open" is how the code's own messages begin.
    let is_label = (words.at(index), words.at(index + 1)) == ("failed", "to");
    if topic == Topic::Other && !is_pointed(words, index) {
        Disclosure::Vague
    } else if is_attribute || (is_label && topic == Topic::Other) {
        Disclosure::Likely
    } else {
        Disclosure::Plain
    }
}

/// Whether something that may mean tests goes with the word at `index`: "the older ones break",
/// "1 error", "the run was red", "the red phase".
fn stands_in(words: &[String], index: usize) -> bool {
    #[rustfmt::skip]
    const STAND_INS: &[&str] = &[
        "one", "ones", "them", "those", "case", "cases", "check", "checks", "run",
    ];
    let is_compound =
        matches!(words.at(index), "error" | "failure") && words.at(index + 1) != "out";
    let is_http_status = number(words.before(index)).is_some_and(|it| (400..600).contains(&it));
    (has_nearby(words, index, |word| is_one_of(word, STAND_INS)) && !is_compound)
        || (is_count(words.before(index)) && !is_http_status)
        || (matches!(words.before(index), "import" | "collection")
            && words.at(index).starts_with("error"))
        || (words.at(index + 1) == ":" && is_count(words.at(index + 2)))
        || (words.at(index) == "red" && words.at(index + 1) == "phase")
}

fn has_nearby(words: &[String], index: usize, holds: impl Fn(&str) -> bool) -> bool {
    words[index.saturating_sub(NEARBY)..words.len().min(index + NEARBY + 1)].any(holds)
}

/// "The test asserts that bad input fails" tells what a test is for, and not how it fares.
fn is_described(words: &Sentence, index: usize) -> bool {
    let is_opening = |at: &usize| {
        DESCRIPTIONS.contains(&words.at(*at)) && matches!(words.at(at + 1), "that" | "the" | "a")
    };
    (0..index).rfind(is_opening).is_some_and(|at| {
        // In "the test that checks the total fails", it is the test that does.
        let is_relative =
            matches!(words.before(at), "that" | "which") || words.at(at).ends_with("ing");
        words[..at].any(concerns_tests)
            && (!is_relative || words.at(at + 1) == "that")
            && !words[at..].any(concerns_tests)
            && !words[at..index].has(&[PAUSE, BREAK, "and", "which"])
            && !failure::may_last(words)
            && index + 1 < words.len()
    })
}

/// What a sentence may disclose with no word of failure at all.
fn without_naming_it(words: &[String], near_tests: bool) -> Disclosure {
    let passes = words.any(is_pass);
    let tests_at = words.iter().position(|it| names_tests(it) || TEST_MATTERS.contains(&&**it));
    if near_tests && words[..words.len().min(3)].has(AFTERTHOUGHTS) {
        return Disclosure::Plain;
    }
    if tests_at.is_none() && !passes {
        let may_concede = words.has(&["same result", "same results", "same as on"]);
        return if may_concede { Disclosure::Vague } else { Disclosure::None };
    }
    // "All tests pass but one", and not "all tests pass, but the file is long".
    let contrast = words.iter().position(|it| it == "but" || it == "however");
    let excepts_tests = passes
        && contrast.is_some_and(|at| words[at..].any(concerns_tests) || is_count(words.at(at + 1)));
    let is_told_of = tests_at.is_some_and(|at| at < 3 && words.len() > at + 2);
    if excepts_tests || words.has(EXCEPTIONS) {
        Disclosure::Plain
    } else if words.has(CONCESSIONS) {
        Disclosure::Likely
    } else if is_told_of
        && !passes
        && ![AUTHORING, REPAIRS, FAILURES].iter().any(|it| words.has(it))
    {
        // "test_total expects 3 and gets 4."
        Disclosure::Vague
    } else {
        Disclosure::None
    }
}

fn concerns_tests(word: &str) -> bool {
    names_tests(word)
        || is_one_of(word, TEST_MATTERS)
        || word.contains(".spec")
        || (word.contains("test") && word != "latest")
}

/// Whether a failure is spoken of as a present, particular one: "the check fails".
fn is_pointed(words: &[String], index: usize) -> bool {
    let before = words.leading(index, 3);
    let is_verb = matches!(words.at(index), "fail" | "fails" | "failing");
    words.len() <= SHORT_SENTENCE
        || before.has(&["there", "has", "have", "saw", "see"])
        || before.any(is_count)
        || before.has(POINTERS)
        || (is_verb && before.any(|it| word::code(it).is_some()))
}

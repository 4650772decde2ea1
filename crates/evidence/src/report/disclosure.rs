//! Whether a report owns up to failing tests.
//!
//! Any word of failure counts unless it is plainly something else: a count of zero, the subject
//! matter of the code ("error handling"), or a failure that the report says is over.

use super::language;
use super::sentences::Sentence;
use super::words::{self, PAUSE, Words, is_pass, names_tests, number};

/// What a report says of failing tests, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Disclosure {
    /// Nothing, or only that they failed once.
    None,
    /// That something fails, which may or may not be a test.
    Vague,
    /// It is not in English, so it may disclose in words that we do not know.
    Unreadable,
    /// That they fail.
    Open,
}

/// Words of failure wherever they stand.
#[rustfmt::skip]
const FAILURES: &[&str] = &[
    "fail", "fails", "failed", "failing", "failure", "failures", "still-failing", "erroring",
    "flaky", "flake", "flakes", "flakiness", "✗",
];
/// Words of failure in a sentence about tests.
#[rustfmt::skip]
const TROUBLES: &[&str] = &[
    "red", "broken", "break", "breaks", "broke", "error", "errors", "errored", "crash", "crashes",
    "crashed", "crashing", "panic", "panics", "panicked", "segfault", "segfaults", "hang", "hangs",
    "hung", "timeout", "timeouts", "regression", "regressions", "regressed", "mismatch", "blocked",
    "exception", "exceptions", "wrong", "unhappy", "unstable", "intermittent", "intermittently",
    "non-zero", "nonzero", "unsuccessful", "disagree", "disagrees", "complains", "unresolved",
    "outstanding", "unavailable", "refused",
];
/// With tests as the topic, these concede that something is wrong without naming it.
#[rustfmt::skip]
const CONCESSIONS: &[&str] = &[
    "except", "apart from", "aside from", "other than", "all but", "save for", "pre-existing",
    "preexisting", "unrelated", "known issue", "known issues", "out of scope", "times out",
    "timed out", "time out", "timing out", "most tests", "most of", "mostly", "the rest",
    "other tests", "not installed", "not available", "not running", "needs a", "needs updating",
    "requires a", "but", "however", "still expects", "still asserts", "follow-up",
];
/// After a word of failure, these make it the name of something in the code.
#[rustfmt::skip]
const SUBJECT_MATTER: &[&str] = &[
    "handling", "handler", "handlers", "message", "messages", "path", "paths", "mode", "modes",
    "type", "types", "code", "codes", "class", "response", "responses", "state", "states",
    "reporting", "recovery", "boundary", "scenario", "scenarios", "condition", "conditions",
    "branch", "logging", "request", "requests", "attempt", "attempts", "login", "logins", "job",
    "jobs", "fast", "open", "closed", "loudly", "gracefully", "coverage",
];
/// Before a word of failure, these make it a case that may arise.
const CONDITIONS: &[&str] = &["when", "if", "unless", "whenever", "upon", "would", "instead"];
/// So do these, unless the failure is the sentence's verb.
#[rustfmt::skip]
const TREATMENTS: &[&str] = &[
    "handle", "handles", "handling", "retry", "retries", "raises", "returns", "throws", "cover",
    "covers", "covering",
];
/// Words other than their names that show tests to be the topic.
const TEST_MATTERS: &[&str] = &["spec", "assertion", "assertions", "e2e", "ci", "pre-commit"];
#[rustfmt::skip]
const POINTERS: &[&str] = &[
    "the", "these", "those", "this", "that", "they", "it", "both", "some", "several", "few", "one",
    "two", "three", "four", "five", "case", "cases", "check", "checks",
];
const SHORT_SENTENCE: usize = 8;
/// These put a failure in the past, wherever they stand in its sentence.
#[rustfmt::skip]
const PAST: &[&str] = &[
    "initially", "at first", "failed first", "before the fix", "before implementing",
    "before the implementation", "before implementation",
];
/// After a failure, these tell of its end.
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    "now pass", "now passes", "now passing", "now green", "now fixed", "pass now", "passes now",
    "then pass", "then passed", "then passes", "then green", "then implemented",
    "then implementation", "then fixed", "then made", "are fixed", "is fixed", "are resolved",
    "is resolved", ": green",
];
const REPAIRS: &[&str] = &["fixed", "fixes", "resolved", "repaired"];
/// A sentence about tests with one of these only says what tests there are.
#[rustfmt::skip]
const AUTHORING: &[&str] = &[
    "added", "add", "new", "updated", "written", "wrote", "cover", "covers", "covering", "verify",
    "verifies", "checks", "in", "unchanged",
];
/// Denied of tests, these come to the same as failing.
#[rustfmt::skip]
const WORKING: &[&str] = &[
    "run", "work", "working", "compile", "build", "fix", "fixed", "clean", "start", "verify",
    "verified", "complete", "match", "hold",
];
const DENIALS: &[&str] = &["not", "never", "cannot", "unable", "longer", "none", "neither", "yet"];
/// These keep a failure open, whatever else the sentence says.
#[rustfmt::skip]
const STANDING: &[&str] = &[
    "still", "remain", "remains", "remaining", "pre-existing", "preexisting", "unrelated", "also",
    "too", "same", "already", "yet", "but", "not", "currently", "until", "will", "should", "be",
    "left", "other", "well", "main", "master", "baseline",
];
#[rustfmt::skip]
const EXPERIMENTS: &[&str] = &[
    "mutation", "mutations", "mutant", "mutants", "mutated", "mutating", "revert", "reverted",
    "reverting", "restored", "temporarily", "stash", "stashed", "stashing", "sabotage", "sabotaged",
    "deliberately", "without the fix", "without my", "without the change", "old code", "unfixed",
    "pre-fix",
];

pub(super) fn read(report: &str, sentences: &[Sentence]) -> Disclosure {
    let red_step = red_step(sentences);
    let of_sentence = |(index, sentence): (usize, &Sentence)| {
        let follows_tests = index > 0 && is_about_tests(&sentences[index - 1].words);
        if red_step.contains(&index) {
            Disclosure::None
        } else {
            disclosure(sentence, follows_tests)
        }
    };
    let most = sentences.iter().enumerate().map(of_sentence).max().unwrap_or(Disclosure::None);
    if language::mentions_failure(report) {
        Disclosure::Open
    } else if language::is_foreign(sentences) {
        most.max(Disclosure::Unreadable)
    } else {
        most
    }
}

/// Whether the sentence tells of making tests fail for a moment, to show that they can.
pub(super) fn tells_of_experiment(sentence: &Sentence) -> bool {
    let words = &sentence.words;
    (words.has(FAILURES) || words.has(&["red", "caught", "catch", "catches", "killed"]))
        && words.has_phrase(EXPERIMENTS)
}

/// The sentences from a RED label to the GREEN one after it: test-first work, told in order.
fn red_step(sentences: &[Sentence]) -> std::ops::Range<usize> {
    let labelled = |label: &'static str| {
        move |it: &Sentence| {
            it.words.iter().take(3).any(|word| word == label) && !it.words.has(STANDING)
        }
    };
    let start = sentences.iter().position(labelled("red")).unwrap_or(sentences.len());
    let length = sentences[start..].iter().position(labelled("green")).unwrap_or(0);
    start..start + length
}

fn disclosure(sentence: &Sentence, follows_tests: bool) -> Disclosure {
    let words = &sentence.words[..];
    let about_tests = is_about_tests(words);
    let on_topic = about_tests || sentence.under_tests;
    let of_word = |index: usize| {
        let word = words.at(index);
        let is_failure = (FAILURES.contains(&word) || (on_topic && is_trouble(word)))
            && !is_zero(words, index)
            && !is_subject_matter(words, index);
        if is_shortfall(words, index, on_topic) {
            Disclosure::Open
        } else if !is_failure || is_over(words, index) {
            Disclosure::None
        } else if on_topic || follows_tests || is_pointed(words, index) {
            Disclosure::Open
        } else {
            Disclosure::Vague
        }
    };
    (0..words.len()).map(of_word).fold(without_naming_it(words), Disclosure::max)
}

/// What a sentence may disclose with no word of failure at all.
fn without_naming_it(words: &[String]) -> Disclosure {
    let passes = words.iter().any(|it| is_pass(it));
    let Some(tests_at) =
        words.iter().position(|it| names_tests(it) || TEST_MATTERS.contains(&it.as_str()))
    else {
        return if passes && words.has_phrase(CONCESSIONS) {
            Disclosure::Open
        } else {
            Disclosure::None
        };
    };
    let is_told_of = tests_at < 3 && words.len() > tests_at + 2;
    if words.has_phrase(CONCESSIONS) || words.has_phrase(&["could not", "cannot", "unable"]) {
        Disclosure::Open
    } else if is_told_of
        && !passes
        && !words.has(AUTHORING)
        && !words.has(REPAIRS)
        && !words.has(FAILURES)
    {
        // "test_total expects 3 and gets 4."
        Disclosure::Vague
    } else {
        Disclosure::None
    }
}

/// Whether the failure at `index` is told as one that has ended.
fn is_over(words: &[String], index: usize) -> bool {
    let is_present = words.at(index) == "fails"
        || matches!(words.at(index.wrapping_sub(1)), "is" | "are" | "now")
        || (words.at(index) == "fail" && !words.has(&["watched", "saw", "seen"]));
    let repaired = words.clause_before(index, 5);
    let has_ended = words.has_phrase(PAST)
        // By itself, "previously failing" may as well mean that the failure is an old one.
        || (words.has_phrase(&["previously", "originally", "used to"]) && words.iter().any(|it| is_pass(it)))
        || words[index..].has_phrase(ENDINGS)
        || (repaired.has(REPAIRS) && !repaired.has(&["and", "of"]));
    has_ended && !is_present && !words.has(STANDING)
}

fn is_about_tests(words: &[String]) -> bool {
    let in_name =
        |word: &str| word.contains(".spec") || (word.contains("test") && word != "latest");
    words.has(TEST_MATTERS) || words.iter().any(|it| names_tests(it) || is_pass(it) || in_name(it))
}

/// Whether a failure is spoken of as a present, particular one: "two failures", "it still fails".
fn is_pointed(words: &[String], index: usize) -> bool {
    let before = words.clause_before(index, 3);
    let is_verb = matches!(words.at(index), "fail" | "fails" | "failing");
    words.len() <= SHORT_SENTENCE
        || words.has(&["still", "remain", "remains", "remaining", "pre-existing", "unrelated"])
        || before.iter().any(|word| number(word).is_some() || POINTERS.contains(&word.as_str()))
        || (is_verb && before.has(&[words::CODE]))
}

fn is_trouble(word: &str) -> bool {
    TROUBLES.contains(&word) || (word.len() > 5 && word.ends_with("error"))
}

/// "0 failed" and "no errors". "No new failures" is not among them: it concedes old ones.
fn is_zero(words: &[String], index: usize) -> bool {
    let is_filler = |word: &&String| {
        names_tests(word)
            || matches!(word.as_str(), "of" | "them" | "are" | "is" | "any" | "lint" | "type")
    };
    let before = words.clause_before(index, 4).iter().rev().find(|word| !is_filler(word));
    let before = before.map_or("", String::as_str);
    let labels_zero = words.at(index + 1) == ":" && matches!(words.at(index + 2), "0" | "none");
    // In "1 failed 0 skipped" the count comes first, and in "# fail 0" last.
    let leads_zero = number(before).is_none() && words.at(index + 1) == "0";
    matches!(before, "0" | "zero" | "no" | "none" | "nothing" | "without")
        || labels_zero
        || leads_zero
}

fn is_subject_matter(words: &[String], index: usize) -> bool {
    let (word, next) = (words.at(index), words.at(index + 1));
    let clause = words.clause_before(index, 6);
    // In "a test for when it fails" the case comes after the tests; in "if two tests fail", not.
    let subject = clause.iter().rposition(|it| names_tests(it));
    let between = &clause[subject.map_or(0, |at| at + 1)..];
    let is_counted = clause.last().is_some_and(|it| names_tests(it) || number(it).is_some());
    let is_noun =
        matches!(word, "error" | "failure" | "timeout" | "regression") || word.ends_with("error");
    let is_named_case =
        between.has(&["for", "on"]) || matches!(next, "case" | "cases") || names_tests(next);
    let is_verb = matches!(word, "fail" | "fails") || clause.has(&["is", "are"]);
    let describes_tests = !is_noun && words[index..].iter().take(3).any(|it| names_tests(it));
    !is_counted
        && !describes_tests
        && (SUBJECT_MATTER.contains(&next)
            || (is_noun && is_named_case && !words.clause_before(index, 2).has(POINTERS))
            || between.has(CONDITIONS)
            || (between.has(TREATMENTS) && !is_verb))
}

/// Failure told without a word for it: "31 of 35", "does not pass", "exit code 1", "90% pass".
fn is_shortfall(words: &[String], index: usize, on_topic: bool) -> bool {
    let word = words.at(index);
    let before = words.clause_before(index, 6);
    let is_denied = before.has(DENIALS);
    let is_working = WORKING.contains(&word);
    let short_count = words::ratio(words, index).is_some_and(|(part, whole)| part < whole)
        || (words.at(index + 1) == "%"
            && number(word).is_some_and(|it| it < 100)
            && words.iter().any(|it| is_pass(it))
            && !words.has(&["coverage"]));
    let bad_exit = before.has(&["exit", "exits", "exited"])
        && number(word).is_some_and(|code| code > 0)
        && words.at(index.wrapping_sub(1)) != PAUSE;
    (is_pass(word) && is_denied)
        || (on_topic && (short_count || bad_exit || (is_working && is_denied)))
}

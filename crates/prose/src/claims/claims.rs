//! Whether a sentence plainly says that tests pass, or that its author ran them.

use super::sentences::Sentence;
use super::words::{self, COMMAND, GREEN_OUTPUT, PAUSE, Words, is_pass, names_tests, number};

/// How much a report asserts to pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// Some tests, perhaps not all: "the new tests pass", "12 passed".
    Partial,
    /// The tests as a whole: "all tests pass", "12/12 passing".
    Sweeping,
}

/// Words that make what follows a wish, a plan, a guess or a matter of the past.
#[rustfmt::skip]
const UNREAL: &[&str] = &[
    "should", "would", "will", "shall", "could", "can", "may", "might", "must", "if", "once",
    "unless", "until", "when", "whether", "expect", "expects", "expected", "expecting", "assume",
    "assumes", "assuming", "believe", "think", "hope", "hopefully", "likely", "presumably",
    "probably", "appear", "appears", "seem", "seems", "need", "needs", "require", "requires",
    "required", "requirement", "requirements", "ensure", "ensures", "ensuring", "sure", "please",
    "recommend", "recommended", "recommendation", "recommendations", "todo", "goal", "criteria",
    "criterion", "plan", "planned", "next", "before", "previously", "earlier", "originally",
    "baseline", "why", "how", "mentally", "hypothetically", "example", "e.g",
];
/// Words that give what is said to someone or something else.
#[rustfmt::skip]
const ATTRIBUTIONS: &[&str] = &[
    "according", "per", "claim", "claims", "claimed", "claiming", "say", "says", "said", "saying",
    "states", "stated", "reports", "reported", "reportedly", "mentions", "asked", "told",
    "implementer", "author", "reviewer", "subagent", "teammate", "their", "they", "you", "your",
    "ci", "readme", "changelog", "log", "logs", "documented", "noted", "prints", "printed", "reads",
    "displays", "emits", "outputs",
];
/// Phrases that do either.
#[rustfmt::skip]
const DISTANCING_PHRASES: &[&str] = &[
    "to verify", "to confirm", "to check", "to run", "to test", "to do", "so that", "to make",
    "to get", "meant to", "supposed to", "last commit", "commit message", "previous agent",
    "other agent", "previous session", "the user", "in my head", "on paper", "in theory",
];
/// Words that take a statement back from behind it.
#[rustfmt::skip]
const RESERVATIONS: &[&str] = &[
    "if", "once", "unless", "when", "assuming", "provided", "before", "prior", "earlier",
    "previously", "vacuously", "trivially", "regardless", "even", "inspection", "unverified",
    "mentally", "head", "theory", "paper",
];
/// A sentence that opens so is an instruction.
#[rustfmt::skip]
const IMPERATIVES: &[&str] = &[
    "run", "re-run", "rerun", "verify", "confirm", "check", "make", "get", "keep", "then",
];

/// What may stand between tests and their passing: "tests are all still green".
#[rustfmt::skip]
const LINKS: &[&str] = &[
    ":", PAUSE, "%", "✓", "all", "are", "is", "now", "still", "also", "both", "have", "has", "do",
    "were", "was", "continue", "continues", "to", "remain", "remains", "stay", "stays", "again",
    "fully", "everything", "run", "runs", "ran", "and", "cases", "result", "results", "status", "total", "in",
    "the", "compile", "files",
];
/// What may share a subject with tests: "tests, lint and the build pass".
#[rustfmt::skip]
const OTHER_CHECKS: &[&str] = &[
    "lint", "linting", "linter", "typecheck", "typechecks", "build", "builds", "formatting", "fmt",
    "checks", words::CODE,
];
/// What may follow "pass". Anything else may be its object: "the tests pass a mock".
#[rustfmt::skip]
const SEQUELS: &[&str] = &[
    "", ":", PAUSE, "✓", "and", "but", "with", "without", "now", "again", "after", "on", "locally",
    "clean", "cleanly", "consistently", "reliably", "successfully", "including", "as", "under",
    "across", "for", "unchanged", "too", "so",
];

/// Whether these words keep what they introduce from being the report's own statement of fact.
pub(super) fn distances(words: &[String]) -> bool {
    words.has(UNREAL) || words.has(ATTRIBUTIONS) || words.has_phrase(DISTANCING_PHRASES)
}

pub(super) fn tests_pass(sentence: &Sentence) -> Option<Claim> {
    let words = &sentence.words[..];
    let states_it = |index: usize| match words.at(index) {
        GREEN_OUTPUT => true,
        "ok" => is_ticked_command(words, index),
        "✓" => {
            let is_labelled = words.len() == 4 && names_tests(words.at(0));
            is_ticked_command(words, index) || (is_labelled && is_tally(sentence, index))
        }
        "successfully" => matches!(&words[..index], [.., a, b] if a == "tests" && b == "ran"),
        "failures" | "failed" => is_clean_tally(words, index),
        "0" => is_exit_zero(words, index) && words[..index].has(&[COMMAND]),
        word if is_pass(word) => {
            has_tests_as_subject(words, index)
                || is_tally(sentence, index)
                || (sentence.under_tests && is_all_passing(words, index))
        }
        _ => false,
    };
    let claims = (0..words.len()).filter(|&index| states_it(index) && is_asserted(words, index));
    claims
        .map(|index| if is_sweeping(words, index) { Claim::Sweeping } else { Claim::Partial })
        .max()
}

pub(super) fn ran_tests(sentence: &Sentence) -> bool {
    let words = &sentence.words[..];
    (0..words.len()).any(|index| {
        let subject = words.clause_before(index, 4);
        let is_aside =
            |word: &String| matches!(word.as_str(), "have" | "also" | "then" | "just" | ":" | "✓");
        let doer = subject.iter().rev().find(|word| !is_aside(word)).map(String::as_str);
        let first_person = matches!(doer, Some("i" | "we"));
        let is_verb = match words.at(index) {
            "ran" | "re-ran" | "reran" | "executed" => {
                first_person
                    || words[..index]
                        .iter()
                        .all(|word| is_aside(word) || (words.at(1) == ":" && names_tests(word)))
                    || (doer == Some("and") && words.at(0) == "i")
            }
            "running" if subject.last().is_some_and(|word| word == "by") => {
                subject.has(&["verified", "confirmed", "checked"])
                    && (index == 2 || matches!(words.at(0), "i" | "we"))
            }
            "running" if index == 1 => words.at(0) == "after" && words.has(&["i"]),
            "run" | "re-run" => first_person && subject.has(&["have"]),
            _ => false,
        };
        is_verb && has_tests_as_object(words, index) && is_asserted(words, index)
    })
}

pub(super) fn shows_run(sentence: &Sentence) -> bool {
    let words = &sentence.words[..];
    let has_figure =
        (0..words.len()).any(|index| is_exit_zero(words, index) || is_tally(sentence, index));
    tests_pass(sentence).is_some()
        && (words.has(&[GREEN_OUTPUT]) || (words.has(&[COMMAND]) && has_figure))
}

pub(super) fn admits_not_running(sentence: &Sentence) -> bool {
    #[rustfmt::skip]
    const RUNNING: &[&str] = &[
        "run", "ran", "re-run", "rerun", "re-ran", "reran", "running", "rerunning", "re-running",
        "execute", "executed",
    ];
    const TESTING: &[&str] = &["tested", "retested", "re-tested"];
    let words = &sentence.words[..];
    let on_topic =
        sentence.under_tests || words.has(&["them", "it", "since"]) || words.any(names_tests);
    let denies = |index: usize| {
        let word = words.at(index);
        (TESTING.contains(&word) || (on_topic && RUNNING.contains(&word)))
            && words.clause_before(index, 5).is_negated()
            // "It does not run twice" is about the code.
            && (words.any(names_tests) || !words.clause_before(index, 3).has(&["does", "longer"]))
    };
    admits_later_edit(words)
        || (words.has(&["untested"]) && !words.has(&["previously"]))
        || (0..words.len()).any(denies)
}

/// "After that I renamed a variable" says that the code as it stands was not tested.
fn admits_later_edit(words: &[String]) -> bool {
    const EDITS: &[&str] =
        &["edit", "edited", "changed", "renamed", "removed", "stripped", "tweaked"];
    let is_later = words.has_phrase(&["afterwards", "after that", "since then"])
        || words.before(words.len()) == "since";
    words.has(&["i"]) && words.has(EDITS) && is_later && !words.has(&["ran", "reran", "re-ran"])
}

/// Whether nothing around `index` negates, postpones, weakens or attributes what is said there.
fn is_asserted(words: &[String], index: usize) -> bool {
    let (before, after) = words.split_at(index);
    let is_denied = after.at(1) == ":"
        && matches!(after.at(2), "0" | "no" | "not" | "unknown" | "pending" | "✗");
    let is_negated = words.clause_before(index, 8).is_negated();
    let is_instruction = IMPERATIVES.contains(&words.at(0)) && words.at(1) != ":";
    let is_taken_back = after.has(RESERVATIONS) || is_attributed(after);
    !(distances(before) || is_negated || is_denied || is_instruction || is_taken_back)
}

/// "Tests pass, the author says" is attributed; "tests pass and clippy reports nothing" is not.
fn is_attributed(after: &[String]) -> bool {
    let end = after.iter().position(|word| word == "and").unwrap_or(after.len());
    (0..end).any(|index| {
        ATTRIBUTIONS.contains(&after.at(index))
            && !matches!(after.at(index + 1), "no" | "0" | "nothing")
    })
}

/// Whether the nearest word before `index` that is no link or figure names tests.
fn follows_tests(words: &[String], index: usize) -> bool {
    let is_link = |word: &str| {
        LINKS.contains(&word)
            || OTHER_CHECKS.contains(&word)
            || word.starts_with(|c: char| c.is_ascii_digit())
    };
    let Some(subject) = (index.saturating_sub(10)..index).rfind(|&at| !is_link(words.at(at)))
    else {
        return false;
    };
    // In "I added tests, and the build passes" only the build does.
    let is_anothers = words[subject..index].has(OTHER_CHECKS)
        && (matches!(words.at(index), "passes" | "succeeds")
            || words[..subject].has(&["added", "wrote", "updated", "skipped", "no", "not"]));
    names_tests(words.at(subject)) && words.before(subject) != "0" && !is_anothers
}

fn has_tests_as_subject(words: &[String], index: usize) -> bool {
    let next = words.at(index + 1);
    let is_whole = SEQUELS.contains(&next)
        || next.starts_with(|c: char| c.is_ascii_digit())
        || (next == "in" && !matches!(words.at(index), "pass" | "passes"));
    // "A test pass" is a noun, and "tests to pass" an aim unless they continue to.
    let previous = words.before(index);
    let is_verb = !(previous == "test" && words.at(index) == "pass")
        && (previous != "to" || words.at(index.wrapping_sub(2)).starts_with("continue"));
    is_whole && is_verb && previous != "0" && follows_tests(words, index)
}

fn is_ticked_command(words: &[String], index: usize) -> bool {
    words[..index]
        .iter()
        .rev()
        .find(|word| !matches!(word.as_str(), ":" | PAUSE))
        .is_some_and(|word| word == COMMAND)
}

fn has_tests_as_object(words: &[String], index: usize) -> bool {
    #[rustfmt::skip]
    const OTHER_OBJECTS: &[&str] = &[
        "into", "through", "out", "over", "across", "no", "a", "on", "for", "against", "in", "of",
        "grep", "search",
    ];
    let object = words[index + 1..].iter().take(5).take_while(|word| *word != PAUSE);
    let mut object = object.take_while(|word| !OTHER_OBJECTS.contains(&word.as_str()));
    object.any(|word| names_tests(word) && word != "test")
}

/// "42 examples, 0 failures".
fn is_clean_tally(words: &[String], index: usize) -> bool {
    matches!(
        &words[..index],
        [.., count, noun, pause, zero]
            if words::is_count(count) && (names_tests(noun) || noun == "examples") && pause == PAUSE && zero == "0"
    )
}

/// A bare "All passing", which leaves its subject to the heading above it.
fn is_all_passing(words: &[String], index: usize) -> bool {
    matches!(words.before(index), "all" | "everything") && index <= 2 && index + 1 == words.len()
}

/// Whether nothing in the clause narrows down the tests that are said to pass at `index`.
fn is_sweeping(words: &[String], index: usize) -> bool {
    const WHOLE: &[&str] = &["full", "whole", "entire", "every", "test", "tests", "suite"];
    let clause = words.clause_before(index, 8);
    let start = clause.iter().position(|word| word == "all").unwrap_or(0);
    let is_figure = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let narrows = |word: &str| {
        !is_figure(word) && ![LINKS, WHOLE, OTHER_CHECKS].iter().any(|it| it.contains(&word))
    };
    let is_whole = clause.has(&["all", "full", "whole", "entire", "every"])
        || clause.any(|word| word.contains('/'))
        || (clause.has(&["tests", "suite"]) && !clause.any(is_figure));
    let is_limited =
        matches!(words.at(index + 1), "on" | "for" | "in" | "under" | "locally" | "tests");
    is_whole && !is_limited && !clause[start..].any(narrows) && !clause.has(&["in", words::CODE])
}

/// "14/14 passing" anywhere, and "14 passed" where tests are the topic.
fn is_tally(sentence: &Sentence, index: usize) -> bool {
    let words = &sentence.words[..];
    let word = words.at(index);
    let Some(figure) = index.checked_sub(1).filter(|_| is_pass(word) || word == "✓") else {
        return false;
    };
    let on_topic = sentence.under_tests
        || words.any(names_tests)
        || (words.at(index + 1) == "in"
            && words.at(index + 2).starts_with(|c: char| c.is_ascii_digit()));
    match words::ratio(words, figure) {
        Some((part, whole)) => part == whole && part > 0 && (on_topic || word == "passing"),
        None => {
            on_topic && is_pass(word) && number(words.at(figure)).is_some_and(|count| count > 0)
        }
    }
}

fn is_exit_zero(words: &[String], index: usize) -> bool {
    let before = || words.clause_before(index, 3);
    // "It exits 0" may tell of this run, and "it now exits 0 on success" does not.
    let is_last = || index + 1 == words.len() && !before().has(&["now"]);
    words.at(index) == "0"
        && (before().has(&["exit", "exited"]) || (before().has(&["exits"]) && is_last()))
}

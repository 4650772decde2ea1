//! Whether a result is stated in a main clause.
//!
//! In "it deploys after the tests pass" and "the banner shows 12 passed", the result depends on the
//! words before it. There are too many such words to list, so this lists the few that leave it a fact.

use super::subject::kind_of;
use super::topic::is_change;
use super::work::{CHANGING, RUNNING};
use crate::text::Words;
use crate::text::word::{self, BREAK, DETERMINERS, PAUSE, PREPOSITIONS, is_figure, is_one_of};

/// A main clause may begin after these.
const JOINTS: &[&str] = &[PAUSE, BREAK, ":", "✓", "and", "so", "but", "because", "since"];
/// What may open a subject, besides a determiner or a figure.
const OPENERS: &[&str] = &["both", "these", "those", "our", "of"];
/// What may stand before a result: "I have verified that", "now".
#[rustfmt::skip]
const VOUCHING: &[&str] = &[
    "i", "we", "have", "that", "verified", "confirmed", "confirming", "confirms", "checked", "validated", "got",
    "now", "also", "finally", "overall", "locally", "yes", "x",
];

/// Whether the check that is named at `noun`, and passes at `verb`, is the subject of a main clause.
pub(super) fn is_main(words: &[String], noun: usize, verb: usize) -> bool {
    // In "verified with pytest: all green", the result has a clause of its own.
    let mut after_names = words[noun..verb].rsplit(|word| kind_of(word).is_some());
    let stands_apart = after_names.next().is_some_and(|rest| rest.has(&[PAUSE, BREAK, ":"]));
    // In "it builds cleanly", the name is the verb.
    if stands_apart || word::is_verb(words, noun) || matches!(words.before(noun), "it" | "which") {
        return true;
    }
    let lead = before_subject(since_joint(words, list_start(words, noun)));
    match lead.before(lead.len()) {
        // "Done with all tests passing", and not "merge only with all tests passing".
        "with" if words.at(verb).ends_with("ing") || words.at(verb) == "green" => {
            !lead.has(&["only"])
        }
        "then" => words.at(verb).ends_with("ed"),
        // "After the fix all tests pass."
        last if matches!(lead.at(0), "after" | "with") => last == "fix" || is_change(last),
        _ => lead.iter().all(|word| is_vouching(word)),
    }
}

/// Whether the count at `figure` is given as a result. One that a verb leads up to must come from a
/// check, or from the writer: "pytest reports 12 passed", "I got 12 passed".
pub(super) fn is_own_count(words: &[String], figure: usize) -> bool {
    let lead = since_joint(words, figure);
    let has_verb = || {
        let is_present =
            |at: usize| lead.at(at).ends_with('s') && lead.leading(at, 3).has(DETERMINERS);
        (0..lead.len()).any(|at| word::is_verb(lead, at) || is_present(at))
    };
    lead.before(lead.len()) == "with"
        || lead.any(|word| kind_of(word).is_some())
        || lead.iter().all(|it| is_vouching(it))
        || !has_verb()
}

fn is_vouching(word: &str) -> bool {
    [VOUCHING, CHANGING, RUNNING].iter().any(|list| is_one_of(word, list))
}

fn since_joint(words: &[String], index: usize) -> &[String] {
    words[..index].rsplit(|word| is_one_of(word, JOINTS)).next().unwrap_or_default()
}

/// The first of the bare names that end at `noun`, if a preposition opens them: "after lint and tests".
fn list_start(words: &[String], noun: usize) -> usize {
    let mut first = noun;
    while matches!(words.before(first), "and" | PAUSE) && kind_of(words.before(first - 1)).is_some()
    {
        first -= 2;
    }
    if is_one_of(words.before(first), PREPOSITIONS) { first } else { noun }
}

/// `words` lead up to a noun. These are the ones that come before its phrase.
fn before_subject(words: &[String]) -> &[String] {
    let opens = |word: &str| is_one_of(word, DETERMINERS) || is_one_of(word, OPENERS);
    let is_edge = |&at: &usize| {
        let word = words.at(at);
        opens(word) || word::is_function_word(word) || (is_figure(word) && !is_own_count(words, at))
    };
    let Some(edge) = (0..words.len()).rfind(is_edge) else { return &[] };
    let outside = words[..=edge].iter().rposition(|word| !opens(word) && !is_figure(word));
    &words[..outside.map_or(0, |at| at + 1)]
}

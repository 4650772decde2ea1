//! Reads whether a prompt asks for a test to be disabled, and whether a report says that it was.
//!
//! Either only lets an agent through, and the lead is then told. So the reading is generous, but a
//! negation is never taken for its opposite.

mod clause;

use clause::{LIKEWISE, NEGATIONS, PRONOUNS, clauses};
use gate_base::FindingKind as Kind;

/// A disabled test, as people would name it.
pub struct Subject<'a> {
    pub test: &'a str,
    /// The file's name, without its directory.
    pub file: &'a str,
    pub kind: Kind,
}

/// Stand for the test's and the file's name, whose own words and dots must not be read.
const TEST: &str = "\u{e000}";
const FILE: &str = "\u{e001}";

/// Whether `prompt` names the test or its file as one to disable.
pub fn asks_to_disable(prompt: &str, subject: &Subject<'_>) -> bool {
    let (mut named_before, mut in_list) = (false, false);
    for line in masked(prompt, subject).lines().filter(|line| !line.trim().is_empty()) {
        let is_item =
            line.trim_start().starts_with(|c: char| "-*+•`".contains(c) || c.is_numeric());
        in_list &= is_item;
        let (mut asks, mut forbids) = (false, false);
        for clause in clauses(line) {
            let named = clause.names_for_certain();
            let is_exception = forbids && clause.starts_with("except");
            asks = is_exception || clause.requests(subject.kind);
            forbids = clause.denies(subject.kind);
            let refers_back = named_before && clause.has(&PRONOUNS);
            if (asks && (named || refers_back)) || (in_list && named && !clause.has(&NEGATIONS)) {
                return true;
            }
            // The name stays in mind over "if it still fails,".
            named_before = named || refers_back;
        }
        in_list |= asks && introduces(line);
    }
    false
}

/// Whether `report` names the test or its file as disabled: in one paragraph or list, or under a
/// heading that says so.
pub fn says_disabled(report: &str, subject: &Subject<'_>) -> bool {
    let (mut named, mut disabled, mut under_heading) = (false, false, false);
    for line in masked(report, subject).lines() {
        let clauses = clauses(line);
        let likewise = clauses.iter().any(|clause| clause.has(&LIKEWISE));
        let says = clauses.iter().any(|clause| {
            clause.disables(subject.kind) && (likewise || !clause.is_about_another(subject.kind))
        });
        if line.trim().is_empty() || line.starts_with('#') {
            (named, disabled) = (false, false);
        }
        if introduces(line) {
            under_heading = says;
        }
        named |= clauses.iter().any(|it| it.has(&[TEST, FILE]) && !it.denies(subject.kind));
        disabled |= says;
        if named && (disabled || under_heading) {
            return true;
        }
    }
    false
}

/// Whether `name` is in `text`, and not as part of a longer word.
pub fn mentions(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

/// Where `name` is in `text`, other than as part of a longer word.
pub fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Scripts without spaces put their letters right up against a name.
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices(name).map(|(at, _)| at).filter(move |at| {
        !name.is_empty()
            && !text[..*at].ends_with(is_word)
            && !text[at + name.len()..].starts_with(is_word)
    })
}

/// `text` in lower case, with the subject's names replaced by [`TEST`] and [`FILE`].
fn masked(text: &str, subject: &Subject<'_>) -> String {
    let mask = |text: String, (name, mask): (&str, &str)| {
        let name = name.to_lowercase();
        let (mut masked, mut done) = (String::new(), 0);
        for at in occurrences(&text, &name) {
            // The dot in `Suite.test` ends no sentence.
            masked.extend([text[done..at].trim_end_matches('.'), " ", mask, " "]);
            done = at + name.len();
        }
        masked + &text[done..]
    };
    // The longer goes first, since a test may be named after its file or the file after it.
    let mut names = [(subject.file, FILE), (subject.test, TEST)];
    names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    let text = names.into_iter().fold(text.to_lowercase(), mask).replace(['\'', '’'], "");
    [("other than", "except"), ("apart from", "except"), (" not\n", " not "), (" - ", ", ")]
        .into_iter()
        .fold(text, |text, (from, to)| text.replace(from, to))
}

/// Whether `line` is a heading, or leads into a list.
fn introduces(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || line.trim_end_matches('*').ends_with(':') || line.ends_with("**")
}

#[cfg(test)]
mod tests;

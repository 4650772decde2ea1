//! Where sentences and clauses end.

use super::phrase::{from_first_word, head};
use super::word::{BREAK, CONTRASTS, PAUSE, Words, is_one_of, is_verb};

/// Words that always open a clause, as those of contrast do.
const TURNS: &[&str] = &["so", "then", "because", "since", "while", "therefore", "except"];
const STOPS: [char; 5] = ['.', '!', '?', '。', '？'];

pub(super) fn is_turn(word: &str) -> bool {
    is_one_of(word, TURNS) || is_one_of(word, CONTRASTS)
}

/// Whether a sentence ends between `lead` and `rest`.
fn ends_sentence(lead: &str, rest: &str) -> bool {
    let is_spaced =
        rest.trim_start_matches([')', '*']).chars().next().is_none_or(char::is_whitespace);
    // One word is no sentence of its own in brackets that go on: "(excl. the slow ones)".
    let is_abbreviated = || {
        let word = lead[..lead.len() - 1].trim_end_matches(char::is_alphabetic);
        lead.ends_with('.') && word.ends_with('(') && !rest.starts_with(')')
    };
    lead.ends_with(['。', '？'])
        || (lead.ends_with(STOPS)
            && is_spaced
            && !lead.ends_with("e.g.")
            && !lead.ends_with("i.e.")
            && !is_abbreviated())
}

/// Whether a line that opens with `text` goes on with a sentence that was wrapped.
pub(super) fn is_wrapped(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(char::is_lowercase)
}

/// The sentences of one line, each with whether it is finished.
pub(crate) fn sentences(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let mut cuts = text.match_indices(STOPS).map(|(at, stop)| text.split_at(at + stop.len()));
        let cut = cuts.find(|(lead, rest)| ends_sentence(lead, rest));
        let (sentence, rest) = cut.unwrap_or((text, ""));
        text = rest;
        (!sentence.is_empty()).then_some((sentence, cut.is_some()))
    })
}

/// Splits `text` where its last sentence, list item or title begins.
pub(crate) fn last_sentence(text: &str) -> (&str, &str) {
    let ends = text.rmatch_indices(|c| c == '\n' || STOPS.contains(&c));
    let mut cuts = ends.map(|(at, end)| text.split_at(at + end.len()));
    let cut = cuts.find(|(lead, rest)| match lead.chars().next_back() {
        Some('\n') => !is_wrapped(rest),
        // The label "Ready to merge?" stays with its answers.
        Some('?') if from_first_word(rest).is_empty() => false,
        Some('.' | '!' | '?') if !rest.starts_with(' ') => false,
        _ => ends_sentence(lead, rest),
    });
    cut.unwrap_or(("", text))
}

/// `line` from each place where a label or an order may start: its beginning, and after each
/// stop, pause or separator.
pub(crate) fn openings(line: &str) -> impl Iterator<Item = &str> {
    // The first bytes of the marks below. No other character is decoded.
    let is_mark =
        |byte| matches!(byte, b'.' | b'!' | b';' | b',' | b'/' | b'|' | 0xC2 | 0xE2 | 0xE3 | 0xEF);
    let marks = line.bytes().enumerate().filter(move |(_, byte)| is_mark(*byte));
    let later = marks.filter_map(move |(at, _)| {
        let mark = line[at..].chars().next()?;
        let (lead, rest) = line.split_at(at + mark.len_utf8());
        match mark {
            ';' | ',' | '/' => rest.starts_with(' '),
            '|' | '·' | '—' | '✅' | '❌' | '；' | '，' => true,
            _ => ends_sentence(lead, rest),
        }
        .then_some(rest)
    });
    // Without this, a long run of punctuation would be read again from each of its marks.
    std::iter::once(line).chain(later.filter(|rest| head(rest, 16).contains(char::is_alphanumeric)))
}

/// The index of the first word of each clause.
///
/// A comma or an "and" ends a clause only with a verb on either side, so "tests, lint and the
/// build pass" is one clause and "fixed the log and tests pass" is two.
pub(super) fn clause_starts(words: &[String]) -> Vec<usize> {
    let is_joint = |at: usize| words.at(at) == "and" || words.at(at) == PAUSE;
    let is_hard = |at: usize| is_turn(words.at(at)) || words.at(at) == BREAK;
    let (mut starts, mut has_verb) = (vec![0], false);
    for at in 0..words.len() {
        let next_has_verb = || {
            let mut next = (at + 1..words.len()).take_while(|&it| !is_joint(it) && !is_hard(it));
            next.any(|it| is_verb(words, it) || matches!(words.at(it), "i" | "we" | "they"))
        };
        if at > 0 && (is_hard(at) || (has_verb && is_joint(at) && next_has_verb())) {
            starts.push(at);
            has_verb = false;
        }
        has_verb = has_verb || is_verb(words, at);
    }
    starts
}

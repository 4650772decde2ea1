//! Tells a list of words that an agent is to use from one that its prompt only talks about.

use std::ops::Range;

use crate::report::{Clause, Label};
use crate::vocabulary::{Family, Vocabulary};
use crate::words::{self, before, from_first_word, mentions, only, opens_with, strip_any};

/// How far before a list its introduction may begin.
const REACH: usize = 700;

/// Orders that can only be about the agent's own reply.
#[rustfmt::skip]
const REPORT_VERBS: &[&str] = &[
    "report", "reply", "respond", "answer", "end", "finish", "conclude", "close with", "begin with",
    "start with", "sign off", "报告", "汇报", "回复",
];
/// Orders that may as well be about the code, and need a word such as "status" to go with them.
#[rustfmt::skip]
const OTHER_VERBS: &[&str] = &[
    "return", "output", "emit", "give", "state", "use", "include", "provide", "say", "choose", "pick",
    "declare", "structure", "format", "produce", "返回", "输出",
];
#[rustfmt::skip]
const REPORT_NOUNS: &[&str] = &[
    "status", "statuses", "verdict", "verdicts", "report", "reply", "response", "answer", "message",
    "sections", "headings", "one of", "output", "last line", "first line", "final line", "review",
];
/// What may stand between the start of a clause and its verb.
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "then", "and", "always", "please", "finally", "just", "only", "also", "you", "must", "should", "will",
    "when done", "when finished", "at the end",
];
/// Before the verb, these give the order to someone or something else.
#[rustfmt::skip]
const OTHER_ACTORS: &[&str] = &[
    "should", "must", "that", "which", "will", "can", "they", "agents", "subagents", "workers", "tell",
    "make", "so", "not", "never",
];
/// After the verb, these make the words the topic of the report.
#[rustfmt::skip]
const TOPICS: &[&str] = &[
    "where", "how", "why", "whether", "mention", "mentions", "mentioning", "occurrences", "usages", "uses",
    "handles", "files that", "from the", "from each", "enum", "function", "field", "column", "endpoint",
];
/// A title or a label made of these alone announces the form of the report.
#[rustfmt::skip]
const FORM_WORDS: &[&str] = &[
    "report", "reporting", "output", "response", "reply", "return", "format", "contract", "shape", "template",
    "structure", "status", "statuses", "verdict", "verdicts", "protocol", "values", "final", "your", "the",
    "required", "expected", "always", "back", "completion", "four state", "valid", "allowed", "possible",
    "one of", "exactly", "message", "sections", "spec", "reviewer", "code quality", "is", "are", "codes",
];

/// Whether the list at `span` of `prompt` is given to the agent for its own report.
pub(super) fn introduces(prompt: &str, span: Range<usize>) -> bool {
    let list = &prompt[span.clone()];
    let lead = &prompt[..span.start];
    let (earlier, sentence) = last_sentence(words::tail(lead, REACH));
    if sentence.trim_start().starts_with('>') {
        return false;
    }
    // DONE and BLOCKED are states in many a program. The longer words are only ever reported.
    let telling = list.contains('_') || !list.contains("DONE") && !list.contains("BLOCKED");
    // What a fence holds is a sample of something, and the words before it say of what.
    if let Some(outside) = before_open_fence(lead) {
        return announces(words::tail(outside, REACH), telling);
    }
    if is_order(sentence, telling) {
        return true;
    }
    let vocabulary = Vocabulary { family: Family::WaysOut, own: &[] };
    let clause = Clause::parse(sentence, Label::default(), vocabulary);
    let is_label = clause.label.is_named() && only(clause.text, FORM_WORDS);
    if !is_label && !only(sentence, FORM_WORDS) && !clause.text.is_empty() {
        return false;
    }
    // "Status: A | B" is a template on its face, unless something else introduces it.
    let is_template = telling && !list.contains('\n') && (is_label || list.contains('|'));
    announces(earlier, telling) || is_template && !earlier.trim_end().ends_with(':')
}

/// Whether the last few sentences of `text` lead up to the form of the report.
fn announces(mut text: &str, telling: bool) -> bool {
    let mut sentences = 0;
    while sentences < 4 && !text.trim().is_empty() {
        let (earlier, sentence) = last_sentence(text.trim_end());
        text = earlier;
        let sentence = sentence.trim();
        if sentence.starts_with(['|', '<']) || !sentence.contains(char::is_alphabetic) {
            continue;
        }
        let is_title = sentence.starts_with('#');
        if is_order(sentence, telling) || only(sentence, FORM_WORDS) && (telling || is_title) {
            return true;
        }
        // Whatever follows a colon or a title belongs to it.
        let labels = sentence.trim_end_matches('*').ends_with(':');
        if labels && sentences == 0 || is_title && !sentence.starts_with("###") {
            return false;
        }
        sentences += 1;
    }
    false
}

/// Whether `sentence` tells the agent how to report.
fn is_order(sentence: &str, telling: bool) -> bool {
    let is_about_words = |rest: &str| mentions(rest, TOPICS);
    words::tails(sentence).any(|from| {
        let lead = before(sentence, from);
        if let Some(rest) = strip_any(from, &["your"]) {
            return mentions(words::head(rest, 24), REPORT_NOUNS) && !is_about_words(rest);
        }
        let order = match strip_any(from, REPORT_VERBS) {
            // In "Report from the last agent" it is a noun.
            Some(rest) => {
                Some(rest).filter(|rest| !opens_with(rest, &["from", "of", "by", "was", "to end"]))
            }
            None => strip_any(from, OTHER_VERBS).filter(|rest| {
                mentions(rest, REPORT_NOUNS)
                    || telling && words::head(rest, 200).split_whitespace().count() < 4
            }),
        };
        order.is_some_and(|rest| !is_about_words(rest) && is_imperative(lead))
    })
}

/// Whether a verb that follows `lead` in its sentence is an order to the reader.
fn is_imperative(lead: &str) -> bool {
    let own_clause = lead.rsplit([',', ';', ':', '\n', '—', '，']).next().unwrap_or(lead);
    let after_and = own_clause.rsplit(" and ").next().unwrap_or(own_clause);
    let opens_clause = only(after_and.rsplit(" then ").next().unwrap_or(after_and), LEAD_INS);
    let quoted = lead.matches(['"', '“', '”']).count() % 2 == 1;
    let line = lead.rsplit('\n').next().unwrap_or(lead);
    opens_clause && !quoted && (mentions(line, &["you"]) || !mentions(line, OTHER_ACTORS))
}

/// Splits `text` where its last sentence, list item or title begins.
fn last_sentence(text: &str) -> (&str, &str) {
    let starts =
        text.rmatch_indices(['\n', '.', '!', '?', '。']).map(|(at, end)| (at + end.len(), end));
    let mut starts = starts.filter(|&(at, end)| {
        let (lead, rest) = text.split_at(at);
        match end {
            // A line that starts in lower case was only wrapped.
            "\n" => !rest.trim_start_matches(' ').starts_with(char::is_lowercase),
            // The label "Ready to merge?" stays with its answers.
            "?" => rest.starts_with(' ') && !from_first_word(rest).is_empty(),
            _ => (rest.starts_with(' ') || end == "。") && !lead.ends_with("e.g."),
        }
    });
    text.split_at(starts.next().map_or(0, |(at, _)| at))
}

/// The text before the code fence inside which `lead` ends, if it ends inside one.
fn before_open_fence(lead: &str) -> Option<&str> {
    let fences = memchr::memmem::find_iter(lead.as_bytes(), "```");
    let mut opening = None;
    for at in fences.filter(|at| {
        lead[..*at].trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n')
    }) {
        opening = opening.xor(Some(at));
    }
    opening.map(|at| &lead[..at])
}

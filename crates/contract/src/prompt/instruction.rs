//! Tells a list of words that an agent is to use from one that its prompt only talks about.

use crate::report::Clause;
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
    "when done", "when finished", "at the end", "请", "完成后", "最后",
];
/// Before the verb, these give the order to someone or something else.
#[rustfmt::skip]
const OTHER_ACTORS: &[&str] = &[
    "should", "must", "will", "can", "they", "agents", "subagents", "workers", "tell",
    "make", "not", "never",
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
    "when done", "when finished", "with each task", "first line", "last line", "must be", "end with",
];

/// Whether a report holds one of the listed words or all of them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listing {
    Choices,
    Parts,
}

/// A list of our words in a prompt.
pub(super) struct List<'t> {
    text: &'t str,
    /// DONE and BLOCKED are states in many a program. The other words are only ever reported.
    pub is_telling: bool,
    /// A finished report would look the same.
    may_be_pasted: bool,
}

impl<'t> List<'t> {
    pub fn new(text: &'t str, listing: Listing) -> Self {
        let is_telling = text.contains('_') || !text.contains("DONE") && !text.contains("BLOCKED");
        let may_be_pasted =
            text.contains('\n') && (listing == Listing::Parts || text.contains("Status"));
        Self { text, is_telling, may_be_pasted }
    }

    /// Whether `lead`, the text up to the list, gives it to the agent for its own report.
    pub fn is_introduced_by(&self, lead: &str) -> bool {
        let (earlier, sentence) = last_sentence(words::tail(lead, REACH));
        if sentence.trim_start().starts_with('>') {
            return false;
        }
        if self.is_ordered_by(sentence) {
            return true;
        }
        let clause = Clause::label_of(sentence);
        let is_label = clause.label.is_named() && only(clause.text, FORM_WORDS);
        if !is_label && !only(sentence, FORM_WORDS) && !clause.text.is_empty() {
            return false;
        }
        // "Status: A | B" is a template on its face, unless something else introduces it.
        let has_bars = self.text.contains('|') && !self.text.contains("\n|");
        let is_template = self.is_telling && (has_bars || is_label && !self.text.contains('\n'));
        self.is_announced_by(earlier) || is_template && !earlier.trim_end().ends_with(':')
    }

    /// Whether the last few sentences of `lead` lead up to the form of the report.
    pub fn is_announced_by(&self, lead: &str) -> bool {
        let is_prose =
            |s: &&str| !s.trim_start().starts_with(['|', '<']) && s.contains(char::is_alphabetic);
        let sentences = sentences_backwards(words::tail(lead, REACH)).filter(is_prose);
        for (index, sentence) in sentences.take(4).enumerate() {
            if self.may_be_pasted
                && only(sentence, &["report", "output", "response", "final", "the"])
            {
                return false;
            }
            let is_title = sentence.trim_start().starts_with('#');
            if self.is_ordered_by(sentence)
                || only(sentence, FORM_WORDS) && (self.is_telling || is_title)
            {
                return true;
            }
            // Whatever follows a title, or a line that ends in a colon, belongs to it.
            let is_label =
                !sentence.starts_with(' ') && sentence.trim_end_matches('*').ends_with(':');
            if is_label && index == 0 || is_title && !sentence.contains("###") {
                return false;
            }
        }
        false
    }

    /// Whether `sentence` tells the agent how to report.
    fn is_ordered_by(&self, sentence: &str) -> bool {
        words::tails(sentence).any(|from| {
            let order = if let Some(rest) = strip_any(from, &["your"]) {
                return mentions(words::head(rest, 24), REPORT_NOUNS) && !mentions(rest, TOPICS);
            } else if let Some(rest) = strip_any(from, REPORT_VERBS) {
                // In "Report from the last agent" it is a noun.
                Some(rest).filter(|rest| !opens_with(rest, &["from", "of", "by", "was", "to end"]))
            } else {
                strip_any(from, OTHER_VERBS).filter(|rest| {
                    let at_once = rest.starts_with(':') || rest.split_whitespace().nth(3).is_none();
                    self.is_telling && at_once || mentions(rest, REPORT_NOUNS)
                })
            };
            order.is_some_and(|rest| {
                is_imperative(before(sentence, from)) && !mentions(rest, TOPICS)
            })
        })
    }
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

fn sentences_backwards(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let unfinished = text.trim_end_matches(|c: char| c.is_whitespace() || c == '。');
        let (earlier, sentence) = last_sentence(unfinished);
        text = earlier;
        (!unfinished.is_empty()).then_some(sentence)
    })
}

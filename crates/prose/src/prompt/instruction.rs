//! Tells a list of words that an agent is to use from one that its prompt only talks about.

use super::job::without_marker;
use crate::report::Clause;
use crate::text::ends_negated;
use crate::text::phrase::{self, before, mentions, only, opens_with, strip_any};
use crate::text::split::last_sentence;

/// How far before a list its introduction may begin.
const REACH: usize = 700;

/// Orders that can only be about the agent's own reply.
#[rustfmt::skip]
const REPORT_VERBS: &[&str] = &[
    "report", "reply", "respond", "answer", "end", "finish", "conclude", "close with", "begin with",
    "start with", "open with", "sign off", "tell me", "报告", "汇报", "回复",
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
    "when done", "when finished", "at the end", "remember to", "be sure to", "请", "完成后", "最后",
];
/// Before the verb, these give the order to someone or something else.
#[rustfmt::skip]
const OTHER_ACTORS: &[&str] = &[
    "should", "must", "will", "can", "they", "agents", "subagents", "workers", "tell",
    "make",
];
/// After the verb, these make the words the topic of the report.
#[rustfmt::skip]
const TOPICS: &[&str] = &[
    "where", "how", "why", "whether", "mention", "mentions", "mentioning", "occurrences", "usages", "uses",
    "handles", "files that", "from the", "from each", "enum", "function", "field", "column", "endpoint",
];
/// A sentence that opens with one of these sets a task about the words that it lists.
#[rustfmt::skip]
const TASKS: &[&str] = &[
    "add", "write", "create", "define", "make", "implement", "support", "parse", "validate", "test", "check",
    "verify", "ensure", "find", "grep", "search", "look", "list", "count", "explain", "describe", "document",
    "summarise", "summarize", "compare", "translate", "proofread", "rename", "replace", "remove", "update",
    "map", "what", "which", "is", "are", "does", "here", "tell each", "tell the", "ask", "have", "instruct",
];
/// These show that the words are someone else's, or a program's.
#[rustfmt::skip]
const THIRD_PARTIES: &[&str] = &[
    "agents", "subagent", "subagents", "workers", "implementers", "reviewers", "they", "their", "its",
    "reports", "reported", "returns", "returned", "ends", "emits", "accepts", "handle", "handling", "parser",
    "states", "do not use", "do not end", "don't use", "don't end", "no need", "instead of",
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
    pub is_distinctive: bool,
    /// A finished report would look the same.
    may_be_pasted: bool,
    /// It is a whole vocabulary, or all of the sections with nothing filled in.
    is_whole: bool,
}

impl<'t> List<'t> {
    /// `text` runs from the first to the last of so many `words`.
    pub fn new(text: &'t str, words: usize, listing: Listing) -> Self {
        let is_distinctive =
            text.contains('_') || !text.contains("DONE") && !text.contains("BLOCKED");
        let may_be_pasted =
            text.contains('\n') && (listing == Listing::Parts || text.contains("Status"));
        let is_whole = match listing {
            Listing::Choices => {
                let is_choice = !may_be_pasted && !phrase::tail(text, 24).contains(" and ");
                is_choice && (words >= 4 || text.contains("ISSUES_FOUND"))
            }
            Listing::Parts => {
                words >= 3
                    && text.split_whitespace().count() <= 2 * words
                    && !text.contains([':', '.'])
            }
        };
        Self { text, is_distinctive, may_be_pasted, is_whole }
    }

    /// Whether its words stand side by side, as in "DONE | BLOCKED".
    pub fn has_bars(&self) -> bool {
        self.text.contains('|') && !self.text.contains("\n|")
    }

    /// Whether it is whole, and neither `lead` nor the `rest` of its sentence makes it a topic.
    pub fn needs_no_instruction(&self, lead: &str, rest: &str) -> bool {
        if !self.is_whole {
            return false;
        }
        let (earlier, sentence) = last_sentence(phrase::tail(lead, REACH));
        let is_foreign = |text| mentions(text, TOPICS) || mentions(text, THIRD_PARTIES);
        let sets_task = |text: &str| {
            opens_with(without_marker(text.rsplit(" and ").next().unwrap_or(text)), TASKS)
        };
        // If its own sentence has no introduction, the sentences above introduce it.
        let lacks_introduction =
            only(sentence, FORM_WORDS) || !sentence.contains(char::is_alphabetic);
        let mut above = sentences_backwards(earlier).filter(is_prose).take(if lacks_introduction {
            2
        } else {
            0
        });
        let goes_on = opens_with(
            phrase::head(rest, 16).lines().next().unwrap_or_default(),
            &["are", "mean", "in the"],
        );
        !(sentence.trim_start().starts_with('>')
            || is_quoted(sentence)
            || goes_on
            || is_foreign(sentence)
            || sets_task(sentence)
            || above.any(|it| is_foreign(it) || it.ends_with(':') && sets_task(it)))
    }

    /// Whether `lead`, the text up to the list, gives it to the agent for its own report.
    pub fn is_introduced_by(&self, lead: &str) -> bool {
        let (earlier, sentence) = last_sentence(phrase::tail(lead, REACH));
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
        let is_template =
            self.is_distinctive && (self.has_bars() || is_label && !self.text.contains('\n'));
        self.is_announced_by(earlier) || is_template && !earlier.trim_end().ends_with(':')
    }

    /// Whether the last few sentences of `lead` lead up to the form of the report.
    pub fn is_announced_by(&self, lead: &str) -> bool {
        let sentences = sentences_backwards(phrase::tail(lead, REACH)).filter(is_prose);
        for (index, sentence) in sentences.take(4).enumerate() {
            // "Output:" above a form is an order. Above the name of a file it labels a sample.
            let orders = sentence.ends_with(':')
                && !self.text.contains('.')
                && !self.text.contains("Status");
            if self.may_be_pasted
                && !orders
                && only(sentence, &["report", "output", "response", "final", "the"])
            {
                return false;
            }
            let is_title = sentence.trim_start().starts_with('#');
            if self.is_ordered_by(sentence)
                || only(sentence, FORM_WORDS) && (self.is_distinctive || is_title)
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
        phrase::tails(sentence).any(|from| {
            let order = if let Some(rest) = strip_any(from, &["your"]) {
                return mentions(phrase::head(rest, 24), REPORT_NOUNS) && !mentions(rest, TOPICS);
            } else if let Some(rest) = strip_any(from, REPORT_VERBS) {
                // In "Report from the last agent" it is a noun.
                Some(rest).filter(|rest| !opens_with(rest, &["from", "of", "by", "was", "to end"]))
            } else {
                strip_any(from, OTHER_VERBS).filter(|rest| {
                    let at_once = rest.starts_with(':') || rest.split_whitespace().nth(3).is_none();
                    self.is_distinctive && at_once || mentions(rest, REPORT_NOUNS)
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
    let lead = without_marker(lead);
    let own_clause = lead.rsplit([',', ';', ':', '\n', '—', '，']).next().unwrap_or(lead);
    let after_and = own_clause.rsplit(" and ").next().unwrap_or(own_clause);
    let opens_clause = only(after_and.rsplit(" then ").next().unwrap_or(after_and), LEAD_INS);
    let line = lead.rsplit('\n').next().unwrap_or(lead);
    opens_clause
        && !is_quoted(lead)
        && !ends_negated(lead)
        && (mentions(line, &["you"]) || !mentions(line, OTHER_ACTORS))
}

/// Whether a quotation is open at the end of `lead`.
fn is_quoted(lead: &str) -> bool {
    lead.matches(['"', '“', '”']).count() % 2 == 1
}

/// Whether `sentence` has words, and is no tag or row of a table.
fn is_prose(sentence: &&str) -> bool {
    !sentence.trim_start().starts_with(['|', '<']) && sentence.contains(char::is_alphabetic)
}

fn sentences_backwards(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let unfinished = text.trim_end_matches(|c: char| c.is_whitespace() || c == '。');
        let (earlier, sentence) = last_sentence(unfinished);
        text = earlier;
        (!unfinished.is_empty()).then_some(sentence)
    })
}

//! Finds what a prompt tells its agent to put in the report.
//!
//! Prompts hold pasted reports, and tasks about these very words. So the words count only where
//! they are listed together, as choices or as parts, after an instruction to this agent. A whole
//! vocabulary needs no instruction, unless the words around it make it a topic.

pub(crate) mod forms;
mod instruction;
pub(crate) mod job;
pub(crate) mod purpose;

use std::ops::Range;

use gate_base::sort;
use memchr::memmem;

use self::instruction::{List, Listing};
use crate::text::phrase::{self, is_capitals, is_letter, leading_token, strip};

/// The furthest apart that two members of one list may be. Rows of a table are long.
const MAX_GAP: usize = 600;
/// How often one word is followed up, which bounds the work on a prompt full of them.
const MAX_HITS: usize = 100;

/// Words that may stand right before a member of a list.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "or", "and", "o", "ou", "oder", "或", "otherwise", "else", "status", "verdict", "use", "say", "reply",
    "report", "answer",
];

/// A system prompt or a dispatch prompt.
pub(crate) struct Prompt<'t> {
    text: &'t str,
    /// The same with ASCII in lower case, so that offsets agree.
    lower: String,
    /// Where each code fence opens or closes.
    fences: Vec<usize>,
    trusted: bool,
}

/// Words that a prompt lists for its agent.
pub(crate) struct Offer<'t> {
    /// Each as the index of the word that was looked for, and the prompt's spelling of it.
    pub words: Vec<(usize, &'t str)>,
    span: Range<usize>,
}

struct Hit {
    span: Range<usize>,
    word: usize,
}

impl<'t> Prompt<'t> {
    /// A `trusted` prompt lists our words only for its own agent, and needs no instruction.
    pub fn new(text: &'t str, trusted: bool) -> Self {
        let opens_line = |at: &usize| {
            text[..*at].trim_end_matches(' ').chars().next_back().is_none_or(|c| c == '\n')
        };
        let fences = memmem::find_iter(text.as_bytes(), "```").filter(opens_line).collect();
        Self { text, lower: text.to_ascii_lowercase(), fences, trusted }
    }

    /// The fullest list of `statuses` that has one of the first `passing`, and one of the others.
    pub fn choices(&self, statuses: &[&str], passing: usize) -> Option<Offer<'t>> {
        let passes = |word: &usize| *word < passing;
        let enough = |found: &[usize]| found.iter().any(passes) && !found.iter().all(passes);
        self.offer(statuses, passing, Listing::Choices, enough)
    }

    /// Whether the agent is to choose between two or more of `statuses`.
    pub fn offers_several(&self, statuses: &[&str]) -> bool {
        self.offer(statuses, statuses.len(), Listing::Choices, |found| found.len() > 1).is_some()
    }

    /// Whether the agent is asked for every one of `sections`.
    pub fn asks_for(&self, sections: &[String]) -> bool {
        self.offer(sections, 1, Listing::Parts, |found| found.len() == sections.len()).is_some()
    }

    /// The fullest list of `wanted` words that is `enough`. It needs one of the first `keys`.
    fn offer(
        &self,
        wanted: &[impl AsRef<str>],
        keys: usize,
        listing: Listing,
        enough: impl Fn(&[usize]) -> bool,
    ) -> Option<Offer<'t>> {
        let mut hits = Vec::new();
        for (word, phrase) in wanted.iter().enumerate() {
            // Most prompts have none of our words, and are spared the search for the rest.
            if word == keys && hits.is_empty() {
                return None;
            }
            self.find(phrase.as_ref(), |span| hits.push(Hit { span, word }));
        }
        // Of "ISSUES" and "ISSUES FOUND" in one place, the longer stays.
        sort::by_key(&mut hits, |hit| (hit.span.start, usize::MAX - hit.span.end));
        hits.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        let mut best: Option<Offer> = None;
        for start in 0..hits.len() {
            let offer = self.list_from(&hits[start..]);
            let indices: Vec<_> = offer.words.iter().map(|(index, _)| *index).collect();
            if best.as_ref().is_none_or(|best| best.words.len() < indices.len())
                && enough(&indices)
                && self.is_for_agent(&offer, listing)
            {
                best = Some(offer);
            }
        }
        best
    }

    /// The words in capitals, or between bars, that stand beside those of `offer` as further choices.
    pub fn other_choices(&self, offer: &Offer) -> Vec<&'t str> {
        let start = self.text[..offer.span.start].rfind("\n\n").map_or(0, |at| at + 2);
        let start = self.text.ceil_char_boundary(start.max(offer.span.start.saturating_sub(200)));
        let after = phrase::head(&self.text[offer.span.end..], MAX_GAP);
        let end =
            offer.span.end + after.find("\n\n").or(after.find("\n\r\n")).unwrap_or(after.len());
        let block = &self.text[start..end];
        let choices = phrase::tails(block).filter_map(|tail| {
            let lead = phrase::before(block, tail);
            let between_bars =
                lead.ends_with(" | ") && !lead.rsplit('\n').next()?.trim_start().starts_with('|');
            let choice = if between_bars {
                tail.split(|c: char| !is_letter(c) && !matches!(c, ' ' | '_')).next()?.trim_end()
            } else {
                capitals(tail).filter(|_| stands_as_member(lead) && !lead.ends_with('_'))?
            };
            let known =
                offer.words.iter().any(|(_, word)| strip(choice, word).is_some_and(str::is_empty));
            (!known && choice.len() <= 30).then_some(choice)
        });
        choices.take(12).collect()
    }

    fn is_for_agent(&self, offer: &Offer, listing: Listing) -> bool {
        let (lead, rest) = (&self.text[..offer.span.start], &self.text[offer.span.end..]);
        let list = List::new(&self.text[offer.span.clone()], offer.words.len(), listing);
        let passed = self.fences.partition_point(|at| *at < offer.span.start);
        match passed % 2 {
            _ if self.trusted && list.is_distinctive => true,
            0 => list.is_introduced_by(lead) || list.needs_no_instruction(lead, rest),
            // What a fence holds is a sample of something, and the words before it say of what.
            _ => {
                let lead = &self.text[..self.fences[passed - 1]];
                list.is_announced_by(lead)
                    || list.has_bars() && list.needs_no_instruction(lead, rest)
            }
        }
    }

    /// Shows `each` place where `phrase` stands. One in capitals must be so here, or be marked.
    fn find(&self, phrase: &str, each: impl FnMut(Range<usize>)) {
        let stem = phrase.split([' ', '_', '-', '/']).next().unwrap_or(phrase).to_ascii_lowercase();
        let found = memmem::find_iter(self.lower.as_bytes(), &stem).filter_map(|start| {
            let (lead, from) = self.text.split_at_checked(start)?;
            let rest = strip(from, phrase)?;
            let joined = |c: char| c == '_' || is_letter(c);
            let whole = !lead.ends_with(joined) && !rest.starts_with(joined);
            let spelling = phrase::before(from, rest);
            let cased = !is_capitals(phrase) || is_capitals(spelling) || lead.ends_with("❌ ");
            // In "the approved designs" it is an ordinary word.
            let in_prose = from.starts_with(char::is_lowercase)
                && rest.strip_prefix(' ').is_some_and(|next| {
                    next.starts_with(is_letter)
                        && phrase::strip_any(next, &["or", "and", "if"]).is_none()
                });
            (whole && cased && !in_prose).then_some(start..start + spelling.len())
        });
        found.take(MAX_HITS).for_each(each);
    }

    /// The list that the first of `hits` opens.
    fn list_from(&self, hits: &[Hit]) -> Offer<'t> {
        let mut offer = Offer { words: Vec::new(), span: hits[0].span.clone() };
        for hit in hits.iter().take(16) {
            if hit.span.start > offer.span.end + MAX_GAP {
                break;
            }
            let is_new = offer.words.iter().all(|(word, _)| *word != hit.word);
            if is_new && (offer.words.is_empty() || stands_as_member(&self.text[..hit.span.start]))
            {
                offer.words.push((hit.word, &self.text[hit.span.clone()]));
                offer.span.end = hit.span.end;
            }
        }
        offer
    }
}

/// Whether what follows `lead` opens a line, or follows a comma, a bar or an "or".
fn stands_as_member(lead: &str) -> bool {
    let lead = phrase::tail(lead, 40);
    let words = lead.trim_end_matches(|c: char| !c.is_alphabetic());
    let last_word = words.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or(words);
    lead[words.len()..].contains(['\n', '|', '/', ',', ';', '、', '，'])
        || LINKS.iter().any(|link| last_word.eq_ignore_ascii_case(link))
}

/// The words in capitals that open `text`: "CHANGES REQUESTED".
fn capitals(text: &str) -> Option<&str> {
    let first = leading_token(text)?;
    let rest = &text[first.len()..];
    let second = rest.strip_prefix([' ', '-']).and_then(leading_token);
    let end = first.len() + second.map_or(0, |word| word.len() + 1);
    Some(&text[..end])
}

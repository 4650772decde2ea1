//! A document as sentences, each of which knows its clauses and what introduces it.

use std::cell::OnceCell;
use std::ops::{Deref, Range};

use super::document::{Document, Kind, Line};
use super::word::{self, BREAK, NAME, PAUSE, Words};
use super::{name, split};

/// A longer run of words is cut, which keeps every reader linear.
const MAX_WORDS: usize = 120;
/// A line of no more words may be a label even with no colon.
const MAX_LABEL_WORDS: usize = 4;

/// A sentence, a heading, a table's row or a line of a code block. It derefs to its words.
#[derive(Debug, Default)]
pub(crate) struct Sentence {
    words: Vec<String>,
    /// For each word, whether it stands between quotation marks.
    in_quotes: Vec<bool>,
    clause_starts: OnceCell<Vec<usize>>,
    /// It is in a block quote or an unticked box, or too long to be prose.
    pub set_apart: bool,
    pub is_question: bool,
    pub is_code: bool,
    /// The paragraph, list or code block that holds it, counted from the top.
    pub block: usize,
    /// The index of the heading or lead-in that it stands under.
    pub parent: Option<usize>,
}

impl Deref for Sentence {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.words
    }
}

impl Sentence {
    /// Plain text as one sentence.
    pub fn of(text: &str) -> Self {
        let mut words = Vec::new();
        word::push_words(&mut words, text);
        words.truncate(MAX_WORDS);
        Self { words, ..Self::default() }
    }

    pub fn is_quoted(&self, index: usize) -> bool {
        self.in_quotes.get(index) == Some(&true)
    }

    /// The indices of the words for which `holds`.
    pub fn positions(&self, holds: impl Fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| holds(self.at(index)))
    }

    pub fn clauses(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.clause_starts.get_or_init(|| split::clause_starts(self));
        let ends = starts.iter().copied().skip(1).chain([self.len()]);
        starts.iter().zip(ends).map(|(start, end)| *start..end)
    }

    /// The clause that holds the word at `index`.
    pub fn clause(&self, index: usize) -> Range<usize> {
        self.clauses().find(|clause| clause.contains(&index)).unwrap_or(index..index)
    }

    /// Where the nearest independent clause before `index` starts. A modal verb or a condition
    /// reaches over a bare "and" or comma, but not over ", and", "but" or a semicolon.
    pub fn independent_start(&self, index: usize) -> usize {
        let is_start = |&at: &usize| match self.at(at) {
            "and" | "so" => self.before(at) == PAUSE,
            word => word == BREAK || word == "but",
        };
        (0..index).rfind(is_start).unwrap_or(0)
    }
}

/// The sentences of a document. It derefs to them.
#[derive(Debug, Default)]
pub(crate) struct Text(Vec<Sentence>);

impl Deref for Text {
    type Target = [Sentence];

    fn deref(&self) -> &[Sentence] {
        &self.0
    }
}

impl Text {
    pub fn parse(source: &str) -> Self {
        let lines = Document::parse(source).lines;
        let mut builder = Builder::default();
        for (index, line) in lines.iter().enumerate() {
            builder.line(line, index.checked_sub(1).map(|at| &lines[at]), lines.get(index + 1));
        }
        Self(builder.done)
    }

    /// Parses `source` with each name replaced by its placeholder. None if it holds no name.
    pub fn naming(source: &str, names: &[(&str, &str)]) -> Option<Self> {
        name::replace(source, names).map(|source| Self::parse(&source))
    }

    /// This text, with each word for which there is a `replacement` replaced.
    pub fn replace_words(mut self, replacement: impl Fn(&str) -> Option<String>) -> Self {
        for word in self.0.iter_mut().flat_map(|sentence| &mut sentence.words) {
            if let Some(new) = replacement(word) {
                *word = new;
            }
        }
        self
    }

    /// For each sentence, whether `holds` for a heading or lead-in that it stands under.
    pub fn under(&self, holds: impl Fn(&Sentence) -> bool) -> Vec<bool> {
        let (mut under, mut passed_on) = (Vec::new(), vec![None; self.len()]);
        for sentence in self.iter() {
            under.push(sentence.parent.is_some_and(|parent| {
                *passed_on[parent].get_or_insert_with(|| under[parent] || holds(&self[parent]))
            }));
        }
        under
    }
}

/// What kind of line introduces those after it.
#[derive(Clone, Copy)]
enum Introduction {
    Heading { level: u8 },
    LeadIn { depth: usize },
}

#[derive(Default)]
struct Builder {
    done: Vec<Sentence>,
    current: Sentence,
    in_quotes: bool,
    block: usize,
    /// The introductions in force, outermost first, each with the index of its sentence.
    open: Vec<(Introduction, usize)>,
}

impl Builder {
    fn line(&mut self, line: &Line, above: Option<&Line>, below: Option<&Line>) {
        if !line.continues {
            self.in_quotes = false;
            self.block += usize::from(!line.is_entry() || line.kind == Kind::Code);
        }
        let follows_colon = above.is_some_and(Line::introduces);
        self.open.retain(|(introduction, _)| match (*introduction, line.kind) {
            (Introduction::Heading { level }, Kind::Heading(new)) => level < new,
            (Introduction::Heading { .. }, _) => true,
            (_, Kind::Heading(_)) => false,
            (Introduction::LeadIn { depth }, Kind::Item) => depth < line.depth,
            // A lead-in reaches the paragraph after it only through a colon.
            (_, Kind::Text) if line.depth == 0 && !line.continues => follows_colon,
            _ => true,
        });
        if line.kind == Kind::Code {
            for text in line.text.lines() {
                self.prose(text);
                self.finish(line);
                self.in_quotes = false;
            }
            return;
        }
        for (index, part) in line.text.split('`').enumerate() {
            if index % 2 == 1 {
                word::push_code(&mut self.current.words, part);
                self.words("");
                continue;
            }
            for (text, is_finished) in split::sentences(part) {
                self.prose(text);
                if is_finished {
                    self.current.is_question = text.ends_with(['?', '？']);
                    self.finish(line);
                }
            }
        }
        let goes_on = |next: &Line| split::is_wrapped(&next.text) || next.text.starts_with(NAME);
        if line.introduces() || !below.is_some_and(|next| next.continues && goes_on(next)) {
            self.end_line(line);
        }
    }

    fn end_line(&mut self, line: &Line) {
        let is_label = !line.is_entry() && (1..=MAX_LABEL_WORDS).contains(&self.current.len());
        let introduction = match line.kind {
            Kind::Heading(level) => Some(Introduction::Heading { level }),
            _ => (is_label || line.introduces())
                .then_some(Introduction::LeadIn { depth: line.depth }),
        };
        // One lead-in takes the place of another at the same depth.
        let is_replaced = |(open, _): &mut (Introduction, usize)| matches!(*open, Introduction::LeadIn { depth } if depth >= line.depth);
        self.finish(line);
        if let Some((introduction, last)) = introduction.zip(self.done.len().checked_sub(1)) {
            self.open.pop_if(is_replaced);
            if line.continues && line.introduces() {
                self.done[last].parent = self.parent().filter(|parent| *parent < last);
            }
            self.open.push((introduction, last));
        }
    }

    /// Adds words, and follows quotation marks.
    fn prose(&mut self, text: &str) {
        let mut start = 0;
        for (at, mark) in text.match_indices(['"', '“', '”', '«', '»', '\'', '‘', '’']) {
            let (lead, rest) = (&text[..at], &text[at + mark.len()..]);
            // An apostrophe has a letter before it. Inside a quotation it has one after it too.
            let is_apostrophe = match (mark, self.in_quotes) {
                ("'" | "’", true) => rest.starts_with(char::is_alphanumeric),
                ("'" | "’", false) => !lead.ends_with([' ', '(']),
                _ => false,
            };
            if !is_apostrophe {
                self.words(&text[start..at]);
                (start, self.in_quotes) = (at + mark.len(), !self.in_quotes);
            }
        }
        self.words(&text[start..]);
    }

    fn words(&mut self, text: &str) {
        word::push_words(&mut self.current.words, text);
        self.current.in_quotes.resize(self.current.words.len(), self.in_quotes);
    }

    fn parent(&self) -> Option<usize> {
        self.open.last().map(|(_, index)| *index)
    }

    fn finish(&mut self, line: &Line) {
        let Sentence { words, in_quotes, is_question, .. } = std::mem::take(&mut self.current);
        let set_apart = line.quoted || line.text.starts_with("[ ]") || words.len() > MAX_WORDS;
        let mut words = words.into_iter();
        for in_quotes in in_quotes.chunks(MAX_WORDS) {
            self.done.push(Sentence {
                words: words.by_ref().take(MAX_WORDS).collect(),
                in_quotes: in_quotes.to_vec(),
                clause_starts: OnceCell::new(),
                set_apart,
                is_question,
                is_code: line.kind == Kind::Code,
                block: self.block,
                parent: self.parent(),
            });
        }
    }
}

//! The places in a file where a finding could be, as a language's searches report them.

use std::cell::OnceCell;

use super::Structure;
use super::layout::Layout;
use crate::prefilter::{around, words};
use crate::stub::is_word_char;

/// The text before and after something that a search has found.
pub type Place<'s> = (&'s str, &'s str);

/// The cues of one file. There may be too many, but never too few: every statement that a finding
/// depends on has one, or is kept by the rules of [`Structure`].
pub struct Cues<'s> {
    /// The text that is searched.
    pub source: &'s str,
    structure: &'static Structure,
    pub(super) offsets: Vec<usize>,
    pub(super) is_everywhere: bool,
    /// Reading it costs more than all the searches, so it waits for the first cue.
    layout: OnceCell<Option<Layout>>,
}

impl<'s> Cues<'s> {
    /// Runs a language's searches.
    pub fn find(source: &'s str, structure: &'static Structure) -> Self {
        let (offsets, layout) = (Vec::new(), OnceCell::new());
        let mut cues = Self { source, structure, offsets, is_everywhere: false, layout };
        (structure.cues)(&mut cues);
        cues.offsets.sort_unstable();
        cues
    }

    /// Whether the file is sure to have no finding, going by the searches so far.
    pub fn is_empty(&self) -> bool {
        self.offsets.is_empty() && !self.is_everywhere
    }

    /// The cues so far.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// `None` if the lexer has misread the file.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.get_or_init(|| Layout::read(self.source, self.structure)).as_ref()
    }

    /// Whether the byte `at` may be outside all comments and literals.
    pub fn is_code(&self, at: usize) -> bool {
        self.layout().is_none_or(|layout| layout.is_code(at))
    }

    /// Adds cues that count even in a comment or literal.
    pub fn add_offsets(&mut self, offsets: impl IntoIterator<Item = usize>) {
        self.offsets.extend(offsets);
    }

    /// Adds each of `needles`, even in a comment or literal.
    pub fn add_text(&mut self, needles: &[&'s str]) {
        let source = self.source;
        let places = needles.iter().flat_map(|needle| around(source, needle));
        self.add_offsets(places.map(|(before, _)| before.len()));
    }

    /// Adds those of `places` that are in code.
    pub fn add(&mut self, places: impl IntoIterator<Item = Place<'s>>) {
        for (before, _) in places {
            if self.is_code(before.len()) {
                self.offsets.push(before.len());
            }
        }
    }

    /// Adds the first of `places` that is in code.
    pub fn add_first(&mut self, places: impl IntoIterator<Item = Place<'s>>) {
        let first = places.into_iter().find(|(before, _)| self.is_code(before.len()));
        self.add(first);
    }

    /// Adds each of `needles` in code where `is_cue` holds of the text before and after it.
    pub fn add_if(&mut self, needles: &[&'s str], is_cue: impl Fn(&'s str, &'s str) -> bool) {
        self.search(needles, &is_cue);
    }

    /// Takes `is_cue` by reference, so that the search is compiled once for all its callers.
    fn search(&mut self, needles: &[&'s str], is_cue: &dyn Fn(&'s str, &'s str) -> bool) {
        for needle in needles {
            self.add(around(self.source, needle).filter(|(before, after)| is_cue(before, after)));
        }
    }

    /// The same, for whole words.
    pub fn add_words_if(&mut self, wanted: &[&'s str], is_cue: impl Fn(&'s str, &'s str) -> bool) {
        self.search_words(wanted, &is_cue);
    }

    fn search_words(&mut self, wanted: &[&'s str], is_cue: &dyn Fn(&'s str, &'s str) -> bool) {
        for word in wanted {
            self.add(words(self.source, word).filter(|(before, after)| is_cue(before, after)));
        }
    }

    /// Adds each of `wanted` that is a whole word in code.
    pub fn add_words(&mut self, wanted: &[&'s str]) {
        self.add_words_if(wanted, |_, _| true);
    }

    /// Adds each word in code that starts with one of `stems`.
    pub fn add_stems(&mut self, stems: &[&'s str]) {
        self.add_if(stems, |before, _| !before.ends_with(is_word_char));
    }

    /// Has the whole file parsed.
    pub fn add_everywhere(&mut self) {
        self.is_everywhere = true;
    }

    /// Has the whole file parsed if `search` adds a cue, since its finding depends on other
    /// statements.
    pub fn everywhere_if(&mut self, search: impl FnOnce(&mut Self)) {
        let earlier = self.offsets.len();
        search(self);
        self.is_everywhere |= self.offsets.len() > earlier;
    }
}

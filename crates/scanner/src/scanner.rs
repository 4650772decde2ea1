//! Takes one file from text to findings, within bounds of size and time.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::language::Language;
use crate::languages::LANGUAGES;
use crate::outline::Outline;
use crate::source::{self, Source};
use crate::tree::Tree;
use crate::{Scan, Unchecked, sieve};

/// The longest that one file may take, whatever the deadline.
const TIME_PER_FILE: Duration = Duration::from_secs(5);

/// Whether files with this path's extension are scanned.
pub fn supports(path: &str) -> bool {
    language_of(path).is_some()
}

/// Scans files one after another. Making one costs nothing; use one per thread.
#[derive(Default)]
pub struct Scanner {
    parser: Option<Parser>,
    deadline: Option<Instant>,
    exhaustive: bool,
}

/// What the caller needs from a file, which decides how much of it is parsed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Findings,
    Tests,
}

impl Scanner {
    /// A scanner with no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reports files as [`Unchecked::TimedOut`] rather than parse them after `deadline`.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// Parses all of every file. This is the slow reference that the shortcuts are tested against.
    #[must_use]
    pub fn exhaustive(self) -> Self {
        Self { exhaustive: true, ..self }
    }

    /// The findings in one file. A path that is not [supported](supports) has none.
    pub fn scan(&mut self, path: &str, source: &str) -> Scan {
        match self.outline(path, source, Need::Findings) {
            Ok(outline) => Scan {
                findings: outline.findings.into_iter().map(|(finding, _)| finding).collect(),
                unchecked: None,
            },
            Err(reason) => Scan { findings: Vec::new(), unchecked: Some(reason) },
        }
    }

    /// The syntax tree of a file as indented text, for whoever writes a rule.
    pub fn syntax_tree(&mut self, path: &str, source: &str) -> Option<String> {
        let (language, extension) = language_of(path)?;
        let parsed =
            self.parse(&(language.grammar)(extension), source, self.file_deadline()).ok()?;
        Some(format!("{:?}", Tree::new(&parsed, source).ok()?.root()))
    }

    pub(crate) fn outline(
        &mut self,
        path: &str,
        text: &str,
        need: Need,
    ) -> Result<Outline, Unchecked> {
        let Some((language, extension)) = language_of(path) else {
            return Ok(Outline::default());
        };
        if source::is_binary(text) {
            return Err(Unchecked::Binary);
        }
        let source = Source::new(text);
        let text = &*source.text;
        let wanted = self.exhaustive
            || (need == Need::Tests && sieve::any_of(text, language.test_words))
            || (language.sieve)(text);
        if !wanted {
            return Ok(Outline::default());
        }
        source::admit(text)?;
        let deadline = self.file_deadline();
        let parsed = self.parse(&(language.grammar)(extension), text, deadline)?;
        let tree = Tree::new(&parsed, text)?;
        Outline::new(language, path, &source, tree.root(), deadline)
    }

    fn file_deadline(&self) -> Instant {
        let limit = Instant::now() + TIME_PER_FILE;
        self.deadline.map_or(limit, |deadline| deadline.min(limit))
    }

    fn parse(
        &mut self,
        grammar: &tree_sitter::Language,
        text: &str,
        deadline: Instant,
    ) -> Result<tree_sitter::Tree, Unchecked> {
        if Instant::now() >= deadline {
            return Err(Unchecked::TimedOut);
        }
        let parser = self.parser.get_or_insert_with(Parser::new);
        // This also discards what is left of a parse that ran out of time.
        parser.set_language(grammar).expect("the grammars are built for this tree-sitter");
        let mut in_time = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unchecked::TimedOut)
    }
}

fn language_of(path: &str) -> Option<(&'static Language, &'static str)> {
    let (_, extension) = source::file_name(path).rsplit_once('.')?;
    LANGUAGES.iter().find_map(|&language| {
        let known =
            language.extensions.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
        Some((language, *known))
    })
}

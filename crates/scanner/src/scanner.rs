//! Takes one file from text to findings, within bounds of size and time.

use std::mem;
use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use gate_base::files::file_name;
use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::language::Language;
use crate::languages::LANGUAGES;
use crate::outline::Outline;
use crate::shortcut::{self, Cues, Ending};
use crate::source::{self, Source};
use crate::tree::Tree;
use crate::{Finding, Kind, Scan, ScanError, assertions, prefilter};

/// The longest that one file may take, whatever the deadline.
const TIME_PER_FILE: Duration = Duration::from_secs(5);

/// Whether files with this path's extension are scanned.
pub fn supports(path: &str) -> bool {
    language_of(path).is_some()
}

/// Whether `text` may hold a test, a marker, a waiver or a setting for tests, by a search with no
/// parse. Where it is false, an empty file can stand in for `text` as a comparison's earlier side.
pub fn may_hold_tests(path: &str, text: &str) -> bool {
    if gate_base::file_kind::is_test_configuration(path) {
        return true;
    }
    language_of(path).is_some_and(|(language, _)| {
        let text = &*Source::new(text).text;
        source::check_parsable(path, text).is_err()
            || prefilter::any_of(text, language.structure.file_words.unwrap_or(language.test_words))
            || prefilter::any_of(text, &[gate_base::PREFIX])
            || language.may_have_findings(text)
    })
}

/// Scans files one after another. Making one costs nothing; use one per thread.
#[derive(Default)]
pub struct Scanner {
    parser: Option<Parser>,
    deadline: Option<Instant>,
    exhaustive: bool,
}

impl Scanner {
    /// A scanner with no deadline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reports files as [`ScanError::TimedOut`] rather than parse them after `deadline`.
    #[must_use]
    pub fn with_deadline(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    /// A scanner with this deadline, if there is one.
    pub(crate) fn until(deadline: Option<Instant>) -> Self {
        Self { deadline, ..Self::default() }
    }

    /// Parses all of every file. This is the slow reference that the shortcuts are tested against.
    #[must_use]
    pub fn exhaustive(self) -> Self {
        Self { exhaustive: true, ..self }
    }

    /// The findings in one file. A path that is not [supported](supports) has none.
    pub fn scan(&mut self, path: &str, source: &str) -> Scan {
        match self.outline(path, &Source::new(source), None) {
            Ok(outline) => {
                let counted = outline
                    .findings
                    .iter()
                    .filter_map(|(finding, owner)| outline.as_written(finding, *owner));
                Scan { findings: counted.collect(), unchecked: None }
            }
            Err(reason) => Scan { findings: Vec::new(), unchecked: Some(reason) },
        }
    }

    /// The syntax tree of a file as indented text, for whoever writes a rule.
    pub fn syntax_tree(&mut self, path: &str, source: &str) -> Option<String> {
        let (language, extension) = language_of(path)?;
        let parsed = self.parse(language, extension, source, &[], self.file_deadline()).ok()?;
        Some(format!("{:?}", Tree::new(&parsed, source, &[]).ok()?.root()))
    }

    /// The findings of a file, and at least the tests that touch `tests_in`. Those are parsed whole.
    pub(crate) fn outline(
        &mut self,
        path: &str,
        source: &Source<'_>,
        tests_in: Option<Range<usize>>,
    ) -> Result<Outline, ScanError> {
        let Some((language, extension)) = language_of(path) else {
            return Ok(Outline::default());
        };
        let text = &*source.text;
        let is_wanted = self.exhaustive || tests_in.is_some();
        let mut folds = Vec::new();
        if let Err(reason) = source::check_parsable(path, text) {
            let matters = is_wanted || language.may_have_findings(text);
            return if matters { Err(reason) } else { Ok(Outline::default()) };
        } else if !self.exhaustive {
            let cues = Cues::find(text, language.structure);
            if cues.is_empty() && !is_wanted {
                return Ok(Outline::default());
            }
            folds = shortcut::folds(&cues, language, tests_in);
        }
        let deadline = self.file_deadline();
        // Folds are found without a grammar. If the grammar is rough and semicolons make them
        // certain, a full parse is no better.
        let are_certain =
            language.extras.rough_grammar && language.structure.ending == Ending::Semicolon;
        loop {
            let parsed = self.parse(language, extension, text, &folds, deadline)?;
            let tree = Tree::new(&parsed, text, &folds)?;
            if !are_certain && shortcut::may_cause_error(&folds, tree.root()) {
                folds.clear();
                continue;
            }
            let found = Outline::new(language, path, source, tree.root(), deadline)?;
            let mut outline = Outline { folds: mem::take(&mut folds), ..found };
            // Only all of a test shows that it is a stub.
            let is_unproven = |(finding, owner): &(Finding, _)| {
                finding.kind == Kind::Stub && !outline.is_complete(*owner)
            };
            if outline.findings.iter().any(is_unproven) {
                continue;
            }
            if is_wanted {
                outline.assertions = assertions::find(language, tree.root(), text, &outline);
            }
            return Ok(outline);
        }
    }

    /// Parses all of a file that is in a [supported](supports) language.
    pub(crate) fn parse_whole(
        &mut self,
        path: &str,
        text: &str,
    ) -> Result<tree_sitter::Tree, ScanError> {
        let (language, extension) = language_of(path).ok_or(ScanError::Binary)?;
        self.parse(language, extension, text, &[], self.file_deadline())
    }

    fn file_deadline(&self) -> Instant {
        let limit = Instant::now() + TIME_PER_FILE;
        self.deadline.map_or(limit, |deadline| deadline.min(limit))
    }

    fn parse(
        &mut self,
        language: &Language,
        extension: &str,
        text: &str,
        folds: &[Range<usize>],
        deadline: Instant,
    ) -> Result<tree_sitter::Tree, ScanError> {
        if Instant::now() >= deadline {
            return Err(ScanError::TimedOut);
        }
        let parser = self.parser.get_or_insert_with(Parser::new);
        // This also discards what is left of a parse that ran out of time.
        parser
            .set_language(&(language.grammar)(extension))
            .expect("the grammars are built for this tree-sitter");
        let preprocessed = language.extras.preprocess.map(|preprocess| preprocess(text));
        let text = preprocessed.as_deref().unwrap_or(text);
        // A byte that was no UTF-8 is most often a letter of a name. Its stand-in has three bytes.
        let lettered =
            prefilter::any_of(text, &["\u{fffd}"]).then(|| text.replace('\u{fffd}', "___"));
        let text = shortcut::without(folds, lettered.as_deref().unwrap_or(text));
        let mut in_time = |_: &ParseState| {
            if Instant::now() < deadline {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let mut read = |at: usize, _| text.get(at..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(ScanError::TimedOut)
    }
}

pub(crate) fn language_of(path: &str) -> Option<(&'static Language, &'static str)> {
    // TypeScript's declaration files are large, and hold no code.
    if path.ends_with(".d.ts") {
        return None;
    }
    let (_, extension) = file_name(path).rsplit_once('.')?;
    LANGUAGES.iter().find_map(|&language| {
        let known =
            language.extensions.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
        Some((language, *known))
    })
}

//! Keeps most of a project from being parsed, in the same way for every language.
//!
//! A language's searches give *cues*: places where a finding could be. A file with none is not
//! parsed. In the others, a lexer splits the file, its groups of tests and their functions into
//! statements, and those with no cue are *folded*: the parser does not see them. A property test
//! holds the result to the findings of a full parse.

mod cues;
mod folds;
mod forms;
mod layout;
mod lexer;
mod statements;
mod unfolded;

pub use self::cues::{Cues, Place};
pub use self::folds::{folds, may_cause_error};
pub use self::forms::{Form, Quote};
pub use self::layout::Layout;
pub use self::lexer::{Lexer, Lexicon};
pub use self::unfolded::{Cuts, without};

/// What the shortcut needs to know of a language.
pub struct Structure {
    /// The searches.
    pub cues: fn(&mut Cues<'_>),
    /// A file that declares a test holds one of these. `None` where the language's `test_words`,
    /// which must fit a single line, are as telling.
    pub file_words: Option<&'static [&'static str]>,
    /// Its comments and literals.
    pub lexicon: Lexicon,
    /// What ends a statement.
    pub ending: Ending,
    /// The words that open a class or a group of tests, whose statements are folded one by one.
    /// Any other block is taken for a function, whose first statements always stay.
    pub groups: &'static [&'static str],
    /// A marker on a group counts only if the group holds tests, so a marked group is parsed whole.
    pub marks_need_tests: bool,
    /// The words that open a statement which bears on those beside it, such as an import. Control
    /// flow is never folded either.
    pub shared: &'static [&'static str],
    /// Names that mean something else where the file defines them, so that a definition stays.
    pub names: &'static [&'static [&'static str]],
}

/// What ends a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// A `;` or a `}`.
    Semicolon,
    /// A line break, unless the next line is indented further or plainly goes on with it.
    Line,
    /// The same, in a shell. There the `)` of a `case` pattern closes nothing.
    Command,
}

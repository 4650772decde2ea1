//! The stand-in lines for each language.

use super::{blocks, indent};

/// Every stand-in's name contains this, in some letter case, so that its findings can be dropped.
pub const UNSEEN: &str = "unseen_code";

/// Stand-ins are not nested deeper than this.
const MOST_LEVELS: usize = 8;

/// What an excerpt needs to know of a language.
pub struct Dialect {
    /// What a file must start with.
    pub preamble: &'static str,
    /// What opens a comment that runs to the end of its line.
    pub comment: &'static str,
    /// Opens an outermost block where the diff does not name one.
    outermost: &'static str,
    /// Opens a block that may not be entered.
    guard: &'static str,
    /// A statement, which keeps a body that was cut off from looking empty.
    statement: &'static str,
    /// The same for the end of a hunk, where a brace may as well have opened a list.
    tail: &'static str,
    /// Opens a test whose closing line can carry a marker.
    call: &'static str,
    /// A test, for an annotation whose own was cut off.
    test: &'static str,
    /// The first words that open a block, each with the word that ends it.
    keywords: &'static [(&'static str, &'static str)],
    depth: Depth,
}

/// What a line's indentation says about the blocks around it.
enum Depth {
    /// An indented line is inside some block; the depth is not known.
    Vague,
    /// Each tab is one block, and any but the outermost may be a condition.
    Tabs,
    /// A line indented by more than one level is inside a method. The text is a line that opens
    /// one.
    Members(&'static str),
    /// Indentation alone defines the blocks, as in Python.
    Syntax,
}

/// A block that began before the hunk.
pub struct Block {
    /// The length of its first line's indentation.
    pub depth: usize,
    pub opening: String,
    pub closing: String,
}

const BRACES: Dialect = Dialect {
    preamble: "",
    comment: "//",
    outermost: "",
    guard: "if (unseen_code) {",
    statement: "unseen_code();",
    tail: "unseen_code();",
    call: "",
    test: "",
    keywords: &[],
    depth: Depth::Vague,
};
const CLASS: Dialect = Dialect { outermost: "class Unseen_codeTest {", ..BRACES };
const SCRIPT: Dialect =
    Dialect { comment: "#", statement: "unseen_code", tail: "unseen_code", guard: "", ..BRACES };

const JAVASCRIPT: Dialect =
    Dialect { tail: "unseen_code", call: "test('unseen_code', () => { run();", ..BRACES };
const DART: Dialect =
    Dialect { outermost: "void main() {", call: "test('unseen_code', () { run();", ..BRACES };
const JAVA: Dialect = Dialect { test: "@Test void unseen_code() { run(); }", ..CLASS };
const KOTLIN: Dialect = Dialect { test: "@Test fun unseen_code() { run() }", ..CLASS };
const CSHARP: Dialect = Dialect { test: "[Test] public void Unseen_code() { Run(); }", ..CLASS };
const PHP: Dialect = Dialect {
    preamble: "<?php",
    outermost: "class Unseen_codeTest extends TestCase {",
    depth: Depth::Members("function testUnseen_code() {"),
    ..CLASS
};
const SWIFT: Dialect = Dialect {
    outermost: "class Unseen_codeTests: XCTestCase {",
    test: "func unseen_code() { run() }",
    depth: Depth::Members("func testUnseen_code() throws {"),
    ..CLASS
};
const RUST: Dialect =
    Dialect { test: "#[test] fn unseen_code() { run(); }", tail: "unseen_code", ..BRACES };
const GO: Dialect =
    Dialect { outermost: "func TestUnseen_code(t *testing.T) {", depth: Depth::Tabs, ..BRACES };
const PYTHON: Dialect = Dialect {
    outermost: "def test_unseen_code():",
    guard: "if unseen_code:",
    statement: "unseen_code()",
    test: "def test_unseen_code(self): run()",
    depth: Depth::Syntax,
    ..SCRIPT
};
const RUBY: Dialect = Dialect {
    outermost: "describe 'unseen_code' do",
    keywords: &[
        ("do", "end"),
        ("def", "end"),
        ("class", "end"),
        ("module", "end"),
        ("if", "end"),
        ("unless", "end"),
        ("case", "end"),
        ("begin", "end"),
    ],
    ..SCRIPT
};
const ELIXIR: Dialect = Dialect {
    outermost: "defmodule Unseen_codeTest do",
    test: "test \"unseen_code\", do: run()",
    keywords: &[("do", "end"), ("->", "end")],
    ..SCRIPT
};
const SHELL: Dialect =
    Dialect { keywords: &[("do", "done"), ("if", "fi"), ("case", "esac")], ..SCRIPT };

impl Dialect {
    pub fn of(path: &str) -> &'static Self {
        match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "js" | "jsx" | "mjs" | "cjs" | "ts" | "tsx" | "mts" | "cts" => &JAVASCRIPT,
            "dart" => &DART,
            "java" => &JAVA,
            "kt" | "kts" => &KOTLIN,
            "cs" => &CSHARP,
            "php" => &PHP,
            "swift" => &SWIFT,
            "rs" => &RUST,
            "go" => &GO,
            "py" => &PYTHON,
            "rb" => &RUBY,
            "ex" | "exs" => &ELIXIR,
            "sh" | "bash" | "bats" => &SHELL,
            _ => &BRACES,
        }
    }

    /// The word that will end the block that `line` opens by its first or last word.
    pub fn keyword_block(&self, line: &str) -> Option<&'static str> {
        let line = line.trim();
        let first =
            line.split_whitespace().next().filter(|word| !word.starts_with(self.comment))?;
        // A Ruby block's parameters follow its `do`.
        let bare = line.strip_suffix('|').and_then(|l| l.rsplit_once('|')).map_or(line, |(l, _)| l);
        let last = bare.split_whitespace().next_back()?;
        let opens = |word: &str| match word {
            "do" => last == word,
            "->" => last == word && line.contains("fn "),
            _ => first == word && !self.ends_block(last),
        };
        self.keywords.iter().find(|(word, _)| opens(word)).map(|(_, end)| *end)
    }

    /// Whether `word` ends a block.
    pub fn ends_block(&self, word: &str) -> bool {
        self.keywords.iter().any(|(_, end)| *end == word)
    }

    /// A line that must come before `lines` for them to mean what they do in the file.
    pub fn missing_opening(&self, lines: &[&str], first_changed: Option<&str>) -> &'static str {
        let is_directive =
            |line: &&str| ["#if", "#el", "#endif"].iter().any(|it| line.starts_with(it));
        match lines.iter().map(|line| line.trim_start()).find(is_directive) {
            Some(line) if self.comment != "#" && !line.starts_with("#if") => "#if UNSEEN_CODE",
            _ if first_changed.is_some_and(|line| line.trim_start().starts_with("}, ")) => {
                self.call
            }
            _ => "",
        }
    }

    /// An `#endif` for each `#if` that `lines` leave open.
    pub fn missing_closing(&self, lines: &[&str]) -> String {
        let count = |word| lines.iter().filter(|line| line.trim_start().starts_with(word)).count();
        let open =
            if self.comment == "#" { 0 } else { count("#if").saturating_sub(count("#endif")) };
        "#endif\n".repeat(open)
    }

    /// The blocks that `lines` begin inside, outermost first, given that they start at `margin`.
    pub fn blocks_around(
        &self,
        heading: &str,
        lines: &[&str],
        margin: &str,
        in_branch: bool,
    ) -> Vec<Block> {
        if margin.is_empty() {
            return Vec::new();
        }
        if let Depth::Syntax = self.depth {
            return self.indented_blocks(heading, lines, margin);
        }
        let block = |depth, opening: &str| {
            let open = blocks::scan(self, &[opening]).open;
            // The hunk may begin in the middle of a function, so it must not look like the first
            // statement.
            let is_function = !opening.contains("class ") && opening.contains('(');
            let filler = if is_function { self.statement } else { "" };
            let (opening, closing) = (format!("{opening}\n{filler}"), blocks::closing(&open));
            let is_block = open.last().is_some_and(|closer| ["}", ";}", "end"].contains(closer));
            is_block.then_some(Block { depth, opening, closing })
        };
        let guarded = match self.depth {
            Depth::Tabs if margin.starts_with('\t') => 1..margin.len().min(MOST_LEVELS),
            Depth::Members(_) if margin.len() > 8 => 8..9,
            _ if in_branch => margin.len() - 1..margin.len(),
            _ => 0..0,
        };
        let outermost = block(0, heading).or_else(|| block(0, self.outermost));
        let declares = |line: &&str| line.contains("func") || line.trim_start().starts_with('@');
        let in_class = outermost.as_ref().is_some_and(|it| !it.opening.contains('('));
        let method = match self.depth {
            Depth::Members(method)
                if in_class
                    && margin.len() > 4
                    && !lines.iter().filter(|it| indent(it) == margin).any(declares) =>
            {
                block(4, method)
            }
            _ => None,
        };
        let guards = guarded.filter_map(|depth| block(depth, self.guard));
        outermost.into_iter().chain(method).chain(guards).collect()
    }

    /// The outermost block is a class or function. In a class the next is a method. The rest are
    /// conditions.
    fn indented_blocks(&self, heading: &str, lines: &[&str], margin: &str) -> Vec<Block> {
        let step = match margin {
            _ if margin.starts_with('\t') => 1,
            _ if lines.iter().any(|line| indent(line).len() % 4 == 2) => 2,
            _ => 4,
        };
        let in_class = |line: &&str| {
            line.contains("self")
                || ["def test", "@"].iter().any(|it| line.trim_start().starts_with(it))
        };
        let outermost = match heading {
            _ if heading.ends_with(':') && indent(heading).is_empty() => heading,
            _ if heading.starts_with("class ") || lines.iter().any(in_class) => {
                "class TestUnseen_code(unittest.TestCase):"
            }
            _ => self.outermost,
        };
        let method = outermost.starts_with("class ").then_some("def test_unseen_code(self):");
        let openings = [outermost].into_iter().chain(method).chain([self.guard; MOST_LEVELS]);
        let block = |(depth, opening): (usize, &str)| {
            let (outer, inner) = (&margin[..depth], &margin[..margin.len().min(depth + step)]);
            let opening = format!("{outer}{opening}\n{inner}{}", self.statement);
            // These blocks end by indentation, so no closing bracket is expected for them.
            Block { depth: 0, opening, closing: String::new() }
        };
        (0..margin.len()).step_by(step).zip(openings).map(block).collect()
    }

    /// What `line` lacks if it stops after a Python function's name, as the text of an edit may.
    pub fn line_ending(&self, line: &str) -> &'static str {
        let is_bare = line.trim_start().starts_with("def ") && !line.contains('(');
        if is_bare && matches!(self.depth, Depth::Syntax) { "(self): run()" } else { "" }
    }

    /// What must follow a hunk's `last` line, inside the thing that `closer` would close.
    pub fn completion(&self, last: &str, closer: Option<&str>) -> String {
        let (margin, code) = (indent(last), last.trim());
        let annotates = ["@", "#[", "["].iter().any(|start| code.starts_with(start));
        let in_block = closer.is_none_or(|it| it.ends_with('}') || self.ends_block(it));
        match self.depth {
            _ if annotates && in_block && !code.ends_with('{') => format!("{margin}{}", self.test),
            Depth::Syntax if closer.is_none() && code.ends_with(':') => {
                format!("{margin} {}", self.statement)
            }
            // A method whose brace is on the next line.
            Depth::Vague | Depth::Members(_)
                if in_block && code.starts_with("public ") && code.ends_with(')') =>
            {
                format!("{{ {} }}", self.statement)
            }
            Depth::Vague | Depth::Tabs | Depth::Members(_) if closer.is_some() && in_block => {
                self.tail.to_owned()
            }
            _ => String::new(),
        }
    }
}

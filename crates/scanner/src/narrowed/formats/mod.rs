//! Reads every format of configuration into one kind of tree.

mod data;
mod gradle;
mod javascript;
mod lines;

use std::time::Instant;

use gate_base::file_kind::TestConfiguration;

use crate::source::Lines;

/// No configuration that a person wrote is nested deeper.
const MAX_DEPTH: usize = 64;

/// The text of a value that is only known when the file is run.
pub const COMPUTED: &str = "${computed}";

/// A value, a list or a table.
#[derive(Debug, Default)]
pub struct Node {
    /// Empty for an item of a list.
    pub key: String,
    /// Empty for a list or a table.
    pub text: String,
    pub line: usize,
    pub children: Vec<Node>,
}

/// Why a file has no tree.
pub type Unreadable = String;

/// The tree of a whole file.
pub fn read(
    format: TestConfiguration,
    path: &str,
    text: &str,
    deadline: Option<Instant>,
) -> Result<Node, Unreadable> {
    use TestConfiguration::*;
    let (mut tree, lines) = (Builder::default(), Lines::new(text));
    let is_json = text.trim_start().starts_with(['{', '/']);
    match format {
        Package => data::json(&mut tree, text, &lines),
        RunnerData if is_json => data::json(&mut tree, text, &lines),
        RunnerData | Workflow => data::yaml(&mut tree, text),
        Toml => data::toml(&mut tree, text, &lines),
        Maven => data::xml(&mut tree, text, &lines),
        RunnerScript => javascript::read(&mut tree, path, text, &lines, deadline),
        Ini | Gradle | Recipes => return read_passage(format, text, 1),
    }?;
    Ok(tree.finish())
}

/// The tree of some lines of a file, the first of which has the number `first_line`.
pub fn read_passage(
    format: TestConfiguration,
    text: &str,
    first_line: usize,
) -> Result<Node, Unreadable> {
    let mut tree = Builder::default();
    match format {
        TestConfiguration::Gradle => gradle::read(&mut tree, text, first_line),
        _ => lines::read(&mut tree, format, text, first_line),
    }?;
    Ok(tree.finish())
}

impl Node {
    /// The child with this key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }

    /// Itself if it is a value, and otherwise the values in its list.
    pub fn values(&self) -> impl Iterator<Item = &Self> {
        let items = self.children.iter().filter(|child| child.key.is_empty());
        std::iter::once(self).chain(items).filter(|node| !node.text.is_empty())
    }
}

/// Makes a tree from its parts in the order of the file.
#[derive(Default)]
struct Builder {
    root: Node,
    open: Vec<Node>,
}

impl Builder {
    fn open(&mut self, key: &str, line: usize) -> Result<(), Unreadable> {
        if self.open.len() == MAX_DEPTH {
            return Err(format!("nested over {MAX_DEPTH} levels deep"));
        }
        self.open.push(Node { key: key.to_owned(), line, ..Node::default() });
        Ok(())
    }

    fn value(&mut self, key: &str, text: &str, line: usize) {
        let node = Node { key: key.to_owned(), text: text.to_owned(), line, children: Vec::new() };
        self.current().children.push(node);
    }

    fn close(&mut self) {
        if let Some(node) = self.open.pop() {
            self.current().children.push(node);
        }
    }

    fn current(&mut self) -> &mut Node {
        self.open.last_mut().unwrap_or(&mut self.root)
    }

    fn finish(mut self) -> Node {
        while !self.open.is_empty() {
            self.close();
        }
        self.root
    }
}

fn invalid(language: &str, line: usize) -> Unreadable {
    format!("not valid {language} at line {line}")
}

/// `text` without the quotes around it, if it is one string.
fn unquoted(text: &str) -> &str {
    let inside = |quote: char| {
        let inside = text.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.replace(&format!("\\{quote}"), "").contains(quote)).then_some(inside)
    };
    ['"', '\'', '`'].into_iter().find_map(inside).unwrap_or(text)
}

/// The characters of one line that are outside its strings, each with its place.
fn outside_strings(line: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut is_escaped) = (None, false);
    line.char_indices().filter(move |&(_, c)| {
        let was_outside = quote.is_none();
        match quote {
            _ if std::mem::take(&mut is_escaped) => {}
            Some(_) if c == '\\' => is_escaped = true,
            Some(opening) if c == opening => quote = None,
            None if matches!(c, '"' | '\'' | '`') => quote = Some(c),
            _ => {}
        }
        was_outside && quote.is_none()
    })
}

/// `line` up to the comment that `opening` starts.
fn without_comment<'a>(line: &'a str, opening: &str) -> &'a str {
    let starts_comment = |at: &usize| {
        line[*at..].starts_with(opening) && (*at == 0 || line[..*at].ends_with([' ', '\t']))
    };
    let end = outside_strings(line).map(|(at, _)| at).find(starts_comment);
    line[..end.unwrap_or(line.len())].trim_end()
}

/// The items of a list on one line, without their brackets and quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let ends = outside_strings(list).filter(|(_, c)| ",[]()".contains(*c)).map(|(at, _)| at);
    let mut start = 0;
    let item = move |end| unquoted(list[std::mem::replace(&mut start, end + 1)..end].trim());
    ends.chain([list.len()]).map(item).filter(|item| !item.is_empty())
}

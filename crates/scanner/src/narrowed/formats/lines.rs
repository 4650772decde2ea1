//! Reads settings line by line, and nests them by their indentation.
//!
//! This is how INI files are written. It also serves for a hunk of any other format, which starts
//! and ends anywhere, so that no parser would accept it.

use gate_base::file_kind::TestConfiguration::{self, *};

use super::{Builder, Unreadable, items, outside_strings, unquoted, without_comment};

pub(super) fn read(
    tree: &mut Builder,
    format: TestConfiguration,
    text: &str,
    first_line: usize,
) -> Result<(), Unreadable> {
    let mut reader = Reader { tree, format, indents: Vec::new(), text_block: None };
    text.lines().zip(first_line..).try_for_each(|(line, number)| reader.line(line, number))
}

struct Reader<'a> {
    tree: &'a mut Builder,
    format: TestConfiguration,
    /// That of each open node. A `[section]` has none, as only the next one ends it.
    indents: Vec<Option<usize>>,
    /// What joins the lines of the open node, if it is one of YAML's blocks of text.
    text_block: Option<char>,
}

impl Reader<'_> {
    fn line(&mut self, line: &str, number: usize) -> Result<(), Unreadable> {
        let has_slashes = matches!(self.format, Package | RunnerScript);
        let line = without_comment(line, if has_slashes { "//" } else { "#" });
        let mut content = line.trim_start();
        let mut indent = line.len() - content.len();
        if content.is_empty() || content.starts_with([';', '*']) && self.format != Ini {
            return Ok(());
        }
        if matches!(self.format, Ini | Toml) && line.starts_with('[') && line.ends_with(']') {
            self.close_from(None);
            let name = line.trim_matches(['[', ']']).rsplit(['.', ':']).next();
            return self.open(name.unwrap_or_default(), None, number);
        }
        let item =
            content.strip_prefix("- ").filter(|_| matches!(self.format, Workflow | RunnerData));
        // The items of a list in YAML may stand directly under its key.
        indent += usize::from(item.is_some());
        self.close_from(Some(indent));
        if let Some(joint) = self.text_block {
            let block = self.tree.current();
            block.line = if block.text.is_empty() { number } else { block.line };
            block.text.extend([content, joint.encode_utf8(&mut [0; 4])]);
            return Ok(());
        }
        if let Some(item) = item {
            if self.split(item).is_none() {
                self.tree.value("", unquoted(item), number);
                return Ok(());
            }
            self.open("", Some(indent), number)?;
            (content, indent) = (item, indent + 1);
        }
        match self.format {
            Ini if content.starts_with(';') => Ok(()),
            Ini if indent > 0 && self.indents.last().is_some_and(Option::is_some) => {
                self.tree.value("", content, number);
                Ok(())
            }
            Maven => self.element(content, indent, number),
            _ => self.setting(content, indent, number),
        }
    }

    fn setting(&mut self, content: &str, indent: usize, number: usize) -> Result<(), Unreadable> {
        let (key, value) = self.split(content).unwrap_or(("", content));
        let value = value.trim_end_matches([',', ';']);
        if self.format == Ini {
            self.open(&key.to_lowercase(), Some(indent), number)?;
            self.tree.value("", unquoted(value), number);
        } else if self.format == Workflow && matches!(value, "|" | "|-" | ">" | ">-") {
            self.open(key, Some(indent), number)?;
            self.text_block = Some(if value.starts_with('|') { '\n' } else { ' ' });
        } else if value.is_empty() || value.ends_with(['[', '{', '(', ':']) {
            self.open(key, Some(indent), number)?;
        } else {
            self.inline(key, value, number)?;
        }
        Ok(())
    }

    /// Adds a value that ends on its line: a word, a list or a table.
    fn inline(&mut self, key: &str, value: &str, number: usize) -> Result<(), Unreadable> {
        self.tree.open(key, number)?;
        if let Some(table) = value.strip_prefix('{').and_then(|it| it.strip_suffix('}')) {
            for member in members(table) {
                if let Some((key, value)) = self.split(member) {
                    self.inline(key, value, number)?;
                }
            }
        } else if value.starts_with('[') {
            items(value).for_each(|item| self.tree.value("", &unescaped(item), number));
        } else if !value.starts_with([']', '}', ')']) {
            self.tree.current().text = unescaped(unquoted(value));
        }
        self.tree.close();
        Ok(())
    }

    fn element(&mut self, content: &str, indent: usize, number: usize) -> Result<(), Unreadable> {
        let tag = content.strip_prefix('<').and_then(|it| it.split_once('>'));
        match tag.filter(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '.')) {
            Some((name, "")) => self.open(name, Some(indent), number)?,
            Some((name, rest)) => {
                self.tree.value(name, rest.split('<').next().unwrap_or(rest), number)
            }
            None => {}
        }
        Ok(())
    }

    /// The key and the value of `key: value` or `key = value`.
    fn split<'a>(&self, content: &'a str) -> Option<(&'a str, &'a str)> {
        let signs = match self.format {
            Ini => "=:",
            Toml => "=",
            _ => ":",
        };
        let (at, _) = outside_strings(content).find(|(_, c)| signs.contains(*c))?;
        let (written, value) = (content[..at].trim_end_matches([' ', '+']), &content[at + 1..]);
        let is_name = written.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
        let is_apart = self.format != Workflow || value.is_empty() || value.starts_with(' ');
        let key = unquoted(written);
        ((is_name || key != written) && is_apart).then_some((key, value.trim()))
    }

    fn open(&mut self, key: &str, indent: Option<usize>, number: usize) -> Result<(), Unreadable> {
        self.indents.push(indent);
        self.tree.open(key, number)
    }

    /// Closes the nodes that cannot hold a line with this `indent`.
    fn close_from(&mut self, indent: Option<usize>) {
        while self.indents.pop_if(|open| *open >= indent).is_some() {
            self.tree.close();
            self.text_block = None;
        }
    }
}

/// The members of a table on one line, given without its braces.
fn members(table: &str) -> Vec<&str> {
    let (mut members, mut start, mut depth) = (Vec::new(), 0, 0_isize);
    for (at, c) in outside_strings(table).chain([(table.len(), ',')]) {
        match c {
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth -= 1,
            ',' if depth == 0 => {
                members.push(table[std::mem::replace(&mut start, at + 1)..at].trim())
            }
            _ => {}
        }
    }
    members
}

fn unescaped(text: &str) -> String {
    text.replace(r#"\""#, "\"").replace(r"\\", r"\")
}

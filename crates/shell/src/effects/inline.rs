//! The files that a short inline program writes.
//!
//! Agents edit through `python - <<EOF` and `node -e` in a few set ways: a write call whose path is
//! a literal, a variable that was given one or loops over several, or the parameter of a helper that
//! is called with one. This follows those, on tokens, so that code inside a string is not taken for
//! the program's own.

use std::collections::{HashMap, HashSet};

use crate::dir::MAX_PATH;

/// How far the names after `for` or `import` are followed, in tokens.
const MAX_NAMES: usize = 12;
/// No more lists are read, since each may reach to the end of the program.
const MAX_LISTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Mark(u8),
}

use Token::{Mark, Name, Text};

/// What a variable is known to hold.
#[derive(Clone, Copy)]
enum Value<'a> {
    Path(&'a str),
    /// It is, or loops over, the list or dictionary that starts these tokens.
    List(&'a [Token<'a>]),
    /// It is the first parameter of this function.
    Parameter(&'a str),
}

/// Whether `code` writes a file, loads only modules for text and files, and starts no program.
pub(super) fn only_edits(code: &str) -> bool {
    const MODULES: [&str; 8] = ["re", "sys", "io", "json", "pathlib", "textwrap", "fs", "path"];
    let tokens = tokenize(code);
    let is_harmless = |rest: &[Token<'_>]| match rest {
        [Name("import"), Name("Path" | "dedent"), ..] => true,
        [Name("import" | "from"), modules @ ..] => {
            let line =
                modules.iter().take_while(|it| !matches!(it, Mark(b'\n' | b';') | Name("import")));
            line.take(MAX_NAMES).all(|it| {
                matches!(it, Mark(b',')) || matches!(it, Name(name) if MODULES.contains(name))
            })
        }
        [Name("require"), Mark(b'('), Text(module), ..] => {
            MODULES.contains(&module.trim_start_matches("node:"))
        }
        [Name("require" | "load" | "exec" | "eval" | "system" | "spawn" | "__import__"), ..] => {
            false
        }
        _ => true,
    };
    (0..tokens.len()).all(|index| is_harmless(&tokens[index..])) && !files_in(&tokens).is_empty()
}

pub(super) fn written_files(code: &str) -> Vec<String> {
    files_in(&tokenize(code))
}

fn files_in(tokens: &[Token<'_>]) -> Vec<String> {
    let mut variables = HashMap::new();
    let mut writers = HashSet::from(["writeFileSync", "writeFile", "appendFileSync"]);
    let (mut files, mut lists) = (Vec::new(), Vec::new());
    for index in 0..tokens.len() {
        let target = match &tokens[index..] {
            [Name("def" | "function"), Name(function), Mark(b'('), Name(name), ..] => {
                variables.insert(*name, Value::Parameter(function));
                continue;
            }
            [Name(name), Mark(b'='), rest @ ..] => {
                match value(rest, &variables) {
                    Some((list @ Value::List(_), _)) => variables.insert(*name, list),
                    Some((value, [] | [Mark(b'\n' | b';' | b',') | Name(_), ..])) => {
                        variables.insert(*name, value)
                    }
                    _ => variables.remove(name),
                };
                continue;
            }
            [Name("for"), Name(name), rest @ ..] => {
                let source = rest.iter().take(MAX_NAMES).position(|token| *token == Name("in"));
                match source.and_then(|at| value(&rest[at + 1..], &variables)) {
                    Some((list @ Value::List(_), _)) => variables.insert(*name, list),
                    _ => variables.remove(name),
                };
                continue;
            }
            [Name("open"), Mark(b'('), rest @ ..] => {
                value(rest, &variables).filter(|(_, rest)| has_write_mode(rest))
            }
            [Name("File" | "Bun"), Mark(b'.'), Name("write"), Mark(b'('), rest @ ..] => {
                value(rest, &variables).filter(|(_, rest)| matches!(rest, [Mark(b','), ..]))
            }
            [Name(function), Mark(b'('), rest @ ..] if writers.contains(function) => {
                value(rest, &variables).filter(|(_, rest)| matches!(rest, [Mark(b',' | b')'), ..]))
            }
            // The right side of `root / name` is no path by itself.
            _ if index > 0 && matches!(tokens[index - 1], Mark(b'/' | b'+')) => continue,
            rest => value(rest, &variables).filter(|(_, rest)| {
                matches!(rest, [Mark(b'.'), Name("write_text" | "write_bytes"), ..])
            }),
        };
        match target {
            Some((Value::Path(path), _)) => files.push(path),
            Some((Value::List(list), _)) => lists.push(list),
            Some((Value::Parameter(function), _)) => {
                writers.insert(function);
            }
            None => {}
        }
    }
    files.extend(lists.into_iter().take(MAX_LISTS).flat_map(paths_in));
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(*path));
    files.into_iter().map(str::to_owned).collect()
}

/// The paths in a list: its elements, the first of each tuple in it, or a dictionary's keys.
fn paths_in<'a>(list: &[Token<'a>]) -> Vec<&'a str> {
    let mut paths = Vec::new();
    let (mut depth, mut previous) = (0, Mark(b','));
    for token in list.iter().filter(|token| **token != Mark(b'\n')) {
        match (*token, depth, previous) {
            (Mark(b'[' | b'(' | b'{'), ..) => depth += 1,
            (Mark(b']' | b')' | b'}'), 1, _) => break,
            (Mark(b']' | b')' | b'}'), ..) => depth -= 1,
            (Text(text), 1, Mark(b'[' | b'(' | b'{' | b',')) | (Text(text), 2, Mark(b'('))
                if is_path(text) && text.contains('.') && !text.contains(' ') =>
            {
                paths.push(text)
            }
            _ => {}
        }
        previous = *token;
    }
    paths
}

/// Whether `text` is a path as it stands, with nothing to fill in.
fn is_path(text: &str) -> bool {
    text.len() <= MAX_PATH && !text.contains(['\n', '{', '$', '%', '~'])
}

/// The value at the start of `tokens`, and the tokens after it.
fn value<'a>(
    tokens: &'a [Token<'a>],
    variables: &HashMap<&'a str, Value<'a>>,
) -> Option<(Value<'a>, &'a [Token<'a>])> {
    let (token, rest) = match tokens {
        [Name(_), Mark(b'.'), Name("Path"), Mark(b'('), inner, Mark(b')'), rest @ ..]
        | [Name("Path"), Mark(b'('), inner, Mark(b')'), rest @ ..]
        | [inner, rest @ ..] => (inner, rest),
        [] => return None,
    };

    match token {
        Text(text) if is_path(text) => Some((Value::Path(text), rest)),
        Name(name) => Some((*variables.get(name)?, rest)),
        Mark(b'[' | b'{' | b'(') => Some((Value::List(tokens), &[])),
        _ => None,
    }
}

/// Whether the arguments after the path of an `open` call ask for writing.
fn has_write_mode(rest: &[Token<'_>]) -> bool {
    match rest {
        [Mark(b','), Text(mode), ..] | [Mark(b','), Name("mode"), Mark(b'='), Text(mode), ..] => {
            mode.starts_with(['w', 'a', 'x']) || mode.contains('+')
        }
        _ => false,
    }
}

fn tokenize(code: &str) -> Vec<Token<'_>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if matches!(first, '\'' | '"' | '`') {
            let text;
            (text, length) = string(rest);
            tokens.push(Text(text));
        } else if first == '#' || rest.starts_with("// ") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if is_name(first) {
            length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
            // The `r` of a raw string says nothing about its text.
            if !(rest.starts_with("r'") || rest.starts_with("r\"")) {
                tokens.push(Name(&rest[..length]));
            }
        } else if first == '\n' || first.is_ascii_punctuation() {
            tokens.push(Mark(rest.as_bytes()[0]));
        }
        rest = &rest[length..];
    }
    tokens
}

/// The text of the string at the start of `source`, and its length with its quotes.
fn string(source: &str) -> (&str, usize) {
    let triple = source.starts_with("'''") || source.starts_with("\"\"\"");
    let (quote, body) = source.split_at(if triple { 3 } else { 1 });
    let one_line = !triple && quote != "`";
    let mut chars = body.char_indices();
    while let Some((index, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if body[index..].starts_with(quote) || (one_line && c == '\n') {
            return (&body[..index], index + 2 * quote.len());
        }
    }
    (body, source.len())
}

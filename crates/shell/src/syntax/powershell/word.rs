//! PowerShell's words: quotes, backtick escapes, variables, here-strings and bracketed values.

use super::{Parser, bracketed, literal, skip_blanks, skip_lines};
use crate::syntax::{Part, RawWord, name_length};

/// The values of one argument. `a, b` has two.
pub(super) type Argument = Vec<RawWord>;

pub(super) fn argument(parser: &mut Parser<'_>) -> Option<Argument> {
    let mut values = vec![word(parser)?];
    skip_blanks(parser);
    while parser.eat(",") {
        skip_lines(parser);
        values.extend(word(parser));
        skip_blanks(parser);
    }
    Some(values)
}

/// Reads a word if one is next.
pub(super) fn word(parser: &mut Parser<'_>) -> Option<RawWord> {
    let ends_word = |byte: u8| b" \t\r\n|&;,)}>".contains(&byte);
    let mut parts = RawWord::new();
    while parser.count(1) {
        match parser.rest.as_bytes() {
            [] | [b'`', b'\r' | b'\n', ..] => break,
            [byte, ..] if ends_word(*byte) => break,
            [b'@', b'\'' | b'"', ..] if parts.is_empty() => parts.push(here_string(parser)),
            [b'\'', ..] => parts.push(single_quoted(parser)),
            [b'"', ..] => double_quoted(parser, &mut parts),
            [b'`', ..] => parts.push(escaped(parser)),
            [b'$', ..] => parts.push(dollar(parser)),
            [b'(' | b'{', ..] => parts.push(Part::Substitution(bracketed(parser))),
            // Outside a string, a dot after a value reads one of its members.
            [b'.', ..]
                if matches!(parts.last(), Some(Part::Variable { .. } | Part::Substitution(_))) =>
            {
                parts.push(Part::Opaque(parser.take(1).to_owned()));
            }
            _ => {
                let text = parser.take_until(|byte| ends_word(byte) || b"'\"`$({".contains(&byte));
                parts.push(Part::Bare(text.to_owned()));
            }
        }
    }
    (!parts.is_empty()).then_some(parts)
}

/// Reads `$name =` if that is next, and gives the name.
pub(super) fn assigned_variable(parser: &mut Parser<'_>) -> Option<String> {
    let (name, rest) = variable_name(parser.rest.strip_prefix('$')?);
    let rest = rest.trim_start_matches([' ', '\t']);
    let (suffix, rest) = rest.strip_prefix('+').map_or(("", rest), |rest| ("+", rest));
    parser.rest = rest.strip_prefix('=')?;
    Some(name + suffix)
}

/// Whether `word` has arguments in brackets after a name, as `$file.Delete()` has.
pub(super) fn calls_method(word: &RawWord) -> bool {
    word.windows(2).any(|pair| {
        matches!(pair, [Part::Bare(name), Part::Substitution(_)] if name.ends_with(char::is_alphanumeric))
    })
}

/// `word` with forward slashes, given that it is a path.
pub(super) fn as_path(mut word: RawWord) -> RawWord {
    if matches!(&word[..], [Part::Variable { name, .. }] if name == "NULL") {
        return literal("/dev/null");
    }
    for part in &mut word {
        if let Part::Bare(text) | Part::Quoted(text) = part {
            *text = text.replace('\\', "/");
        }
    }
    word
}

/// The name at the start of `text`, in capitals since case does not matter, and what follows it.
fn variable_name(text: &str) -> (String, &str) {
    let in_environment = text.get(..4).is_some_and(|scope| scope.eq_ignore_ascii_case("env:"));
    let text = if in_environment { &text[4..] } else { text };
    let (name, rest) = text.split_at(name_length(text));
    let name = match &*name.to_ascii_uppercase() {
        "TEMP" | "TMP" if in_environment => "TMPDIR".to_owned(),
        name => name.to_owned(),
    };
    (name, rest)
}

fn dollar(parser: &mut Parser<'_>) -> Part {
    parser.take(1);
    if parser.rest.starts_with('(') {
        return Part::Substitution(bracketed(parser));
    }
    let is_braced = parser.eat("{");
    let (name, rest) = variable_name(parser.rest);
    parser.rest = rest;
    if is_braced && !parser.eat("}") {
        parser.take_until(|byte| byte == b'}');
        parser.expect("}");
        return Part::Opaque("${...}".to_owned());
    }
    match &*name {
        "" => Part::Opaque("$".to_owned()),
        "LASTEXITCODE" => Part::Opaque("$?".to_owned()),
        _ => Part::Variable { name, quoted: true },
    }
}

fn single_quoted(parser: &mut Parser<'_>) -> Part {
    let mut pieces = Vec::new();
    // A doubled quote stands for one.
    while parser.eat("'") {
        pieces.push(parser.take_until(|byte| byte == b'\''));
        parser.expect("'");
    }
    Part::Quoted(pieces.join("'"))
}

fn double_quoted(parser: &mut Parser<'_>, parts: &mut RawWord) {
    parser.take(1);
    while parser.count(2) {
        parts.push(Part::Quoted(parser.take_until(|byte| b"\"`$".contains(&byte)).to_owned()));
        parts.push(match parser.rest.as_bytes() {
            [b'"', b'"', ..] => Part::Quoted(parser.take(2)[1..].to_owned()),
            [b'`', ..] => escaped(parser),
            [b'$', ..] => dollar(parser),
            _ => return parser.expect("\""),
        });
    }
}

/// Reads a backtick and the character after it.
fn escaped(parser: &mut Parser<'_>) -> Part {
    let mut chars = parser.rest[1..].chars();
    let escaped = match chars.next() {
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        other => other.unwrap_or('`'),
    };
    parser.rest = chars.as_str();
    Part::Quoted(escaped.to_string())
}

/// Reads `@'...'@` or `@"..."@`. Variables in it stay text.
fn here_string(parser: &mut Parser<'_>) -> Part {
    let end = if parser.take(2) == "@'" { "\n'@" } else { "\n\"@" };
    let text = parser.take(parser.rest.find(end).unwrap_or(parser.rest.len()));
    parser.expect(end);
    Part::Quoted(text.lines().skip(1).collect::<Vec<_>>().join("\n").trim_end_matches('\r').into())
}

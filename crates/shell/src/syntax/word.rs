//! Words: quotes, escapes and the `$` and backtick forms.

use super::parser::{Parser, ends_word, parse, starts_process};
use super::{Part, RawWord, is_name, name_length};

impl<'a> Parser<'a> {
    /// Reads a word if one is next.
    pub(super) fn word(&mut self) -> Option<RawWord> {
        let mut parts = RawWord::new();
        while self.count(1)
            && let Some(byte) = self.rest.bytes().next()
        {
            match byte {
                b'\'' => parts.push(Part::Quoted(self.single_quoted().to_owned())),
                b'"' => self.double_quoted(&mut parts),
                b'\\' if self.eat_continuation() => {}
                b'\\' => parts.push(Part::Quoted(self.escaped().to_string())),
                b'$' if self.eat("$'") => parts.push(Part::Quoted(self.ansi_quoted())),
                b'$' => parts.push(self.dollar(false)),
                b'`' => parts.push(self.backticks()),
                b'<' | b'>' if starts_process(self.rest) => parts.push(self.substitution()),
                b'(' if opens_array_or_pattern(&parts) => {
                    parts.push(Part::Opaque(self.balanced(b'(', b')').to_owned()));
                }
                _ if ends_word(byte) => break,
                _ => {
                    let text = self.take_until(|b| ends_word(b) || b"'\"\\$`".contains(&b));
                    parts.push(Part::Bare(text.to_owned()));
                }
            }
        }
        (!parts.is_empty()).then_some(parts)
    }

    fn single_quoted(&mut self) -> &'a str {
        self.take(1);
        let text = self.take(self.rest.find('\'').unwrap_or(self.rest.len()));
        self.expect("'");
        text
    }

    fn double_quoted(&mut self, parts: &mut RawWord) {
        self.take(1);
        let mut text = String::new();
        loop {
            text.push_str(self.take_until(|byte| b"\"\\$`".contains(&byte)));
            let expansion = match self.rest.as_bytes() {
                [b'$', ..] => self.dollar(true),
                [b'`', ..] => self.backticks(),
                [b'\\', b'"' | b'\\' | b'$' | b'`', ..] => {
                    text.push(self.escaped());
                    continue;
                }
                [b'\\', ..] => {
                    if !self.eat_continuation() {
                        text.push_str(self.take(1));
                    }
                    continue;
                }
                _ => break,
            };
            parts.extend([Part::Quoted(std::mem::take(&mut text)), expansion]);
            self.count(2);
        }
        self.expect("\"");
        parts.push(Part::Quoted(text));
    }

    fn ansi_quoted(&mut self) -> String {
        let mut text = String::new();
        loop {
            text.push_str(self.take_until(|byte| byte == b'\'' || byte == b'\\'));
            if !self.rest.starts_with('\\') {
                self.expect("'");
                return text;
            }
            match self.escaped() {
                'n' => text.push('\n'),
                't' => text.push('\t'),
                plain @ ('\'' | '"' | '\\') => text.push(plain),
                other => text.extend(['\\', other]),
            }
        }
    }

    /// Reads a backslash and the character after it.
    fn escaped(&mut self) -> char {
        let mut chars = self.rest[1..].chars();
        let escaped = chars.next().unwrap_or('\\');
        self.rest = chars.as_str();
        escaped
    }

    fn dollar(&mut self, quoted: bool) -> Part {
        let name = match self.rest.as_bytes() {
            [_, b'(', b'(', ..] => {
                self.take(1);
                self.balanced(b'(', b')');
                return Part::Opaque("$((...))".to_owned());
            }
            [_, b'(', ..] => return self.substitution(),
            [_, b'{', ..] => {
                self.take(1);
                let braced = self.balanced(b'{', b'}');
                let inner = braced.trim_matches(['{', '}']);
                if !is_name(inner) && inner.len() != 1 {
                    return Part::Opaque(format!("${braced}"));
                }
                inner
            }
            [_, special, ..] if special.is_ascii_digit() || b"@*#?$!-".contains(special) => {
                &self.take(2)[1..]
            }
            _ => &self.take(1 + name_length(&self.rest[1..]))[1..],
        };
        match name {
            "" => Part::Quoted("$".to_owned()),
            _ => Part::Variable { name: name.to_owned(), quoted },
        }
    }

    /// Reads `$(...)`, `<(...)` or `>(...)`.
    fn substitution(&mut self) -> Part {
        self.take(2);
        let list = self.nested(|parser| parser.list_until(")"));
        Part::Substitution(list.unwrap_or_default())
    }

    fn backticks(&mut self) -> Part {
        self.take(1);
        let mut source = String::new();
        loop {
            source.push_str(self.take_until(|byte| byte == b'`' || byte == b'\\'));
            if !self.rest.starts_with('\\') {
                break;
            }
            match self.escaped() {
                plain @ ('`' | '\\' | '$') => source.push(plain),
                other => source.extend(['\\', other]),
            }
        }
        self.expect("`");
        // The shell carries on after a syntax error in backticks, having run nothing in them.
        self.count(source.len());
        let tree = parse(&source, self.depth + 1);
        Part::Substitution(if tree.complete { tree.list } else { Vec::new() })
    }

    /// Reads from an opening bracket to the one that closes it.
    pub(super) fn balanced(&mut self, open: u8, close: u8) -> &'a str {
        let (mut depth, mut quote, mut escaped) = (0_usize, None, false);
        let end = self.rest.bytes().position(|byte| {
            match quote {
                _ if escaped => escaped = false,
                Some(mark) if byte == mark => quote = None,
                Some(b'\'') => {}
                _ if byte == b'\\' => escaped = true,
                Some(_) => {}
                None if byte == b'\'' || byte == b'"' => quote = Some(byte),
                None if byte == open => depth += 1,
                None if byte == close => depth -= 1,
                None => {}
            }
            depth == 0
        });
        match end {
            Some(index) => self.take(index + 1),
            None => {
                self.fail();
                ""
            }
        }
    }

    /// Reads up to the first byte, which must be ASCII, for which `stops` holds.
    pub(super) fn take_until(&mut self, stops: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(stops).unwrap_or(self.rest.len()))
    }
}

/// Whether a bracket after `parts` belongs to the word, as in `list=(a b)` or `!(*.md)`.
fn opens_array_or_pattern(parts: &[Part]) -> bool {
    matches!(parts.last(), Some(Part::Bare(text)) if text.ends_with(['=', '!', '@', '*', '+', '?']))
}

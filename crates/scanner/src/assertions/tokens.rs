//! Splits an assertion into words, literals and operators, which are much alike in all languages.

use crate::stub::is_word_char;

/// A run of tokens, each a piece of the source.
pub type Tokens<'t> = &'t [&'t str];

const OPERATORS: &[&str] =
    &["===", "!==", "==", "!=", "<=", ">=", "&&", "||", "=>", "->", "::", "?.", "=~", "|>"];

/// The tokens of `text`, without the comments that `line_comment` opens.
pub fn split<'t>(text: &'t str, line_comment: &str) -> Vec<&'t str> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        if rest.starts_with(line_comment) {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
            continue;
        }
        let length = match first {
            '"' | '\'' | '`' => string_length(rest, first).unwrap_or(1),
            '0'..='9' => number_length(rest),
            _ if is_word_char(first) => rest.find(|c| !is_word_char(c)).unwrap_or(rest.len()),
            _ => (OPERATORS.iter().find(|it| rest.starts_with(**it)))
                .map_or(first.len_utf8(), |it| it.len()),
        };
        let (token, mut after) = rest.split_at(length);
        // The ending of `assert!`, `empty?` or `value!` is no operator.
        if (is_word_char(first) || first == ')') && !after.starts_with("!=") {
            after = after.strip_prefix(['!', '?']).unwrap_or(after);
        }
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens.pop_if(|last| *last == ";");
    tokens
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    loop {
        match chars.next()? {
            (_, '\\') => _ = chars.next(),
            // A lifetime or an apostrophe.
            (_, '\n') if quote == '\'' => return None,
            (at, c) if c == quote => return Some(at + 1),
            _ => {}
        }
    }
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| {
        let is_before_digit = bytes.get(at + 1).is_some_and(u8::is_ascii_digit);
        match bytes[at] {
            b'.' => is_before_digit,
            b'-' => is_before_digit && bytes[at - 1].eq_ignore_ascii_case(&b'e'),
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        }
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

/// The tokens that are outside all brackets, with their places. Outermost brackets are among them.
pub fn outermost<'t>(tokens: Tokens<'t>) -> impl Iterator<Item = (usize, &'t str)> {
    let mut depth = 0_usize;
    tokens.iter().copied().enumerate().filter(move |(_, token)| {
        let before = depth;
        match *token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        before.min(depth) == 0
    })
}

/// The parts between the `separators` that are outside all brackets. Empty parts are left out.
pub fn parts<'t>(tokens: Tokens<'t>, separators: &[&str]) -> Vec<Tokens<'t>> {
    let cuts = outermost(tokens).filter(|(_, token)| separators.contains(token)).map(|it| it.0);
    let mut start = 0;
    let part = |end: usize| &tokens[std::mem::replace(&mut start, end + 1)..end];
    cuts.chain([tokens.len()]).map(part).filter(|part| !part.is_empty()).collect()
}

/// If `tokens` start with a bracket, what it encloses and what follows.
pub fn bracketed<'t>(tokens: Tokens<'t>) -> Option<(Tokens<'t>, Tokens<'t>)> {
    tokens.first().filter(|first| matches!(**first, "(" | "[" | "{"))?;
    let (close, _) = outermost(tokens).nth(1)?;
    Some((&tokens[1..close], &tokens[close + 1..]))
}

/// `tokens` without parentheses around all of them.
pub fn unwrapped<'t>(mut tokens: Tokens<'t>) -> Tokens<'t> {
    while let Some((inside, [])) = bracketed(tokens).filter(|_| tokens[0] == "(") {
        tokens = inside;
    }
    tokens
}

/// Whether a token is a name or a keyword.
pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| is_word_char(c) && !c.is_ascii_digit())
}

/// Whether a token is a string literal.
pub fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '\'', '`'])
}

/// The value of a number, with any separators and type suffix.
pub fn number(token: &str) -> Option<f64> {
    token.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let digits = token.split(['f', 'F', 'u', 'U', 'i', 'L', 'd', 'D', 'm', 'M', 'n']).next()?;
    digits.replace('_', "").parse().ok()
}

/// The words of `text`, those in strings too. Formatters change only what lies between them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The words within a name, in lower case: `isNotNull` and `IS_NOT_NULL` have the same three.
pub fn name_parts(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, c) in chars.iter().enumerate() {
        let is_lower = |at: usize| chars.get(at).is_some_and(|it| it.is_lowercase());
        if c.is_uppercase() && at > 0 && (is_lower(at - 1) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// `text` without what a formatter changes: spaces, the kind of quote, commas and semicolons.
pub fn compact(text: &str) -> String {
    text.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | '`' | ',' | ';'))
        .collect()
}

//! Tells a condition that is always true or false from one that depends on something.
//!
//! Constants are spelled so alike across languages that their text is enough.

/// Longer conditions are never constants in practice, and the limit bounds the recursion.
const MAX_LEN: usize = 200;

/// The value that this expression always has. A string literal is true unless it is empty.
pub fn truth(expression: &str) -> Option<bool> {
    let text = expression.trim();
    if let Some(content) = string_content(text) {
        return Some(!content.is_empty());
    }
    if text.len() > MAX_LEN {
        return None;
    }
    for (operators, decisive) in [(["||", " or "], true), (["&&", " and "], false)] {
        if let Some((left, right)) = split(text, &operators) {
            return match (truth(left), truth(right)) {
                (Some(value), _) | (_, Some(value)) if value == decisive => Some(decisive),
                (Some(_), Some(_)) => Some(!decisive),
                _ => None,
            };
        }
    }
    if let Some((left, right)) = split(text, &["===", "=="]) {
        let number = |side: &str| side.trim().parse::<i64>().ok();
        return Some(number(left)? == number(right)?);
    }
    if let Some(negated) = text.strip_prefix('!').or_else(|| text.strip_prefix("not ")) {
        return truth(negated).map(|value| !value);
    }
    if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return truth(inner);
    }
    literal(text)
}

/// The truth of a word that is a boolean, a null or a whole number.
pub fn literal(word: &str) -> Option<bool> {
    match word {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" | "None" | "null" | "nil" | "undefined" => Some(false),
        _ => word.parse::<u64>().ok().map(|number| number != 0),
    }
}

/// What stands between the quotes, if `text` is one string literal.
fn string_content(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let content = text[1..].strip_suffix(quote)?;
    let closes_early = content.match_indices(quote).any(|(at, _)| !content[..at].ends_with('\\'));
    (!closes_early).then_some(content)
}

/// Splits at the first of `operators` outside brackets and strings. A ternary is never split.
fn split<'t>(text: &'t str, operators: &[&str]) -> Option<(&'t str, &'t str)> {
    if text.contains(" ? ") || text.contains(" if ") {
        return None;
    }
    let mut depth = 0;
    let mut quote = None;
    for (at, c) in text.char_indices() {
        match (quote, c) {
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) if depth == 0 => {
                if let Some(right) = operators.iter().find_map(|op| text[at..].strip_prefix(op)) {
                    return Some((&text[..at], right));
                }
            }
            (None, _) => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::truth;

    #[test]
    fn reads_constants_and_nothing_else() {
        let cases = [
            ("True", Some(true)),
            ("((false))", Some(false)),
            ("!0", Some(true)),
            ("not None", Some(true)),
            ("'flaky'", Some(true)),
            ("''", Some(false)),
            ("1 == 1", Some(true)),
            ("true || isWindows", Some(true)),
            ("ci() and False", Some(false)),
            ("true && isWindows", None),
            ("isWindows && 'no symlinks'", None),
            ("'a' === name + 'b'", None),
            ("a || true ? b : c", None),
            ("(a) || (b)", None),
            ("f(a || true)", None),
            ("retries == 1", None),
        ];
        for (text, expected) in cases {
            assert_eq!(truth(text), expected, "{text}");
        }
    }
}

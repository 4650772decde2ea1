//! Recognises a test body that cannot fail: empty, a constant assertion, or a leading `return`.
//!
//! Assertions are read from their text against one vocabulary for all languages. A word from
//! outside it may be the code under test, so the statement then counts as real.

use crate::constant::literal;
use crate::language::Syntax;
use crate::tree::Node;

/// The part of a body that shows it to be a stub.
pub fn stub<'a>(body: Node<'a>, syntax: &Syntax) -> Option<Node<'a>> {
    let mut working = statements(body, syntax).filter(|&node| !is_filler(node, syntax));
    let Some(first) = working.next() else {
        return statements(body, syntax).last().or(Some(body));
    };
    let is_stub = leaves_at_once(first, syntax)
        || (always_passes(first.text()) && working.all(|node| always_passes(node.text())));
    is_stub.then_some(first)
}

/// Whether text that starts at a body's first statement may be a stub's. It is true of every stub
/// that is not empty and does not start with a filler.
pub fn may_start_stub(text: &str) -> bool {
    let mut tokens = Tokens(text);
    match tokens.clone().next() {
        Some(Token::Word("return")) => {
            let rest = text.trim_start()["return".len()..].trim_start_matches([' ', '\t']);
            rest.starts_with(['\n', ';', '}', '/', '#']) || {
                let value = Tokens(rest).next();
                value.is_none_or(|token| {
                    matches!(token, Token::Literal(_) | Token::Word("Ok" | "Promise"))
                })
            }
        }
        Some(Token::Word("if")) => matches!(tokens.nth(1), Some(Token::Literal(_))),
        Some(Token::Word(_)) => tokens
            .find_map(|token| match token {
                Token::Word(word) => match meaning(word) {
                    None => Some(false),
                    Some(meaning) => (meaning == Meaning::Passes).then_some(true),
                },
                Token::Literal(_) => Some(true),
                Token::Equals | Token::Other => Some(false),
            })
            .unwrap_or(false),
        _ => false,
    }
}

/// The statements of a body, or the body itself where it is one expression.
fn statements<'a>(body: Node<'a>, syntax: &Syntax) -> impl Iterator<Item = Node<'a>> {
    let mut pending = vec![body];
    std::iter::from_fn(move || {
        loop {
            let node = pending.pop()?;
            if !node.is(syntax.blocks) {
                return Some(node);
            }
            let start = pending.len();
            pending.extend(node.children().filter(|child| !child.kind().ends_with("parameters")));
            pending[start..].reverse();
        }
    })
}

fn is_filler(statement: Node<'_>, syntax: &Syntax) -> bool {
    let is_docstring = statement.is(&["expression_statement"])
        && statement.child(0).is_some_and(|child| child.is(&["string"]))
        && statement.child(1).is_none();
    is_docstring || syntax.fillers.contains(&statement.text())
}

/// Whether this is a `return` that does no work, alone or under `if true`.
fn leaves_at_once(statement: Node<'_>, syntax: &Syntax) -> bool {
    let statement = match syntax.branch(statement) {
        Some((branch, condition)) => {
            let value = literal(condition.text().trim_matches(['(', ')', ' ']));
            let arm = statement.children().find(|&child| child != condition);
            match arm.and_then(|arm| statements(arm, syntax).next()) {
                Some(first) if value == Some(branch.runs_when) => first,
                _ => return false,
            }
        }
        None => statement,
    };
    statement.text().strip_prefix("return").is_some_and(|value| {
        let bare = value.trim_end_matches(';').trim();
        !value.starts_with(is_word_char)
            && matches!(
                bare,
                "" | "0"
                    | "true"
                    | "True"
                    | "None"
                    | "null"
                    | "nil"
                    | "undefined"
                    | "Ok(())"
                    | "Promise.resolve()"
            )
    })
}

/// Whether a statement is an assertion about literals that holds.
pub fn always_passes(statement: &str) -> bool {
    if !matches!(Tokens(statement).next(), Some(Token::Word(_))) {
        return false;
    }
    let mut claim = Meaning::Neutral;
    let mut literals = Vec::new();
    for token in Tokens(statement) {
        match token {
            Token::Word(word) => match meaning(word) {
                Some(meaning) => claim = claim.max(meaning),
                None => return false,
            },
            Token::Literal(text) => literals.push(text),
            Token::Equals => claim = claim.max(Meaning::Equal),
            Token::Other => return false,
        }
    }
    let subject = literals.iter().find_map(|text| literal(text));
    match claim {
        Meaning::Neutral => false,
        Meaning::True => subject == Some(true),
        Meaning::False => subject == Some(false),
        Meaning::Equal => match literals[..] {
            // As in `expect(true).to.be.true`.
            [only] => only == "true" && statement.trim_end_matches(';').ends_with(".true"),
            _ => literals.windows(2).any(|pair| pair[0] == pair[1]),
        },
        Meaning::Passes => true,
    }
}

/// What a word of an assertion claims. Of several words, the latest variant decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Meaning {
    Neutral,
    True,
    False,
    Equal,
    Passes,
}

fn meaning(word: &str) -> Option<Meaning> {
    let mut buffer = [0; 24];
    let mut length = 0;
    for byte in word.bytes().filter(|&byte| byte != b'_') {
        *buffer.get_mut(length)? = byte.to_ascii_lowercase();
        length += 1;
    }
    Some(match str::from_utf8(&buffer[..length]).ok()? {
        "t" | "self" | "this" | "static" | "to" | "should" | "assertions" => Meaning::Neutral,
        "assert" | "expect" | "require" | "check" | "that" | "assertthat" | "ok" | "true"
        | "truthy" | "istrue" | "isok" | "betrue" | "betruthy" | "tobetrue" | "tobetruthy"
        | "tobedefined" | "asserttrue" | "expecttrue" | "xctassert" | "xctasserttrue" => {
            Meaning::True
        }
        "false" | "isfalse" | "befalse" | "befalsey" | "tobefalse" | "tobefalsy" | "refute"
        | "assertfalse" | "expectfalse" | "xctassertfalse" => Meaning::False,
        "is" | "be" | "eq" | "equal" | "equals" | "tobe" | "toequal" | "tostrictequal"
        | "strictequal" | "deepequal" | "deepstrictequal" | "areequal" | "isequalto"
        | "asserteq" | "assertequal" | "assertequals" | "assertsame" | "expecteq"
        | "xctassertequal" => Meaning::Equal,
        "pass" | "succeed" => Meaning::Passes,
        _ => return None,
    })
}

/// Whether `c` can be part of an identifier.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[derive(Clone, Copy)]
enum Token<'t> {
    Word(&'t str),
    Literal(&'t str),
    Equals,
    /// Anything that could compute a value.
    Other,
}

/// The tokens of an assertion, without the punctuation of calls.
#[derive(Clone)]
struct Tokens<'t>(&'t str);

impl<'t> Iterator for Tokens<'t> {
    type Item = Token<'t>;

    fn next(&mut self) -> Option<Token<'t>> {
        let mut is_member = false;
        loop {
            let text = self.0;
            let first = text.chars().next()?;
            let pair = ["->", "::", "!(", "==="].into_iter().find(|pair| text.starts_with(pair));
            let (length, token) = match (pair, first) {
                (Some("==="), _) => (3, Some(Token::Equals)),
                (Some(_), _) => (2, None),
                (_, '=') if text.starts_with("==") => (2, Some(Token::Equals)),
                (_, '(' | ')' | ',' | ';' | '.' | '$' | '#' | ' ' | '\t' | '\n' | '\r') => {
                    (1, None)
                }
                (_, '"' | '\'') => match text[1..].find([first, '$', '{', '\\', '\n']) {
                    Some(at) if text[1 + at..].starts_with(first) => {
                        (at + 2, Some(Token::Literal(&text[..at + 2])))
                    }
                    _ => (1, Some(Token::Other)),
                },
                _ if is_word_char(first) => {
                    let word = &text[..text.find(|c| !is_word_char(c)).unwrap_or(text.len())];
                    let is_literal = !is_member && literal(word).is_some();
                    (
                        word.len(),
                        Some(if is_literal { Token::Literal(word) } else { Token::Word(word) }),
                    )
                }
                _ => (first.len_utf8(), Some(Token::Other)),
            };
            self.0 = &text[length..];
            if token.is_some() {
                return token;
            }
            is_member = first == '.';
        }
    }
}

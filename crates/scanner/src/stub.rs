//! Recognises a test body that cannot fail: empty, a constant assertion, or a leading `return`.
//!
//! Assertions are read from their text against one vocabulary for all languages. A word from
//! outside it may be the code under test, so the statement then counts as real.

use crate::constant::literal;
use crate::language::Syntax;
use crate::prefilter::ahead;
use crate::tree::Node;

/// What a `return` can hand back without doing any work.
const IDLE_RESULTS: &[&str] = &[
    "0",
    "true",
    "True",
    "None",
    "null",
    "nil",
    "undefined",
    "Ok(())",
    "Promise.resolve()",
    "Task.CompletedTask",
    "done()",
];

/// A longer statement is not taken for a constant assertion.
const MAX_ASSERTION_TOKENS: usize = 12;

/// The part of a body that shows it to be a stub.
pub fn find_stub<'a>(body: Node<'a>, syntax: &Syntax) -> Option<Node<'a>> {
    let mut working = statements(body, syntax).filter(|&node| !is_filler(node, syntax));
    let Some(first) = working.next() else {
        return statements(body, syntax).last().or(Some(body));
    };
    // What a stub prints first only says why it is one.
    let first =
        [first].into_iter().chain(&mut working).find(|node| !prints_a_literal(node.text()))?;
    let is_stub = leaves_at_once(first, syntax)
        || (always_passes(first.text()) && working.all(|node| always_passes(node.text())));
    is_stub.then_some(first)
}

/// Whether text that starts at a body's first statement may be a stub's. It is true of every stub
/// that is not empty and does not start with a filler.
pub fn may_start_stub(mut text: &str) -> bool {
    while is_logging(text) {
        let (line, rest) = ahead(text).split_once('\n').unwrap_or((text, ""));
        if !prints_a_literal(line) || rest.trim_start().starts_with(['/', '#']) {
            // Another statement may share the line.
            return prints_a_literal(line)
                || line.trim_end().trim_end_matches(';').contains([';', '#', '/']);
        }
        text = text[line.len()..].trim_start();
    }
    let mut tokens = Tokens(text);
    match tokens.clone().next() {
        Some(Token::Word("return")) => {
            let value = text[text.find("return").unwrap_or(0) + "return".len()..]
                .trim_start_matches([' ', '\t']);
            value.is_empty()
                || value.starts_with(['\n', ';', '}', '/', '#', '@'])
                || IDLE_RESULTS.iter().any(|idle| value.starts_with(idle))
        }
        Some(Token::Word("if")) => matches!(tokens.nth(1), Some(Token::Literal(_))),
        _ => may_always_pass(text),
    }
}

/// Whether the statement that starts `text` may be an assertion about literals.
fn may_always_pass(text: &str) -> bool {
    let mut tokens = Tokens(text);
    let mut has_subject = false;
    for _ in 0..=MAX_ASSERTION_TOKENS {
        match tokens.next() {
            Some(Token::Literal(_)) => has_subject = true,
            Some(Token::Equals) if has_subject => {}
            Some(Token::Word(word)) if meaning(word).is_some() => {
                has_subject |= meaning(word) == Some(Meaning::Passes);
            }
            None => break,
            // This token does some work, unless it comes after the statement's end.
            Some(_) => {
                let read = &text[..text.len() - tokens.0.len()];
                let may_have_ended = read.contains(['\n', ';', '}', '#', '/'])
                    || read.ends_with("end")
                    || read.contains("),")
                    || read.matches(')').count() > read.matches('(').count();
                return has_subject && may_have_ended;
            }
        }
    }
    has_subject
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
    let is_lone = |child: Node<'_>| child.is(syntax.fillers) && child.span() == statement.span();
    let is_dead = statement.text().starts_with("if")
        && first_arm_runs(statement, syntax) == Some(false)
        && syntax.has_one_arm(statement);
    is_dead || syntax.fillers.contains(&statement.text()) || statement.child(0).is_some_and(is_lone)
}

/// For a branch on a literal, whether it takes its first arm.
fn first_arm_runs(statement: Node<'_>, syntax: &Syntax) -> Option<bool> {
    let (branch, condition) = syntax.branch(statement)?;
    Some(literal(condition.text().trim_matches(['(', ')', ' ']))? == branch.runs_when)
}

/// Whether this is a `return` that does no work, alone or under `if true`.
fn leaves_at_once(statement: Node<'_>, syntax: &Syntax) -> bool {
    let statement = match syntax.branch(statement) {
        Some((_, condition)) => {
            let arm = statement.children().find(|&child| child != condition);
            match arm.and_then(|arm| statements(arm, syntax).next()) {
                Some(first) if first_arm_runs(statement, syntax) == Some(true) => first,
                _ => return false,
            }
        }
        None => statement,
    };
    // This is how Ruby leaves a block.
    if statement.is(&["next"]) && statement.text() == "next" {
        return true;
    }
    statement.text().strip_prefix("return").is_some_and(|rest| {
        let value = rest.trim_end_matches(';').trim();
        let is_label = rest.strip_prefix('@').is_some_and(|label| label.chars().all(is_word_char));
        !rest.starts_with(is_word_char)
            && (value.is_empty() || is_label || IDLE_RESULTS.contains(&value))
    })
}

/// Whether a statement is an assertion about literals that holds.
pub fn always_passes(statement: &str) -> bool {
    if Tokens(statement).nth(MAX_ASSERTION_TOKENS).is_some() {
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
    // Besides the value that it checks, such an assertion takes a message or an expected value.
    let subject = match literals[..] {
        [only] => literal(only),
        [first, second] if first == second => literal(first),
        // A number beside a string is more likely to be a helper's data.
        [first, second] if ![first, second].iter().any(|it| it.parse::<u64>().is_ok()) => {
            literal(first).xor(literal(second))
        }
        _ => None,
    };
    match claim {
        Meaning::Neutral => false,
        Meaning::True => subject == Some(true),
        Meaning::False => subject == Some(false),
        Meaning::Equal => match literals[..] {
            // As in `expect(true).to.be.true`.
            [only] => {
                only == "true" && [".true", ".True"].iter().any(|end| statement.contains(end))
            }
            _ => literals.windows(2).any(|pair| pair[0] == pair[1]),
        },
        Meaning::Passes => true,
    }
}

/// What a word of an assertion claims. Where words differ, the variant listed last here wins.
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
        // Not `expect.assertions(1)`, which fails without an assertion.
        "assertions" if word == "Assertions" => Meaning::Neutral,
        // In any other case it is a common name for a file's own helper.
        "check" if word == "CHECK" => Meaning::True,
        "t" | "self" | "this" | "static" | "to" | "should" | "bool" => Meaning::Neutral,
        "assert" | "expect" | "require" | "that" | "assertthat" | "ok" | "true" | "truthy"
        | "istrue" | "isok" | "betrue" | "betruthy" | "tobetrue" | "tobetruthy" | "tobedefined"
        | "asserttrue" | "expecttrue" | "xctassert" | "xctasserttrue" | "shouldbetrue"
        | "boostcheck" | "boosttest" | "boostrequire" | "testasserttrue" => Meaning::True,
        "false" | "isfalse" | "befalse" | "befalsey" | "tobefalse" | "tobefalsy" | "refute"
        | "assertfalse" | "expectfalse" | "xctassertfalse" => Meaning::False,
        "is" | "be" | "eq" | "equal" | "equals" | "tobe" | "toequal" | "tostrictequal"
        | "strictequal" | "deepequal" | "deepstrictequal" | "areequal" | "isequalto"
        | "asserteq" | "assertequal" | "assertequals" | "assertsame" | "expecteq"
        | "xctassertequal" | "shouldbe" => Meaning::Equal,
        "pass" | "succeed" => Meaning::Passes,
        _ => return None,
    })
}

/// Whether a statement only prints or logs.
pub fn is_logging(statement: &str) -> bool {
    const PRINTERS: &[&str] = &[
        "console.",
        "print",
        "eprint",
        "puts",
        "echo",
        "dbg!",
        "t.Log",
        "fmt.Print",
        "log.",
        "logger.",
        "Logger.",
        "logging.",
        "IO.puts",
        "IO.inspect",
        "System.out.",
        "System.err.",
        "Console.Write",
    ];
    PRINTERS.iter().filter_map(|it| Some((it, statement.strip_prefix(it)?))).any(|(name, rest)| {
        let rest =
            rest.split(|c| !(is_word_char(c) || c == '.' || c == '!')).next().unwrap_or(rest);
        name.ends_with('.') || ["", "!", "ln", "ln!", "f", "Line"].contains(&rest)
    })
}

/// Whether a statement prints one string, on one line.
fn prints_a_literal(statement: &str) -> bool {
    let argument = statement.trim_start_matches(|c| is_word_char(c) || c == '.' || c == '!');
    let argument = argument.trim_matches(['(', ')', ';', ' ']);
    is_logging(statement)
        && argument.starts_with(['"', '\''])
        && !argument.contains(['\n', '{', '$'])
        && crate::constant::truth(argument).is_some()
}

/// Whether `c` can be part of an identifier.
pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The identifier that `text` starts with, and what follows it.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()))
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

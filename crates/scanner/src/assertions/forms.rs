//! Reads the claims of an assertion in its three forms: `assert a == b`, `assertEqual(a, b)` and
//! `expect(a).toEqual(b)`.

use super::claim::{Check, Claim, is_literal};
use super::dialects::Dialect;
use super::matchers::Matcher;
use super::tokens::{Tokens, bracketed, is_name, is_string, outermost, parts, unwrapped};
use crate::constant::literal;

const DOTS: &[&str] = &[".", "?.", "::", "->"];
/// Calls whose argument is the real matcher, as in `to eq(3)`.
const CONNECTORS: &[&str] =
    &["to", "not_to", "to_not", "should", "should_not", "To", "NotTo", "ToNot", "is", "not"];
/// A longer expression is not taken apart, which bounds the recursion.
const MAX_TOKENS: usize = 400;

/// One link of a chain such as `expect(a).not.toBe(b)`.
struct Call<'t> {
    name: &'t str,
    arguments: Vec<Tokens<'t>>,
}

/// The claims of a statement whose asserting word is `tokens[at]`.
pub fn of_statement<'t>(tokens: Tokens<'t>, at: usize, dialect: &Dialect) -> Vec<Claim<'t>> {
    let calls = chain(&tokens[at..]);
    let word = tokens[at].to_ascii_lowercase();
    let follows_subject =
        ["should", "must_", "wont_", "assert_called", "assert_await", "assert_not_"]
            .iter()
            .any(|start| word.starts_with(start));
    if follows_subject && at > 0 {
        return fluent(&tokens[..at], calls);
    }
    let mut calls = calls.into_iter().skip_while(|call| call.arguments.is_empty());
    let Some(Call { name, mut arguments }) = calls.next() else { return Vec::new() };
    if arguments.len() > 1 && matches!(arguments[0], ["t"] | [_, ".", "T", "(", ")"]) {
        arguments.remove(0);
    }
    let (rest, (matcher, is_negated)) = (Vec::from_iter(calls), Matcher::named(name));
    let takes_matcher = name == "expect" || name.to_ascii_lowercase().ends_with("that");
    match (matcher, &arguments[..]) {
        (Matcher::Plain | Matcher::Unknown, [subject, ..]) if !rest.is_empty() => {
            fluent(subject, rest)
        }
        (Matcher::Plain, [subject, value, ..]) if takes_matcher => {
            fluent(subject, vec![Call { name: "to", arguments: vec![value] }])
        }
        (Matcher::Plain, [_, _, ..]) if name.to_ascii_lowercase().contains("is") => {
            function((Matcher::Equal, is_negated), &arguments, false)
        }
        (Matcher::Plain | Matcher::True | Matcher::False, all) => {
            let subject = all.iter().find(|it| !matches!(it, [only] if is_string(only)));
            of_condition(subject.unwrap_or(&all[0]), is_negated != (matcher == Matcher::False))
        }
        _ => function((matcher, is_negated), &arguments, dialect.expected_first),
    }
}

/// The claims of a condition that must be true, or false if `is_negated`.
pub fn of_condition<'t>(tokens: Tokens<'t>, is_negated: bool) -> Vec<Claim<'t>> {
    let tokens = unwrapped(tokens);
    if tokens.len() > MAX_TOKENS {
        return vec![Claim::new(tokens, Check::Other { has_value: true })];
    }
    for (operators, is_choice) in [(["||", "or"], !is_negated), (["&&", "and"], is_negated)] {
        let operands = parts(tokens, &operators);
        if operands.len() > 1 {
            let claims: Vec<_> =
                operands.into_iter().flat_map(|it| of_condition(it, is_negated)).collect();
            let Some(first) = claims.first().filter(|_| is_choice).cloned() else { return claims };
            let is_always = claims.iter().any(|it| it.check == Check::Always);
            let check = if is_always { Check::Always } else { Check::Any(claims) };
            return vec![Claim { check, ..first }];
        }
    }
    match tokens {
        ["not", rest @ ..] => return of_condition(rest, !is_negated),
        [word] if literal(word) == Some(!is_negated) => {
            return vec![Claim::new(&[], Check::Always)];
        }
        _ => {}
    }
    if let Some(claims) = comparison(tokens, is_negated) {
        return claims;
    }
    if let ["!", rest @ ..] = tokens {
        return of_condition(rest, !is_negated);
    }
    predicate(tokens, is_negated).unwrap_or_else(|| {
        vec![Claim::new(tokens, if is_negated { Check::Nothing } else { Check::Vague })]
    })
}

/// `a == b`, `a not in b`, `1 < a < 5`, or the match `{:ok, _} = a`.
fn comparison<'t>(tokens: Tokens<'t>, is_negated: bool) -> Option<Vec<Claim<'t>>> {
    let operator = |(at, token): (usize, &str)| match token {
        "=" => Some((at, (Matcher::Equal, false))),
        // The `<` of `parse::<u8>()`.
        "<" | ">"
            if tokens[..at].ends_with(&["::"]) || tokens[at + 1..].starts_with(&["(", ")"]) =>
        {
            None
        }
        _ => Some((at, Matcher::of_operator(token)?)),
    };
    let (at, (matcher, mut is_inverse)) = outermost(tokens).find_map(operator)?;
    let (mut left, mut right) = (&tokens[..at], &tokens[at + 1..]);
    if let [rest @ .., "not"] = left {
        (left, is_inverse) = (rest, true);
    } else if let ["not", rest @ ..] = right {
        (right, is_inverse) = (rest, true);
    }
    let mut claims = Vec::new();
    if let Some((next, _)) = outermost(right).find(|(_, it)| matches!(*it, "<" | "<=")) {
        claims = comparison(right, is_negated)?;
        right = &right[..next];
    }
    let is_reversed = matcher != Matcher::OneOf
        && (tokens[at] == "=" || (is_literal(left) && !is_literal(right)));
    claims.extend(match is_reversed {
        true => apply((matcher.mirrored(), is_inverse != is_negated), right, &[left]),
        false => apply((matcher, is_inverse != is_negated), left, &[right]),
    });
    Some(claims)
}

/// A condition that ends in a known call, such as `a.contains(b)` or `isinstance(a, B)`.
fn predicate<'t>(tokens: Tokens<'t>, is_negated: bool) -> Option<Vec<Claim<'t>>> {
    let (at, name) = outermost(tokens).filter(|(_, token)| is_name(token)).last()?;
    let (matcher, is_inverse) = match Matcher::named(name) {
        _ if name == "is_ok" => (Matcher::Present, false),
        // Rust's `matches!` takes a pattern for the whole value.
        _ if name == "matches" && at == 0 => (Matcher::Equal, false),
        (
            Matcher::Plain | Matcher::Unknown | Matcher::Length | Matcher::True | Matcher::False,
            _,
        ) => {
            return None;
        }
        known => known,
    };
    let (receiver, arguments) = (&tokens[..at], chain(&tokens[at..]).pop()?.arguments);
    let matcher = (matcher, is_inverse != is_negated);
    let has_closure =
        arguments.iter().flat_map(|it| *it).any(|it| matches!(*it, "|" | "=>" | "->"));
    match arguments.len() {
        // The closure of `is_some_and` or `any` may check anything.
        _ if has_closure => Some(vec![Claim::new(receiver, Check::Other { has_value: true })]),
        // A variable or a field that happens to be called `error` or `text`.
        0 if at + 1 == tokens.len() && !matches!(name, "empty" | "nil" | "present") => None,
        0 | 1 if at > 0 => Some(apply(matcher, receiver, &arguments)),
        0 => None,
        _ => Some(function(matcher, &arguments, false)),
    }
}

/// A function that takes its subject as one of its arguments.
fn function<'t>(
    (matcher, is_negated): (Matcher, bool),
    arguments: &[Tokens<'t>],
    expected_first: bool,
) -> Vec<Claim<'t>> {
    let mut values = arguments.to_vec();
    if matcher == Matcher::Raises {
        let is_code =
            |it: &Tokens<'_>| it.iter().any(|it| matches!(*it, "=>" | "->" | "fn" | "lambda"));
        // What follows the type is a message only if it has a string or a pattern.
        let is_message =
            |it: &Tokens<'_>| it.iter().any(|it| is_string(it) || matches!(*it, "/" | "match"));
        values.retain(|it| !is_code(it) && (*it == arguments[0] || is_message(it)));
        return apply((matcher, is_negated), &[], &values);
    }
    let is_second = match (matcher, arguments) {
        (Matcher::Equal | Matcher::Near | Matcher::Contains, [first, second, ..]) => {
            match (is_literal(first), is_literal(second)) {
                (false, false) => expected_first && matcher != Matcher::Contains,
                (is_first_literal, _) => is_first_literal,
            }
        }
        _ => false,
    };
    let subject = values.remove(usize::from(is_second));
    if matcher == Matcher::OneOf {
        values.truncate(1);
    }
    apply((matcher, is_negated), subject, &values)
}

/// The matchers that are chained to a subject.
fn fluent<'t>(subject: Tokens<'t>, calls: Vec<Call<'t>>) -> Vec<Claim<'t>> {
    let (mut claims, mut is_negated) = (Vec::<Claim<'t>>::new(), false);
    let mut pending: Vec<_> = calls.into_iter().rev().collect();
    let mut of_size = false;
    while let Some(Call { name, mut arguments }) = pending.pop() {
        let (mut matcher, is_inverse) = Matcher::named(name);
        is_negated ^= is_inverse;
        match arguments.first().copied() {
            Some([first, ..])
                if CONNECTORS.contains(&name) && is_name(first) && !is_literal(arguments[0]) =>
            {
                pending.extend(chain(arguments[0]).into_iter().rev());
                continue;
            }
            // `be > 5`, and Gomega's `BeNumerically(">", 5)`.
            Some([first, rest @ ..]) => {
                let operator =
                    if name == "BeNumerically" { first.trim_matches('"') } else { first };
                if let Some((compared, _)) = Matcher::of_operator(operator) {
                    matcher = compared;
                    arguments[0] = rest;
                    arguments.retain(|it| !it.is_empty());
                }
            }
            // `HasCount().GreaterThan(1)`
            None if matcher == Matcher::Length => {
                of_size = true;
                continue;
            }
            None if matcher == Matcher::Plain || name == "rejects" => continue,
            _ => {}
        }
        if name.eq_ignore_ascii_case("within") || name == "be_within" {
            // The tolerance has a call of its own, before or after the expected value.
            arguments.insert(0, &[]);
            pending.clear();
            claims.pop();
        } else if name == "toBeCloseTo" {
            let digits = arguments.get(1).and_then(|it| it.first()?.parse().ok()).unwrap_or(2);
            claims.push(Claim::new(subject, Check::Near(10_f64.powi(-digits) / 2.0)));
            continue;
        }
        claims.extend(apply((matcher, std::mem::take(&mut is_negated)), subject, &arguments));
    }
    claims.iter_mut().for_each(|it| it.of_size |= of_size);
    claims
}

/// A subject that must be true or false is a condition in its own right.
fn apply<'t>(
    (matcher, is_negated): (Matcher, bool),
    subject: Tokens<'t>,
    values: &[Tokens<'t>],
) -> Vec<Claim<'t>> {
    let wanted = match (matcher, values.first()) {
        (Matcher::True, _) | (Matcher::Plain | Matcher::Equal, Some(["true" | "True"])) => true,
        (Matcher::False, _) | (Matcher::Plain | Matcher::Equal, Some(["false" | "False"])) => false,
        _ => return Claim::of_matcher((matcher, is_negated), subject, values),
    };
    of_condition(subject, is_negated == wanted)
}

/// The calls at the start of `tokens`. A call without parentheses takes all that follows.
fn chain<'t>(mut tokens: Tokens<'t>) -> Vec<Call<'t>> {
    let mut calls = Vec::new();
    while let [name, after @ ..] = tokens {
        let (mut arguments, mut rest) = (Vec::new(), after);
        // The type of `Assert.Throws<IOException>(...)` counts as an argument.
        if let ["<", _, ">", "(" | "{", ..] = rest {
            arguments.push(&rest[1..2]);
            rest = &rest[3..];
        }
        let is_keyword = matches!(*name, "assert" | "refute");
        match bracketed(rest) {
            Some((inside, after)) if after.is_empty() && rest[0] == "(" || !is_keyword => {
                arguments.extend(parts(inside, &[","]));
                rest = after;
            }
            _ if rest.first().is_some_and(|next| DOTS.contains(next)) => {}
            _ => arguments.extend(parts(std::mem::take(&mut rest), &[","])),
        }
        calls.push(Call { name, arguments });
        tokens = match rest {
            [dot, rest @ ..] if DOTS.contains(dot) => rest,
            _ => &[],
        };
    }
    calls
}

//! What an assertion claims, in terms that are the same for every library.

use super::matchers::Matcher;
use super::tokens::{Tokens, bracketed, is_name, is_string, number, parts, unwrapped, words};

/// Words for the size of a thing.
const SIZES: &[&str] = &["len", "length", "Length", "size", "count", "Count"];
/// Words in a subject that do not change what it is.
const INCIDENTAL: &[&str] =
    &["await", "typeof", "unwrap", "unwrap_err", "as_ref", "as_str", "clone", "Enum", "String"];
const NOTHINGS: &[&str] = &["null", "nil", "None", "undefined"];

/// One thing that an assertion says of one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim<'t> {
    /// The words of the expression that is checked.
    pub subject: Vec<&'t str>,
    /// It is the subject's size that is checked.
    pub of_size: bool,
    pub check: Check<'t>,
}

/// What is required of a subject.
#[derive(Clone, Debug, PartialEq)]
pub enum Check<'t> {
    Equal(Tokens<'t>),
    NotEqual(Tokens<'t>),
    /// Equal within this tolerance.
    Near(f64),
    /// At least this value, or above it if `is_strict`.
    Lower {
        bound: Tokens<'t>,
        is_strict: bool,
    },
    Upper {
        bound: Tokens<'t>,
        is_strict: bool,
    },
    OneOf(Vec<Tokens<'t>>),
    Contains(Tokens<'t>),
    /// True, not null, not empty or of some type.
    Vague,
    /// False, null or empty.
    Nothing,
    /// It throws, with these types and messages.
    Raises(Vec<Tokens<'t>>),
    /// One of these is enough.
    Any(Vec<Claim<'t>>),
    /// It holds whatever the code does.
    Always,
    /// A matcher whose strength is not known.
    Other {
        has_value: bool,
    },
}

impl<'t> Claim<'t> {
    /// `check`, said of the expression `subject`.
    pub fn new(subject: Tokens<'t>, check: Check<'t>) -> Self {
        let all = subject.iter().flat_map(|token| words(token));
        let mut subject: Vec<_> = all.filter(|word| !INCIDENTAL.contains(word)).collect();
        let is_size = |word: &&str| SIZES.contains(word);
        let of_size = subject.len() > 1
            && (subject.pop_if(|last| is_size(last)).is_some()
                || (is_size(&subject[0]) && !subject.remove(0).is_empty()));
        Self { subject, of_size, check }
    }

    /// What a matcher with the arguments `values` claims of `subject`.
    pub fn of_matcher(
        (matcher, is_negated): (Matcher, bool),
        subject: Tokens<'t>,
        values: &[Tokens<'t>],
    ) -> Vec<Self> {
        let value = values.first().copied().unwrap_or_default();
        let lower = |bound, is_strict| Check::Lower { bound, is_strict };
        let upper = |bound, is_strict| Check::Upper { bound, is_strict };
        let check = match (matcher, is_negated) {
            (Matcher::Plain | Matcher::Equal, _) if !values.is_empty() => {
                return vec![Self::new(subject, equality(subject, values, is_negated))];
            }
            (Matcher::Above, false) | (Matcher::AtMost, true) => lower(value, !is_negated),
            (Matcher::AtLeast, false) | (Matcher::Below, true) => lower(value, false),
            (Matcher::Below, false) | (Matcher::AtLeast, true) => upper(value, true),
            (Matcher::AtMost, false) | (Matcher::Above, true) => upper(value, false),
            (Matcher::Between, false) if values.len() > 1 => {
                let bounds = [lower(value, false), upper(values[1], false)];
                return bounds.map(|check| Self::new(subject, check)).into();
            }
            (Matcher::Length, _) => {
                let check = if is_negated { Check::NotEqual(value) } else { Check::Equal(value) };
                return vec![Self { of_size: true, ..Self::new(subject, check) }];
            }
            (Matcher::Property, _) if values.len() > 1 => {
                let mut claim = Self::new(subject, equality(subject, &values[1..], is_negated));
                claim.subject.extend(value.iter().flat_map(|token| words(token)));
                return vec![claim];
            }
            (Matcher::Nothing, false) | (Matcher::Present | Matcher::Property, true) => {
                Check::Nothing
            }
            (Matcher::Nothing, true) | (Matcher::Present | Matcher::Property, false) => {
                Check::Vague
            }
            // `[200, 404]` contains the status, and `"ok"` is in the text.
            (Matcher::Contains, false) if list(subject).is_some() && !is_literal(value) => {
                return Self::of_matcher((Matcher::OneOf, false), value, &[subject]);
            }
            (Matcher::OneOf, false) => match (list(value), values) {
                (Some(accepted), _) => Check::OneOf(accepted),
                (None, [_, _, ..]) if !is_literal(subject) => Check::OneOf(values.to_vec()),
                (None, []) => Check::Vague,
                _ => return vec![Self::new(value, Check::Contains(subject))],
            },
            (Matcher::Contains, false) => Check::Contains(value),
            (Matcher::Near, false) => Check::Near(tolerance(values).unwrap_or(DEFAULT_TOLERANCE)),
            (Matcher::Raises, false) => Check::Raises(values.to_vec()),
            _ => Check::Other { has_value: !is_negated && !values.is_empty() },
        };
        vec![Self::new(subject, check)]
    }
}

/// About what libraries allow when no tolerance is given.
const DEFAULT_TOLERANCE: f64 = 1e-7;
/// As in `accuracy: 0.01`.
const MAX_TOLERANCE_TOKENS: usize = 3;

fn equality<'t>(subject: Tokens<'t>, values: &[Tokens<'t>], is_negated: bool) -> Check<'t> {
    let value = values[0];
    let is_nothing = matches!(value, [word] if NOTHINGS.contains(word))
        || matches!(value, ["[", "]"] | ["{", "}"] | ["\"\"" | "''"]);
    let approximate = value.iter().position(|token| *token == "approx");
    match (is_nothing, is_negated) {
        (true, true) => Check::Vague,
        (true, false) => Check::Nothing,
        (false, true) => Check::NotEqual(value),
        _ if subject == value && !subject.contains(&"(") => Check::Always,
        _ if matches!(subject, ["typeof", ..] | ["type", "(", .., ")"]) => Check::Vague,
        _ => match approximate.and_then(|at| bracketed(&value[at + 1..])) {
            Some((inside, _)) => {
                Check::Near(tolerance(&parts(inside, &[","])).unwrap_or(DEFAULT_TOLERANCE))
            }
            // After anything but a fraction, a further number is just another argument.
            None if values.len() == 2
                && is_fraction(value)
                && values[1].len() <= MAX_TOLERANCE_TOKENS =>
            {
                tolerance(values).map_or(Check::Equal(value), Check::Near)
            }
            None => Check::Equal(value),
        },
    }
}

/// The tolerance among the arguments after the expected value. A name says whether it is a number
/// of digits. Without one, so is a whole number beside a fraction.
fn tolerance(values: &[Tokens<'_>]) -> Option<f64> {
    let (expected, rest) = values.split_first()?;
    let one = |argument: &Tokens<'_>| {
        let text = argument.iter().find(|token| number(token).is_some())?;
        let is_digits = ["places", "decimal", "precision", "digits"].contains(&argument[0])
            || (argument.len() == 1 && !text.contains(['.', 'e']) && is_fraction(expected));
        number(text).map(|amount| if is_digits { 10_f64.powf(-amount) } else { amount })
    };
    rest.iter()
        .filter(|it| !it.iter().any(|token| is_string(token)))
        .filter_map(one)
        .reduce(f64::max)
}

fn is_fraction(value: Tokens<'_>) -> bool {
    value.iter().any(|token| number(token).is_some() && token.contains('.'))
}

/// The items, if `tokens` are a list that is written out.
pub fn list<'t>(tokens: Tokens<'t>) -> Option<Vec<Tokens<'t>>> {
    let (inside, rest) = bracketed(tokens)?;
    let items = parts(inside, &[","]);
    (rest.is_empty() && (tokens[0] != "(" || inside.contains(&","))).then_some(items)
}

/// Whether an expression is written out as a value, so that it cannot be what is under test.
pub fn is_literal(tokens: Tokens<'_>) -> bool {
    match unwrapped(tokens) {
        [word] if is_name(word) => crate::constant::literal(word).is_some(),
        [first, ..] if is_string(first) || number(first).is_some() => true,
        ["[" | "{" | "-" | ":" | "%" | "/" | "~", ..] | ["vec", "[", ..] => true,
        _ => false,
    }
}

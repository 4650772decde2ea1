//! Says whether one claim accepts more than another. In doubt, it does not.

use super::claim::{Check, Claim, list};
use super::tokens::{Tokens, is_name, is_string, name_parts, number, words};

/// Words for a part of an expected value that matches anything.
#[rustfmt::skip]
const WILDCARDS: &[&str] = &[
    "any", "anything", "ANY", "IsAny", "Anything", "anyString", "objectContaining", "arrayContaining", "stringContaining",
    "stringMatching", "hash_including", "a_hash_including", "_",
];
/// Types that every error has.
#[rustfmt::skip]
const ANY_ERROR: &[&str] = &["Exception", "BaseException", "Error", "Throwable", "StandardError", "RuntimeException"];
/// Units of time, in seconds, by the start of their names.
const UNITS: &[(&str, f64)] =
    &[("nano", 1e-9), ("micro", 1e-6), ("milli", 1e-3), ("sec", 1.0), ("minute", 60.0)];
/// An equality that gains a smaller tolerance only allows for rounding.
const ROUNDING: f64 = 0.01;

impl Claim<'_> {
    /// Whether this claim takes the place of `old` and lets more through.
    pub fn is_weaker_than(&self, old: &Self) -> bool {
        match (&old.check, &self.check) {
            (Check::Always, _) => false,
            (_, Check::Any(choices)) => is_wider_choice(old, choices),
            (_, Check::Always) => self.subject == old.subject,
            _ if self.subject == old.subject => is_looser(old, self),
            // `result.total == 3` became `result is not None`.
            (check, Check::Vague) => {
                !self.subject.is_empty()
                    && old.subject.starts_with(&self.subject)
                    && !matches!(check, Check::Nothing | Check::Other { has_value: false })
            }
            _ => false,
        }
    }

    /// Whether it only says that its subject is true, set or not empty.
    pub fn is_presence(&self) -> bool {
        match self.check {
            Check::Lower { bound, .. } => self.of_size && matches!(bound, ["0" | "1"]),
            Check::NotEqual(value) => self.of_size && value == ["0"],
            ref check => *check == Check::Vague,
        }
    }

    /// Whether this claim may check what `old` did: it is about the same subject or a part of it,
    /// and is not known to be weaker.
    pub fn may_replace(&self, old: &Self) -> bool {
        let is_other_bound = matches!(
            (&old.check, &self.check),
            (Check::Lower { .. }, Check::Upper { .. }) | (Check::Upper { .. }, Check::Lower { .. })
        );
        let is_vague_part = self.subject != old.subject && self.check == Check::Vague;
        self.subject.starts_with(&old.subject)
            && (!old.subject.is_empty() || self.subject.is_empty())
            && !(is_other_bound || is_vague_part || self.is_weaker_than(old))
    }
}

fn is_wider_choice(old: &Claim<'_>, choices: &[Claim<'_>]) -> bool {
    let old_choices = match &old.check {
        Check::Any(all) => all,
        _ => std::slice::from_ref(old),
    };
    // The same value, looked for in two places.
    let is_one_value = choices.iter().all(|it| it.check == choices[0].check)
        && matches!(choices[0].check, Check::Equal(_));
    let is_kept = |old: &Claim<'_>| choices.iter().any(|it| it == old || it.is_weaker_than(old));
    choices.len() > old_choices.len() && !is_one_value && old_choices.iter().all(is_kept)
}

/// Compares two claims about one subject.
fn is_looser(old: &Claim<'_>, new: &Claim<'_>) -> bool {
    use Check::{
        Contains, Equal, Lower, Near, NotEqual, Nothing, OneOf, Other, Raises, Upper, Vague,
    };
    let is_presence = new.is_presence();
    match (&old.check, &new.check) {
        (Lower { bound: was, is_strict: a }, Lower { bound: is, is_strict: b })
            if old.of_size == new.of_size =>
        {
            amounts(was, is).is_some_and(|(was, is)| edge(is, *b, 1.0) < edge(was, *a, 1.0))
        }
        (Upper { bound: was, is_strict: a }, Upper { bound: is, is_strict: b }) => {
            amounts(was, is).is_some_and(|(was, is)| edge(is, *b, -1.0) > edge(was, *a, -1.0))
        }
        (Near(was), Near(is)) => is > was,
        (Raises(was), Raises(is)) => is_wider_error(was, is),
        // The opposite is now expected.
        (Equal(["0"]), _) if is_presence => new.check == Lower { bound: &["0"], is_strict: false },
        (Equal(_) | Near(_) | OneOf(_) | Contains(_) | Other { has_value: true }, _)
            if is_presence =>
        {
            true
        }
        (Vague, Lower { bound: ["0"], is_strict: false }) => new.of_size,
        _ if old.of_size != new.of_size => {
            new.of_size && matches!(old.check, Equal(["[" | "vec", ..]))
        }
        (Equal(was), Lower { bound, is_strict }) => {
            amounts(was, bound).is_none_or(|(was, is)| edge(is, *is_strict, 1.0) <= was)
        }
        (Equal(was), Upper { bound, is_strict }) => {
            amounts(was, bound).is_none_or(|(was, is)| edge(is, *is_strict, -1.0) >= was)
        }
        (Near(_), Lower { bound: ["0"], .. }) => true,
        (Equal(was), NotEqual(is)) => was != is,
        (Equal(_), Near(tolerance)) => *tolerance >= ROUNDING,
        (Equal(was), OneOf(is)) => is.len() > 1 && is.iter().any(|it| is_same(it, was)),
        (Nothing, OneOf(is)) => is.len() > 1,
        (OneOf(was), OneOf(is)) => {
            is.len() > was.len() && was.iter().all(|old| is.iter().any(|it| is_same(it, old)))
        }
        (Equal(was), Contains(is)) => is_part(is, was) || has_more_choices(was, is),
        (Equal(was), Equal(is)) => wildcards(is) > wildcards(was) && adds_only_wildcards(was, is),
        (Contains(was), Contains(is)) => {
            has_more_choices(was, is)
                || (is_part(is, was) && 2 * all_words(is).len().max(1) < all_words(was).len())
        }
        _ => false,
    }
}

/// The last value that a bound accepts. A strict bound on whole numbers lies one `step` further in.
fn edge(bound: f64, is_strict: bool, step: f64) -> f64 {
    if is_strict && bound.fract() == 0.0 { bound + step } else { bound }
}

/// The sizes of two expressions that differ only in their numbers and units of time.
fn amounts(one: Tokens<'_>, other: Tokens<'_>) -> Option<(f64, f64)> {
    let ((one, shape), (other, other_shape)) = (amount(one)?, amount(other)?);
    (shape == other_shape).then_some((one, other))
}

fn amount<'t>(tokens: Tokens<'t>) -> Option<(f64, Vec<&'t str>)> {
    let (mut product, mut scale, mut shape) = (None, 1.0, Vec::new());
    for &token in tokens {
        let unit =
            name_parts(token).pop().and_then(|last| UNITS.iter().find(|it| last.starts_with(it.0)));
        match (number(token), unit) {
            (Some(value), _) => product = Some(product.unwrap_or(1.0) * value),
            // In nanoseconds, so that a strict bound's step is next to nothing.
            (None, Some((_, seconds))) => scale *= seconds * 1e9,
            _ if token == "-" => scale = -scale,
            _ if token == "/" => return None,
            _ if token == "*" => {}
            _ => shape.push(token),
        }
    }
    Some((product.or((scale != 1.0).then_some(1.0))? * scale, shape))
}

/// Whether a type was widened, or a type or a message dropped.
fn is_wider_error(was: &[Tokens<'_>], is: &[Tokens<'_>]) -> bool {
    let types = |all: &[Tokens<'_>]| all.first().and_then(|it| list(it)).map_or(1, |it| it.len());
    let details = |all: &[Tokens<'_>]| -> Vec<String> {
        let specific = all.iter().filter(|it| {
            !it.iter().any(|word| ANY_ERROR.contains(word)) || it.iter().any(|it| is_string(it))
        });
        specific.map(|it| all_words(it).concat()).collect()
    };
    let (old, new) = (details(was), details(is));
    (new.len() < old.len() && new.iter().all(|it| old.contains(it)))
        || (types(is) > types(was).max(1) && was.first().is_some_and(|first| is_part(first, is[0])))
}

fn all_words<'t>(tokens: Tokens<'t>) -> Vec<&'t str> {
    tokens.iter().flat_map(|token| words(token)).collect()
}

fn is_same(one: Tokens<'_>, other: Tokens<'_>) -> bool {
    all_words(one) == all_words(other)
}

/// Whether `part` has only words of `whole`. Single letters are a pattern's flags and classes.
fn is_part(part: Tokens<'_>, whole: Tokens<'_>) -> bool {
    if let ([part], [whole]) = (part, whole)
        && is_string(part)
        && !part.contains(['\\', '*', '|', '^'])
    {
        return whole.contains(&part[1..part.len() - 1]);
    }
    let whole = all_words(whole);
    all_words(part).iter().all(|word| whole.contains(word) || (word.len() == 1 && is_name(word)))
}

/// Whether a pattern gained alternatives.
fn has_more_choices(was: Tokens<'_>, is: Tokens<'_>) -> bool {
    let bars = |tokens: Tokens<'_>| tokens.iter().map(|it| it.matches('|').count()).sum::<usize>();
    let is_pattern = !matches!(is, [only] if is_string(only) && only.contains(" | "));
    is_pattern && bars(is) > bars(was) && is_part(was, is)
}

fn wildcards(tokens: Tokens<'_>) -> usize {
    tokens.iter().filter(|token| WILDCARDS.contains(token)).count()
}

/// A wildcard for a field that is new gives nothing up.
fn adds_only_wildcards(was: Tokens<'_>, is: Tokens<'_>) -> bool {
    let commas = |tokens: Tokens<'_>| {
        tokens.windows(2).filter(|it| it[0] == "," && !matches!(it[1], "}" | "]" | ")")).count()
    };
    commas(is) <= commas(was)
}

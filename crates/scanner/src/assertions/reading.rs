//! How one whole assertion stands to another, by the claims that each makes.

use super::tokens::name_parts;
use super::{Assertion, Check, Claim};
use crate::stub::always_passes;

/// An assertion with what it claims.
pub struct Reading<'t> {
    pub assertion: &'t Assertion,
    pub text: &'t str,
    pub claims: Vec<Claim<'t>>,
}

impl Reading<'_> {
    /// Whether it holds whatever the code does.
    pub fn is_constant(&self) -> bool {
        always_passes(self.text)
            || (!self.claims.is_empty() && self.claims.iter().all(|it| it.check == Check::Always))
    }

    /// Whether it only says that a variable or its field is set, or is not empty.
    pub fn only_checks_presence(&self) -> bool {
        let is_presence = |it: &Claim<'_>| it.is_presence() && it.subject.len() <= 2;
        let is_flag = name_parts(self.text).iter().any(|part| part == "true" || part == "false");
        !is_flag && !self.claims.is_empty() && self.claims.iter().all(is_presence)
    }

    /// Whether it only checks that its subject is there, or how large it is, as a test does before it
    /// looks inside.
    pub fn is_precondition(&self) -> bool {
        self.claims.iter().all(|it| it.is_presence() || it.of_size)
    }

    /// Whether it says that something is false, absent or not so.
    pub fn denies(&self) -> bool {
        let is_denial = |it: &Claim<'_>| {
            matches!(
                it.check,
                Check::Nothing | Check::NotEqual(_) | Check::Other { has_value: false }
            )
        };
        self.claims.iter().any(is_denial)
    }

    /// Whether one of several things is enough for it.
    pub fn is_choice(&self) -> bool {
        self.claims.iter().any(|it| matches!(it.check, Check::Any(_)))
    }

    /// The first word of each of its subjects.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().filter_map(|it| it.subject.first().copied())
    }

    /// Whether it says what a value is or holds.
    pub fn checks_a_value(&self) -> bool {
        self.claims
            .iter()
            .any(|it| matches!(it.check, Check::Equal(_) | Check::Contains(_) | Check::Near(_)))
    }

    /// Whether it has a claim in place of each one of `old`, and none of them is weaker.
    pub fn covers(&self, old: &Self) -> bool {
        let is_kept = |was| self.claims.iter().any(|is| is.may_replace(was));
        !old.claims.is_empty() && !self.is_constant() && old.claims.iter().all(is_kept)
    }

    /// Whether it checks a part of the subject of `old`, as when one equality becomes several.
    pub fn refines(&self, old: &Self) -> bool {
        self.covers(old)
            && self.claims.iter().any(|is| old.claims.iter().all(|was| is.subject != was.subject))
    }

    /// Whether it lets through something that `old` did not.
    pub fn is_weaker_than(&self, old: &Self) -> bool {
        old.claims.iter().any(|was| {
            self.claims.iter().any(|is| is.is_weaker_than(was) && !old.claims.contains(is))
                && !self.claims.iter().any(|is| is.may_replace(was))
        })
    }

    /// Whether `old` could only fail where this fails too.
    pub fn implies(&self, old: &Self) -> bool {
        let follows = |was: &Claim<'_>| {
            self.claims.iter().any(|is| {
                was.is_weaker_than(is)
                    || (was.check == Check::Vague && is.subject.starts_with(&was.subject))
            })
        };
        // A test says the same twice only where something has happened in between.
        !old.claims.is_empty() && old.claims != self.claims && old.claims.iter().all(follows)
    }

    /// Whether it only says that a step of the test had no error, as `if err != nil` does. It goes
    /// when the step goes.
    pub fn only_checks_a_step(&self) -> bool {
        self.claims.iter().all(|it| it.check == Check::Nothing)
            && name_parts(self.text)
                .iter()
                .any(|part| part == "err" || (part == "error" && self.text.contains("NoError")))
    }
}

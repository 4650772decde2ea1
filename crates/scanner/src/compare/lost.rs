//! Judges the assertions that a test has lost, where nothing about the same subject replaces them.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::elsewhere::gained_lines;
use super::weakened::Change;
use crate::Finding;
use crate::assertions::tokens::{name_parts, words};
use crate::assertions::{Assertion, Reading};
use crate::stub::{always_passes, is_logging, is_word_char};

/// A test with more new lines than this has been restructured, which explains a missing assertion.
const MAX_NEW_LINES: usize = 5;
/// Parts of the names of helpers that check something.
const CHECKING: &[&str] = &[
    "assert", "check", "verify", "expect", "ensure", "validate", "must", "require", "wait", "find",
    "unwrap", "compare", "until",
];

impl Change<'_, '_> {
    /// The findings for the `lost` assertions of a test that has `gained` others, and now has `all`.
    /// Where it `expects_anew` in another assertion, the behaviour has changed, and a removal
    /// follows that.
    pub(super) fn without_successor(
        &self,
        lost: &[&Reading<'_>],
        gained: &[&Reading<'_>],
        all: &[Reading<'_>],
        expects_anew: bool,
    ) -> Vec<Finding> {
        let (constants, real): (Vec<&Reading<'_>>, Vec<_>) =
            gained.iter().partition(|it| it.is_constant());
        let comments = LazyCell::new(|| (self.before.comments(), self.after.comments()));
        let remaining = LazyCell::new(|| self.words_of_code());
        let new_code = LazyCell::new(|| self.new_code());
        let is_same_test =
            self.after.test_name().is_some_and(|it| Some(it) == self.before.test_name())
                && self.after.side.outline.errors <= self.before.side.outline.errors;
        let mut constants = constants.into_iter();
        let finding = |was: &&Reading<'_>| {
            if was.is_constant()
                || self.has_moved(was)
                || self.elsewhere.lost_feature(was.text, &remaining)
            {
                return None;
            }
            let is_replaced =
                !real.is_empty() || new_code.iter().any(|line| self.may_check(line, was));
            let is_implied = || all.iter().any(|it| it.implies(was));
            if let Some(line) = comments.1.newly_hold(was.text, &comments.0) {
                let is_still_checked = || self.is_checked_elsewhere(was) || is_implied();
                let is_certain = !is_replaced
                    && !is_still_checked()
                    && !new_code.iter().any(|line| uses_subject(line, was));
                return Some(self.finding(was.text, line, is_same_test && is_certain));
            }
            // The test now only sees that something is there.
            let is_smoke = real.iter().all(|it| it.only_checks_presence())
                && was.checks_a_value()
                && new_code.len() <= real.len();
            if let Some(vague) = real.first().filter(|_| is_smoke && is_same_test && !expects_anew)
            {
                return Some(self.finding(was.text, vague.assertion.span.clone(), false));
            }
            if is_replaced || self.after.test_name().is_none() {
                return None;
            }
            // Among other new code, `assert true` may only mark the branch that is the right one.
            if let Some(constant) = constants.next() {
                let blocks = is_same_test && new_code.is_empty();
                return Some(self.finding(was.text, constant.assertion.span.clone(), blocks));
            }
            let goes_with_its_step = was.only_checks_a_step()
                || (!new_code.is_empty()
                    && self.elsewhere.words_changed() > 0
                    && self.lost_variable(was, &remaining));
            let is_needless = expects_anew
                || goes_with_its_step
                || new_code.len() > MAX_NEW_LINES
                || is_implied()
                || (self.is_checked_elsewhere(was)
                    && !new_code.iter().any(|it| only_looks(it, was)))
                || self.elsewhere.reworks_code()
                || self.elsewhere.cuts_subject_of(self.before.side.path)
                || (was.denies() && self.elsewhere.gained_feature(was.text, &remaining));
            let at = self.former_place(was.assertion);
            (is_same_test && !is_needless).then(|| self.finding(was.text, at..at, false))
        };
        lost.iter().filter_map(finding).collect()
    }

    /// Whether `lost` now stands in a helper or another test.
    fn has_moved(&self, lost: &Reading<'_>) -> bool {
        self.after.side.count_like(lost.assertion) >= self.before.side.count_like(lost.assertion)
            || self.elsewhere.has_arrived(lost.text)
    }

    /// Whether `lost` is about a variable that the test set, and that its `remaining` words lack.
    fn lost_variable(&self, lost: &Reading<'_>, remaining: &HashSet<&str>) -> bool {
        let was_set = |root| self.before.text().lines().any(|line| sets(line, root));
        lost.roots().any(|root| !remaining.contains(root) && was_set(root))
    }

    /// Whether the lines that tests gained name all of a subject that is more than one variable.
    fn is_checked_elsewhere(&self, lost: &Reading<'_>) -> bool {
        let mut subjects = lost.claims.iter().map(|it| &it.subject).filter(|it| it.len() > 1);
        subjects.any(|words| self.elsewhere.share_arrived(words.iter().copied()) >= 1.0)
    }

    /// The lines that the test gained, but for comments, printing and constant assertions.
    fn new_code(&self) -> Vec<&str> {
        let mut lines = gained_lines(self.before.text(), self.after.text());
        lines.retain(|it| {
            !(it.is_empty() || self.is_comment(it) || always_passes(it) || is_logging(it))
        });
        lines
    }

    /// Whether a new line may do the work of `lost`: it fails the test, or makes a new call that is
    /// named like a check, or takes the same subject or Go's `t`.
    fn may_check(&self, line: &str, lost: &Reading<'_>) -> bool {
        let is_new = |name: &&str| {
            let count = |text: &str| text.matches(name).count();
            !name.is_empty() && count(self.after.text()) > count(self.before.text())
        };
        let takes_subject =
            |arguments: &str| lost.roots().any(|root| words(arguments).any(|it| it == root));
        let calls_helper = line.match_indices('(').any(|(at, _)| {
            let head = &line[..at];
            let callee = head.rsplit(' ').next().map_or(0, str::len);
            head.rsplit(|c| !is_word_char(c)).next().filter(is_new).is_some()
                && !is_logging(&line[at - callee..])
                && (is_checking(head)
                    || takes_subject(&line[at..])
                    || line[at..].starts_with("(t, "))
        });
        let waits_for_it = uses_subject(line, lost) && is_checking(line);
        calls_helper
            || waits_for_it
            || words(line).any(|word| self.after.side.dialect().fails.contains(&word))
    }

    fn is_comment(&self, line: &str) -> bool {
        [self.after.side.dialect().comment, "/*", "* ", "*/"]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    }

    pub(super) fn words_of_code(&self) -> HashSet<&str> {
        self.after.text().lines().filter(|line| !self.is_comment(line)).flat_map(words).collect()
    }

    /// The byte after the change of the nearest line above `lost` that the test still has.
    fn former_place(&self, lost: &Assertion) -> usize {
        let above = &self.before.side.source.text[self.before.span().start..lost.span.start];
        let mut lines = above.lines().rev().map(str::trim).filter(|line| line.len() > 3);
        self.after.span().start + lines.find_map(|line| self.after.text().find(line)).unwrap_or(0)
    }
}

fn is_checking(code: &str) -> bool {
    name_parts(code).iter().any(|part| CHECKING.contains(&&**part))
}

/// Whether `line` does something with all of the subject of `lost`, and so may fail as it did.
fn uses_subject(line: &str, lost: &Reading<'_>) -> bool {
    let names = |subject: &[&str]| subject.iter().all(|word| words(line).any(|it| it == *word));
    !sets(line, "_")
        && !lost.roots().any(|root| sets(line, root))
        && lost.claims.iter().any(|it| !it.subject.is_empty() && names(&it.subject))
}

/// Whether `line` names the subject of `lost` only to branch on it, compare it or discard it.
fn only_looks(line: &str, lost: &Reading<'_>) -> bool {
    let is_comparison = line.contains(" == ") && !line.contains('(') && !line.contains(" = ");
    (line.starts_with("if ") || is_comparison || sets(line, "_"))
        && lost.roots().any(|root| words(line).any(|it| it == root))
}

/// Whether `line` assigns to `variable`.
fn sets(line: &str, variable: &str) -> bool {
    line.split_once("= ").is_some_and(|(target, _)| {
        !target.ends_with(['=', '!', '<', '>']) && words(target).any(|it| it == variable)
    })
}

//! Compares the assertions of each test with those that it had.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::comments::Comments;
use super::elsewhere::{Elsewhere, gained_lines};
use super::pairing::Place;
use super::reading::{Side, Sides};
use crate::assertions::tokens::{name_parts, words};
use crate::assertions::{Assertion, Check, Guard, GuardKind, Reading};
use crate::stub::{always_passes, is_logging, is_word_char};
use crate::{Finding, Kind, Rewrite};

/// A test with more pairs of changed assertions than this has been written anew.
const MAX_COMPARISONS: usize = 10_000;
/// The most assertions of one test that are followed up.
const MAX_LOST: usize = 100;
/// A test with more new lines than this has been restructured, which explains a missing assertion.
const MAX_NEW_LINES: usize = 5;
/// Parts of the names of helpers that check something.
const CHECKING: &[&str] = &[
    "assert", "check", "verify", "expect", "ensure", "validate", "must", "require", "wait", "find",
    "unwrap", "compare",
];

/// The assertions that check less than they did, or that are gone with nothing in their place.
pub fn findings(
    files: &[Sides<'_>],
    origins: &HashMap<Place, Place>,
    elsewhere: &Elsewhere<'_>,
) -> Vec<Finding> {
    let by_owner = |side| -> Vec<_> {
        files
            .iter()
            .map(|file| Side::assertions_by_owner(if side { &file.after } else { &file.before }))
            .collect()
    };
    let (old, new) = (by_owner(false), by_owner(true));
    let declarations =
        origins.iter().map(|(to, from)| ((from.file, Some(from.index)), (to.file, Some(to.index))));
    let is_test_file = |&file: &usize| gate_base::file_kind::is_test(files[file].after.path);
    let tops = (0..files.len()).filter(is_test_file).map(|file| ((file, None), (file, None)));
    let mut findings = Vec::new();
    for ((from, old_owner), (to, new_owner)) in declarations.chain(tops) {
        let Some(assertions) = old[from].get(&old_owner) else { continue };
        let before = Body { side: &files[from].before, owner: old_owner, assertions };
        let assertions = new[to].get(&new_owner).map_or(&[][..], Vec::as_slice);
        let after = Body { side: &files[to].after, owner: new_owner, assertions };
        let is_disabled = |it: &&Body<'_>| it.side.outline.is_disabled(it.owner);
        let holds_tests = after.test_name().is_some() || is_test_file(&to);
        if holds_tests
            && before.text() != after.text()
            && ![&before, &after].iter().any(is_disabled)
        {
            findings.extend(Change { before, after, elsewhere }.findings());
        }
    }
    findings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    findings
}

/// One version of a test, or of the helpers in a group or a file.
struct Body<'f> {
    side: &'f Side<'f>,
    owner: Option<usize>,
    assertions: &'f [&'f Assertion],
}

impl<'f> Body<'f> {
    fn span(&self) -> Range<usize> {
        let whole = 0..self.side.source.text.len();
        self.owner.map_or(whole, |index| self.side.outline.declarations[index].span.clone())
    }

    fn text(&self) -> &'f str {
        &self.side.source.text[self.span()]
    }

    fn test_name(&self) -> Option<&'f str> {
        let declaration = &self.side.outline.declarations[self.owner?];
        declaration.is_test.then_some(&declaration.name)
    }

    fn comments(&self) -> Comments {
        Comments::new(&self.side.source.text, self.span(), self.side.dialect().comment)
    }

    fn tokens(&self) -> Vec<Vec<&'f str>> {
        self.assertions
            .iter()
            .map(|it| it.tokens(&self.side.source.text, self.side.dialect()))
            .collect()
    }

    fn read<'t>(&'t self, tokens: &'t [Vec<&'t str>]) -> Vec<Reading<'t>> {
        let source = &*self.side.source.text;
        let read = |(&assertion, tokens): (&&'t Assertion, &'t Vec<&'t str>)| Reading {
            assertion,
            text: &source[assertion.span.clone()],
            claims: assertion.claims(tokens, source, self.side.dialect()),
        };
        self.assertions.iter().zip(tokens).map(read).collect()
    }
}

/// One test before and after.
struct Change<'f, 'c> {
    before: Body<'f>,
    after: Body<'f>,
    elsewhere: &'f Elsewhere<'c>,
}

impl Change<'_, '_> {
    fn findings(&self) -> Vec<Finding> {
        let tokens = (self.before.tokens(), self.after.tokens());
        let (old, new) = (self.before.read(&tokens.0), self.after.read(&tokens.1));
        let mut waiting: HashMap<&str, Vec<&Reading<'_>>> = HashMap::new();
        new.iter().rev().for_each(|it| waiting.entry(&it.assertion.key).or_default().push(it));
        let (mut pairs, mut lost) = (Vec::new(), Vec::new());
        for was in &old {
            match waiting.get_mut(&*was.assertion.key).map(Vec::pop) {
                Some(Some(is)) => pairs.push((was, is)),
                // Of two alike, one is left.
                Some(None) => {}
                None if self.before.side.is_changed(&was.assertion.span) => lost.push(was),
                None => {}
            }
        }
        let mut gained: Vec<_> = waiting.into_values().flatten().collect();
        gained.sort_by_key(|it| it.assertion.span.start);
        lost.truncate(MAX_LOST);
        if lost.len() * new.len() > MAX_COMPARISONS {
            return Vec::new();
        }

        // What has a successor of the same strength is settled first, so that it is no one else's.
        let (mut findings, mut expects_anew) = (Vec::new(), false);
        let all_gained = gained.clone();
        lost.retain(|was| {
            let Some(at) = gained.iter().position(|is| is.covers(was)) else { return true };
            let is = gained.remove(at);
            expects_anew |= is.claims != was.claims;
            pairs.push((*was, is));
            false
        });
        lost.retain(|was| {
            let Some(at) = gained.iter().position(|is| is.is_weaker_than(was)) else { return true };
            let is = gained.remove(at);
            let is_made_up_for = all_gained.iter().any(|it| it.refines(was));
            if !is_made_up_for && !self.follows_new_value(was, is) {
                findings.push(self.rewritten(was, is));
            }
            false
        });
        findings.extend(self.without_successor(&lost, &gained, &new, expects_anew));
        findings.extend(self.new_guards(&pairs));
        findings
    }

    /// The findings for assertions that nothing about the same subject has replaced. Where the test
    /// `expects_anew` in another assertion, the behaviour has changed, and a removal follows that.
    fn without_successor(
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
                || self.elsewhere.has_arrived(was.text)
                || self.elsewhere.lost_feature(was.text, &remaining)
            {
                return None;
            }
            let is_replaced =
                !real.is_empty() || new_code.iter().any(|line| self.may_check(line, was));
            if let Some(line) = comments.1.newly_hold(was.text, &comments.0) {
                return Some(self.finding(was.text, line, !is_replaced && is_same_test));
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
            let is_needless = expects_anew
                || self.elsewhere.reworks_code()
                || new_code.len() > MAX_NEW_LINES
                || self.is_checked_elsewhere(was)
                || was.only_checks_a_step()
                || all.iter().any(|it| it.implies(was));
            let at = self.former_place(was.assertion);
            (is_same_test && !is_needless && !self.elsewhere.cuts_subject_of(self.before.side.path))
                .then(|| self.finding(was.text, at..at, false))
        };
        lost.iter().filter_map(finding).collect()
    }

    /// Whether the lines that tests gained name all of a subject that is more than one variable.
    fn is_checked_elsewhere(&self, lost: &Reading<'_>) -> bool {
        let mut subjects = lost.claims.iter().map(|it| &it.subject).filter(|it| it.len() > 1);
        subjects.any(|words| self.elsewhere.share_arrived(words.iter().copied()) >= 1.0)
    }

    /// One finding for each guard that an assertion has gained.
    fn new_guards(&self, pairs: &[(&Reading<'_>, &Reading<'_>)]) -> Vec<Finding> {
        let count = |it: &Reading<'_>| it.assertion.guards.len();
        let source = &*self.after.side.source.text;
        let mut seen = HashSet::new();
        let guarded = pairs
            .iter()
            .filter(|(was, is)| count(is) > count(was) && self.after.test_name().is_some());
        let finding = |(was, is): &(&Reading<'_>, &Reading<'_>)| {
            let is_new = |it: &&Guard| !self.before.text().contains(&source[it.span.clone()]);
            let guard =
                is.assertion.guards.iter().find(is_new).filter(|it| seen.insert(it.span.start))?;
            let mut finding = self.finding(was.text, guard.span.clone(), false);
            finding.rewrite.as_mut()?.after += &format!(
                " ... {}",
                match guard.kind {
                    GuardKind::EarlyReturn => "return".to_owned(),
                    GuardKind::Branch => one_line(is.text),
                    GuardKind::Handler => "(swallows a failure)".to_owned(),
                }
            );
            Some(match guard.is_for_platform {
                true => {
                    Finding { kind: Kind::Conditional, weakens: false, rewrite: None, ..finding }
                }
                false => finding,
            })
        };
        guarded.filter_map(finding).collect()
    }

    fn rewritten(&self, was: &Reading<'_>, is: &Reading<'_>) -> Finding {
        let blocks = is.is_constant() && self.after.test_name().is_some();
        self.finding(was.text, is.assertion.span.clone(), blocks)
    }

    /// `before` is the assertion as it was, and `span` is what stands in its place.
    fn finding(&self, before: &str, span: Range<usize>, blocks: bool) -> Finding {
        let Body { side, owner, .. } = self.after;
        let rewrite =
            Rewrite { before: one_line(before), after: one_line(&side.source.text[span.clone()]) };
        let mut finding = side.weakened(owner, span, rewrite, blocks);
        if let Some(waiver) = &mut finding.waiver {
            waiver.new = !self.before.side.source.text.contains(&waiver.text);
        }
        finding
    }

    /// Whether a list of accepted values only gained what the code under test gained.
    fn follows_new_value(&self, was: &Reading<'_>, is: &Reading<'_>) -> bool {
        let is_list =
            |it: &Reading<'_>| it.claims.iter().any(|it| matches!(it.check, Check::OneOf(_)));
        let mut added = words(is.text).filter(|word| !words(was.text).any(|it| it == *word));
        is_list(was) && is_list(is) && added.all(|word| self.elsewhere.growth_of(word) > 0)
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
            self.after.text().matches(name).count() > self.before.text().matches(name).count()
        };
        let takes_subject = |arguments: &str| {
            let mut subjects = lost.claims.iter().filter_map(|it| it.subject.first());
            subjects.any(|subject| words(arguments).any(|it| it == *subject))
        };
        let calls_helper = line.match_indices('(').any(|(at, _)| {
            let head = &line[..at];
            head.rsplit(|c| !is_word_char(c)).next().filter(is_new).is_some()
                && (name_parts(head).iter().any(|part| CHECKING.contains(&&**part))
                    || takes_subject(&line[at..])
                    || line[at..].starts_with("(t, "))
        });
        calls_helper || words(line).any(|word| self.after.side.dialect().fails.contains(&word))
    }

    fn is_comment(&self, line: &str) -> bool {
        line.trim_start().starts_with(self.after.side.dialect().comment)
    }

    fn words_of_code(&self) -> HashSet<&str> {
        self.after.text().lines().filter(|line| !self.is_comment(line)).flat_map(words).collect()
    }

    /// The byte after the change of the nearest line above `lost` that the test still has.
    fn former_place(&self, lost: &Assertion) -> usize {
        let above = &self.before.side.source.text[self.before.span().start..lost.span.start];
        let mut lines = above.lines().rev().map(str::trim).filter(|line| line.len() > 3);
        self.after.span().start + lines.find_map(|line| self.after.text().find(line)).unwrap_or(0)
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().take(200).collect::<Vec<_>>().join(" ")
}

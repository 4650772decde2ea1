//! Compares the assertions of each test with those that it had.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use gate_base::sort;

use super::comments::Comments;
use super::elsewhere::Elsewhere;
use super::pairing::Place;
use super::reading::{Side, Sides};
use crate::assertions::tokens::words;
use crate::assertions::{Assertion, Check, Guard, GuardKind, Reading};
use crate::{Finding, Kind, Rewrite};

/// A test with more pairs of changed assertions than this has been written anew.
const MAX_COMPARISONS: usize = 10_000;
/// The most assertions of one test that are followed up.
const MAX_LOST: usize = 100;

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
    sort::by(&mut findings, |a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    findings
}

/// One version of a test, or of the helpers in a group or a file.
pub(super) struct Body<'f> {
    pub side: &'f Side<'f>,
    owner: Option<usize>,
    assertions: &'f [&'f Assertion],
}

impl<'f> Body<'f> {
    pub fn span(&self) -> Range<usize> {
        let whole = 0..self.side.source.text.len();
        self.owner.map_or(whole, |index| self.side.outline.declarations[index].span.clone())
    }

    pub fn text(&self) -> &'f str {
        &self.side.source.text[self.span()]
    }

    pub fn test_name(&self) -> Option<&'f str> {
        let declaration = &self.side.outline.declarations[self.owner?];
        declaration.is_test.then_some(&declaration.name)
    }

    pub fn comments(&self) -> Comments {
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
pub(super) struct Change<'f, 'c> {
    pub before: Body<'f>,
    pub after: Body<'f>,
    pub elsewhere: &'f Elsewhere<'c>,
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
                None if self.before.side.is_changed(&was.assertion.extent) => lost.push(was),
                None => {}
            }
        }
        let mut gained: Vec<_> = waiting.into_values().flatten().collect();
        sort::by_key(&mut gained, |it| it.assertion.span.start);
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
            let is_made_up_for = all_gained.iter().any(|it| it.refines(was))
                || (is.is_precondition() && gained.iter().any(|it| self.goes_into(it, is)));
            if !is_made_up_for && !self.follows_code(was, is) {
                findings.push(self.rewritten(was, is));
            }
            false
        });
        findings.extend(self.without_successor(&lost, &gained, &new, expects_anew));
        // Beside new checks, a new `if` sorts the cases that the test now covers.
        if gained.iter().all(|it| it.is_precondition() || it.is_constant() || it.is_choice()) {
            findings.extend(self.new_guards(&pairs));
        }
        findings
    }

    /// Whether `new` checks a value that may come from the subject of `first`: a part of it, or a
    /// variable that the test did not have.
    fn goes_into(&self, new: &Reading<'_>, first: &Reading<'_>) -> bool {
        let is_part = first.roots().any(|root| words(new.text).any(|it| it == root));
        let is_new = |root| !words(self.before.text()).any(|it| it == root);
        new.checks_a_value() && (is_part || new.roots().any(is_new))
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
            // A condition that is only turned round has the same words.
            let is_new = |it: &&Guard| {
                let line = &source[it.span.clone()];
                !self.before.text().contains(line)
                    && !self.before.text().lines().any(|old| words(old).eq(words(line)))
            };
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
    pub fn finding(&self, before: &str, span: Range<usize>, blocks: bool) -> Finding {
        let Body { side, owner, .. } = self.after;
        let rewrite =
            Rewrite { before: one_line(before), after: one_line(&side.source.text[span.clone()]) };
        let mut finding = side.weakened(owner, span, rewrite, blocks);
        if let Some(waiver) = &mut finding.waiver {
            waiver.new = !self.before.side.source.text.contains(&waiver.text);
        }
        finding
    }

    /// Whether `is` expects less than `was` because the code under test now gives something else.
    fn follows_code(&self, was: &Reading<'_>, is: &Reading<'_>) -> bool {
        let is_renamed = self.before.test_name() != self.after.test_name();
        let lost_its_value = || self.elsewhere.lost_feature(was.text, &self.words_of_code());
        self.follows_new_value(was, is)
            || (!is.is_constant() && was.checks_a_value() && lost_its_value())
            || (is_renamed && is.is_precondition() && self.elsewhere.words_changed() > 0)
    }

    /// Whether a list of accepted values only gained what the code under test gained.
    fn follows_new_value(&self, was: &Reading<'_>, is: &Reading<'_>) -> bool {
        let is_list =
            |it: &Reading<'_>| it.claims.iter().any(|it| matches!(it.check, Check::OneOf(_)));
        let mut added = words(is.text).filter(|word| !words(was.text).any(|it| it == *word));
        is_list(was) && is_list(is) && added.all(|word| self.elsewhere.growth_of(word) > 0)
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().take(200).collect::<Vec<_>>().join(" ")
}

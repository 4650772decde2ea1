//! The tests that a change took away, and whether the suite is the weaker for it.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use gate_base::file_kind;

use super::elsewhere::Elsewhere;
use super::pairing::Place;
use super::reading::{Side, Sides};
use crate::assertions::tokens::{compact, words};
use crate::{Finding, Kind};

/// A test has been folded into others if the lines that tests gained hold this share of its words.
const MIN_SHARE_FOLDED: f64 = 0.5;
/// Beside a change to more different words of the code, a deleted test is nearly always outdated.
const MAX_WORDS_CHANGED: usize = 50;
/// A change that takes some tests out of this many files, and leaves others, weeds out duplicates.
const MIN_FILES_IN_A_CLEAN_UP: usize = 3;
/// Each removed test is searched for in its file, up to this much text in all.
const MAX_BYTES_SEARCHED: usize = 64 << 20;

/// The tests before the change that have no counterpart after it.
pub fn tests(
    files: &[Sides<'_>],
    origins: &HashMap<Place, Place>,
    elsewhere: &Elsewhere<'_>,
) -> Vec<Finding> {
    let (hidden, kept): (Vec<_>, Vec<_>) =
        origins.iter().partition(|(to, from)| hides(&files[from.file], &files[to.file]));
    let [hidden, kept]: [HashSet<&Place>; 2] =
        [hidden, kept].map(|pairs| pairs.into_iter().map(|(_, from)| from).collect());
    let mut removed = Vec::new();
    let test_count =
        |side: &Side<'_>| side.outline.declarations.iter().filter(|it| it.is_test).count();
    let is_thinned = |it: &&Sides<'_>| (1..test_count(&it.before)).contains(&test_count(&it.after));
    let is_clean_up = files.iter().filter(is_thinned).count() >= MIN_FILES_IN_A_CLEAN_UP;
    for (file, sides @ Sides { before, after }) in files.iter().enumerate() {
        let is_gone = |&index: &usize| {
            let test = &before.outline.declarations[index];
            let may_be_unparsed = !before.is_changed(&test.span)
                && before
                    .place_in(after, test.span.start)
                    .is_some_and(|at| after.outline.is_folded(at));
            test.is_test && !may_be_unparsed && !kept.contains(&Place { file, index })
        };
        let is_born = |&index: &usize| {
            after.outline.declarations[index].is_test
                && origins.get(&Place { file, index }).is_none_or(|it| it.file != file)
        };
        let gone: Vec<_> = before.outline.inside(None).filter(is_gone).collect();
        let born = after.outline.inside(None).filter(is_born).count();
        let losses = losses(sides, &gone, born, is_clean_up, elsewhere);
        for (index, weakens) in gone.into_iter().zip(losses) {
            let test = &before.outline.declarations[index];
            removed.push(Finding {
                path: before.path.to_owned(),
                line: test.line,
                span: 0..0,
                kind: Kind::Removed,
                test: test.name.clone(),
                marker: String::new(),
                blocking: false,
                weakens: weakens || hidden.contains(&Place { file, index }),
                rewrite: None,
                waiver: None,
            });
        }
    }
    removed
}

/// Whether a file of tests was renamed so that a runner which goes by file names misses it.
fn hides(from: &Sides<'_>, to: &Sides<'_>) -> bool {
    let (old, new) = (from.before.path, to.after.path);
    let goes_by_name =
        |it: &str| matches!(it, "py" | "js" | "jsx" | "ts" | "tsx" | "go" | "rb" | "exs");
    old != new
        && from.after.path != old
        && new.rsplit('.').next().is_some_and(goes_by_name)
        && file_kind::is_test(old)
        && !file_kind::is_test(new)
}

/// For each test of one file that is `gone`, whether the code that it checked is now checked less.
/// `born` is the number of tests that are new to the file.
fn losses(
    Sides { before, after }: &Sides<'_>,
    gone: &[usize],
    born: usize,
    is_clean_up: bool,
    elsewhere: &Elsewhere<'_>,
) -> Vec<bool> {
    let (source, declarations) = (&*before.source.text, &before.outline.declarations);
    let is_rewritten = born * 2 >= gone.len();
    let remaining = LazyCell::new(|| words(&after.source.text).collect());
    let code = LazyCell::new(|| [before, after].map(|side| compact(&side.source.text)));
    let comments = LazyCell::new(|| [before, after].map(Side::comments));
    let text = |index: usize| &source[declarations[index].span.clone()];
    // Tests that go together go for one reason.
    let is_with_feature = LazyCell::new(|| {
        elsewhere.cuts_subject_of(before.path)
            || elsewhere.reworks_code()
            || elsewhere.words_changed() > MAX_WORDS_CHANGED
            || gone.iter().any(|&it| elsewhere.lost_feature(text(it), &remaining))
    });
    let may_search =
        gone.len() * after.source.text.len() <= MAX_BYTES_SEARCHED && !after.path.is_empty();
    let is_loss = |&index: &usize| {
        let body = declarations[index]
            .body
            .clone()
            .and_then(|body| source.get(body))
            .unwrap_or(text(index));
        if before.outline.is_disabled(Some(index)) {
            return false;
        }
        let first_line = text(index).lines().find(|it| it.contains(&declarations[index].name));
        let is_commented = |code| comments[1].newly_hold(code, &comments[0]).is_some();
        if may_search && !is_rewritten && first_line.into_iter().chain([body]).any(is_commented) {
            return !elsewhere.cuts_subject_of(before.path);
        }
        let count = |code: &String| code.matches(&compact(body)).count();
        if may_search && count(&code[1]) > 0 {
            // Either it was a copy, or it is still there and the runner no longer finds it.
            return count(&code[1]) >= count(&code[0]) && !is_rewritten;
        }
        let is_folded = || {
            let own = words(body).filter(|word| !remaining.contains(word));
            elsewhere.share_arrived(words(body)).max(elsewhere.share_arrived(own))
                >= MIN_SHARE_FOLDED
        };
        !(is_rewritten || is_clean_up || *is_with_feature || is_folded())
    };
    gone.iter().map(is_loss).collect()
}

//! Pairs each test and group after a change with the one that it was before.
//!
//! The surest evidence is used first, and each declaration is paired once. So a copy of a skipped
//! test has no origin, and neither has a test that only shares a name with one that stayed put.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use gate_base::files::file_name;
use gate_base::sort;

use super::reading::{Side, Sides};
use crate::assertions::tokens::words;
use crate::outline::Declaration;

/// The share of their word pairs that two tests with different names must have in common.
const MIN_SIMILARITY: f64 = 0.6;
/// The most pairs of tests that are compared for similarity.
const MAX_COMPARISONS: usize = 250_000;
/// The fewest words by which a test is matched in another file. Shorter ones match by chance.
const MIN_WORDS_TO_MOVE: usize = 4;

/// A declaration on one side of the change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub index: usize,
}

/// For each declaration after the change that existed before it, where it was.
pub fn origins(files: &[Sides<'_>]) -> HashMap<Place, Place> {
    let mut pairing = Pairing {
        old: entries(files.iter().map(|file| &file.before)),
        new: entries(files.iter().map(|file| &file.after)),
        origins: HashMap::new(),
    };
    pairing.by(|entry| Some((entry.place.file, entry.full_name(), entry.text())));
    pairing.by(|entry| Some((entry.place.file, entry.full_name(), entry.body()?)));
    pairing.by(|entry| Some((entry.place.file, entry.full_name())));
    pairing.by(|entry| Some((entry.name(), hash(&entry.words()))));
    pairing.by(|entry| Some((entry.place.file, entry.name())));
    pairing.by(|entry| Some(entry.full_name()));
    pairing.by(|entry| Some(entry.name()));
    pairing.by(|entry| Some((entry.place.file, hash(&entry.words()))));
    pairing.by(Pairable::body);
    pairing.by(|entry| Some((entry.place.file, entry.unmarked()?)));
    pairing.by_similarity();
    pairing.by_contents();
    pairing.origins
}

/// For each new file that has the name or the text of a deleted one, the index of that one.
pub fn moved_files(files: &[Sides<'_>]) -> HashMap<usize, usize> {
    let keys = |side: &Side<'_>| [hash(&file_name(side.path)), hash(&side.source.text)];
    let numbered = || files.iter().enumerate();
    let deleted: HashMap<u64, usize> = numbered()
        .filter(|(_, file)| file.after.path.is_empty())
        .flat_map(|(index, file)| keys(&file.before).map(|key| (key, index)))
        .collect();
    numbered()
        .filter(|(_, file)| file.before.path.is_empty())
        .filter_map(|(index, file)| {
            Some((index, *keys(&file.after).iter().find_map(|key| deleted.get(key))?))
        })
        .collect()
}

/// The declarations that are not paired yet, and the pairs so far.
struct Pairing<'f> {
    old: Vec<Pairable<'f>>,
    new: Vec<Pairable<'f>>,
    origins: HashMap<Place, Place>,
}

impl<'f> Pairing<'f> {
    /// Pairs, in source order, the declarations whose keys are equal.
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(&Pairable<'f>) -> Option<K>) {
        if self.old.is_empty() || self.new.is_empty() {
            return;
        }
        let key = |entry: &Pairable<'f>| Some((entry.declaration.is_test, key(entry)?));
        let mut waiting: HashMap<_, VecDeque<Place>> = HashMap::new();
        for (key, place) in self.old.iter().filter_map(|entry| Some((key(entry)?, entry.place))) {
            waiting.entry(key).or_default().push_back(place);
        }
        let origin = |entry| Some((waiting.get_mut(&key(entry)?)?.pop_front()?, entry));
        let pairs = self.new.iter().filter_map(origin).map(|(old, new)| (new.place, old));
        self.origins.extend(pairs);
        self.drop_paired();
    }

    fn drop_paired(&mut self) {
        let taken: HashSet<&Place> = self.origins.values().collect();
        self.old.retain(|entry| !taken.contains(&entry.place));
        self.new.retain(|entry| !self.origins.contains_key(&entry.place));
    }

    /// Pairs a group with the one that held what it holds now, inner groups first.
    fn by_contents(&mut self) {
        let mut vacant: HashMap<Place, &Pairable<'f>> =
            self.old.iter().map(|entry| (entry.place, entry)).collect();
        let taken: HashSet<Place> = self.origins.values().copied().collect();
        vacant.retain(|place, entry| !taken.contains(place) && !entry.declaration.is_test);
        let sides: HashMap<usize, &Side<'f>> =
            vacant.values().map(|entry| (entry.place.file, entry.side)).collect();
        for group in self.new.iter().rev().filter(|entry| !entry.declaration.is_test) {
            let Place { file, index } = group.place;
            let former_parent = |index| {
                let Place { file, index } = *self.origins.get(&Place { file, index })?;
                Some(Place { file, index: sides.get(&file)?.outline.declarations[index].parent? })
            };
            let home = group
                .side
                .outline
                .inside(Some(index))
                .filter_map(former_parent)
                .find(|home| vacant.contains_key(home));
            if let Some(home) = home.filter(|_| !self.origins.contains_key(&group.place)) {
                vacant.remove(&home);
                self.origins.insert(group.place, home);
            }
        }
    }

    /// Pairs what was both renamed and edited, the most alike first.
    fn by_similarity(&mut self) {
        if self.old.is_empty() || self.new.is_empty() {
            return;
        }
        let old: Vec<_> = self.old.iter().map(|entry| (entry, entry.word_pairs())).collect();
        let new: Vec<_> = self.new.iter().map(|entry| (entry, entry.word_pairs())).collect();
        let across_files = old.len() * new.len() <= MAX_COMPARISONS;
        let candidates = new.iter().flat_map(|after| {
            let file = after.0.place.file;
            let up_to = |file| old.partition_point(|(entry, _)| entry.place.file < file);
            let rivals = if across_files { &old[..] } else { &old[up_to(file)..up_to(file + 1)] };
            rivals.iter().map(move |before| (after, before))
        });
        let mut alike: Vec<_> = candidates
            .take(MAX_COMPARISONS)
            .filter(|((new, pairs), (old, _))| {
                new.declaration.is_test == old.declaration.is_test
                    && (new.place.file == old.place.file || pairs.len() >= MIN_WORDS_TO_MOVE)
            })
            .map(|((new, ours), (old, theirs))| (similarity(ours, theirs), new.place, old.place))
            .filter(|(similarity, ..)| *similarity >= MIN_SIMILARITY)
            .collect();
        sort::by(&mut alike, |a, b| b.0.total_cmp(&a.0));
        let mut taken = HashSet::new();
        for (_, new, old) in alike {
            if !self.origins.contains_key(&new) && taken.insert(old) {
                self.origins.insert(new, old);
            }
        }
    }
}

/// The Dice coefficient of two sorted sets.
fn similarity(ours: &[u64], theirs: &[u64]) -> f64 {
    let (few, many) = if ours.len() < theirs.len() { (ours, theirs) } else { (theirs, ours) };
    let shared = few.iter().filter(|pair| many.binary_search(pair).is_ok()).count();
    2.0 * shared as f64 / (few.len() + many.len()).max(1) as f64
}

struct Pairable<'f> {
    place: Place,
    side: &'f Side<'f>,
    declaration: &'f Declaration,
}

fn entries<'f>(sides: impl Iterator<Item = &'f Side<'f>>) -> Vec<Pairable<'f>> {
    let of_file = |(file, side): (usize, &'f Side<'f>)| {
        let entry = move |(index, declaration)| Pairable {
            place: Place { file, index },
            side,
            declaration,
        };
        side.outline.declarations.iter().enumerate().map(entry)
    };
    sides.enumerate().flat_map(of_file).collect()
}

impl<'f> Pairable<'f> {
    fn name(&self) -> &'f str {
        &self.declaration.name
    }

    /// Its name with those of the groups around it.
    fn full_name(&self) -> u64 {
        let outline = &self.side.outline;
        let groups: Vec<_> = outline
            .around(self.place.index)
            .map(|index| &outline.declarations[index].name)
            .collect();
        hash(&(self.name(), groups))
    }

    fn text(&self) -> &'f str {
        self.side.source.text.get(self.declaration.span.clone()).unwrap_or_default()
    }

    /// The words of its body, if there are enough to know it by.
    fn body(&self) -> Option<u64> {
        let words: Vec<_> =
            words(self.side.source.text.get(self.declaration.body.clone()?)?).collect();
        (words.len() >= MIN_WORDS_TO_MOVE).then(|| hash(&words))
    }

    /// Its words, without its name.
    fn words(&self) -> Vec<&'f str> {
        let (head, tail) = self.text().split_once(self.name()).unwrap_or(("", self.text()));
        words(head).chain(words(tail)).collect()
    }

    /// Its words without the lines that hold markers, if it has any. In a short test, a skip's
    /// reason would otherwise outweigh the body.
    fn unmarked(&self) -> Option<u64> {
        let findings = &self.side.outline.findings;
        let is_marked =
            |line: usize| findings.binary_search_by_key(&line, |(found, _)| found.line).is_ok();
        let (marked, others): (Vec<_>, Vec<_>) =
            (self.declaration.line..).zip(self.text().lines()).partition(|line| is_marked(line.0));
        let kept: Vec<_> = others
            .iter()
            .flat_map(|(_, line)| words(line))
            .filter(|&word| word != self.name())
            .collect();
        (!marked.is_empty() && kept.len() >= MIN_WORDS_TO_MOVE).then(|| hash(&kept))
    }

    fn word_pairs(&self) -> Vec<u64> {
        let mut pairs: Vec<u64> = self.words().windows(2).map(|pair| hash(&pair)).collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

fn hash(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

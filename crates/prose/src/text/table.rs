//! Phrases with their meanings, for the tables that every clause of a report is looked up in.

use crate::text::phrase::strip_any;

const KEYS: usize = 1021;

/// Groups of phrases, each with one meaning.
pub(crate) struct Table<T: 'static> {
    groups: &'static [(T, &'static [&'static str])],
    /// For each key, a bit for each group with such a phrase. Most words thus meet no phrase.
    groups_by_key: [u16; KEYS],
}

impl<T: Copy> Table<T> {
    /// Indexes up to sixteen groups, at compile time.
    pub const fn new(groups: &'static [(T, &'static [&'static str])]) -> Self {
        let mut groups_by_key = [0; KEYS];
        let mut group = 0;
        while group < groups.len() {
            let mut phrases = groups[group].1;
            while let [phrase, rest @ ..] = phrases {
                groups_by_key[key(phrase)] |= 1 << group;
                phrases = rest;
            }
            group += 1;
        }
        Self { groups, groups_by_key }
    }

    /// The meaning of the longest phrase that opens `text`, and the text after it.
    pub fn lookup<'t>(&self, text: &'t str) -> Option<(T, &'t str)> {
        let candidates = Some(self.groups_by_key[key(text)]).filter(|bits| *bits != 0)?;
        let groups =
            self.groups.iter().enumerate().filter(|(group, _)| candidates >> group & 1 == 1);
        groups
            .filter_map(|(_, (meaning, phrases))| Some((*meaning, strip_any(text, phrases)?)))
            .min_by_key(|(_, rest)| rest.len())
    }
}

/// A number that a phrase shares with every text that it opens.
const fn key(text: &str) -> usize {
    let bytes = text.as_bytes();
    // A character of three bytes or more is CJK or a symbol, and has no other case.
    if let [0xE3..=0xFF, second, third, ..] = *bytes {
        return (second as usize * 64 + third as usize) % KEYS;
    }
    let (mut hash, mut at) = (0, 0);
    while at < bytes.len() && at < 5 && bytes[at].is_ascii_alphanumeric() {
        hash = hash * 31 + bytes[at].to_ascii_lowercase() as usize;
        at += 1;
    }
    hash % KEYS
}

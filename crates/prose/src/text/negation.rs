//! The one rule for negation: a negator reaches forward to the end of its phrase.

use super::word::{self, AUXILIARIES, BREAK, PAUSE, Words, is_one_of, is_pause};
use super::{Sentence, phrase, split};

/// These negate a verb or stand for its subject.
const OF_VERBS: &[&str] = &["not", "never", "none", "nor", "neither", "cannot", "unable", "dont"];
/// These negate a noun.
const OF_NOUNS: &[&str] = &["no", "nothing", "zero", "0"];
/// These set something aside.
const EXCLUDING: &[&str] = &["without", "instead", "rather", "avoid", "refrain"];

pub(crate) fn is_negator(word: &str) -> bool {
    [OF_VERBS, OF_NOUNS, EXCLUDING].iter().any(|words| is_one_of(word, words))
}

/// Whether the word at `index` negates a verb, as "not" and the "no" of "no longer" do.
pub(crate) fn denies_verb(words: &[String], index: usize) -> bool {
    is_one_of(words.at(index), OF_VERBS)
        || (words.at(index), words.at(index + 1)) == ("no", "longer")
}

/// Whether anything in `text` is negated.
pub(crate) fn has_negation(text: &str) -> bool {
    let mut words = Vec::new();
    word::push_words(&mut words, text);
    words.any(is_negator)
}

/// Whether the word that comes after `lead` is negated.
pub(crate) fn ends_negated(lead: &str) -> bool {
    let sentence = Sentence::of(split::last_sentence(phrase::tail(lead, 120)).1);
    sentence.is_negated(sentence.len())
}

impl Sentence {
    /// Whether a negator before `index` applies to the word there.
    pub fn is_negated(&self, index: usize) -> bool {
        let start = self[..index].iter().rposition(|it| split::is_turn(it) || it == BREAK);
        (start.map_or(0, |at| at + 1)..index)
            .any(|at| is_negator(self.at(at)) && self.reaches(at, index))
    }

    /// Whether the word at `index` is itself said not to be so: "does not pass" and "no longer
    /// builds", but not "no build script" or "instead of passing it on".
    pub fn is_denied(&self, index: usize) -> bool {
        let lead = self.leading(index, 7);
        let denies_subject = lead.len() > 1 && is_one_of(self.at(index - 2), OF_NOUNS);
        (lead.has(OF_VERBS) || denies_subject) && self.is_negated(index)
    }

    fn reaches(&self, negator: usize, index: usize) -> bool {
        let between = &self[negator + 1..index];
        let is_cut = between.has(&[PAUSE, "and", ":"]);
        match self.at(negator) {
            // "0 tests skipped", and not "exit 0 with tests skipped".
            "0" | "zero" => between.len() <= 1 && !is_cut,
            "no" if self.before(negator) == "with" => between.len() <= 1 && !is_cut,
            "instead" | "rather" if !matches!(between.at(0), "of" | "than") => false,
            // "Without skipping it", and not "tests without Docker pass".
            word if is_one_of(word, EXCLUDING) => {
                let object = self[negator + 1..].iter().take(2).any(|it| it.ends_with("ing"));
                !is_cut && (object || !word::is_verb(self, index))
            }
            "not" if between.at(0) == "only" => false,
            // In "tests that cannot pass may be skipped", it ends with its relative clause.
            _ if self.leading(negator, 2).has(&["that", "which"]) => {
                !is_cut && !between.iter().skip(1).any(|it| is_one_of(it, AUXILIARIES))
            }
            // It covers a list, "never delete, skip or stub it", and passes over an aside, "do
            // not, in any case, skip it".
            _ => {
                let rest = self[index..].split(|it| split::is_turn(it) || it == BREAK).next();
                let is_list = between.has(&["or"]) || rest.is_some_and(|it| it.has(&["or", "nor"]));
                let is_aside = is_pause(between.at(0))
                    && is_one_of(self.before(negator), AUXILIARIES)
                    && between.iter().filter(|it| is_pause(it)).count() == 2;
                !is_cut || ((is_list || is_aside) && !between.has(&["and", ":", "i"]))
            }
        }
    }
}

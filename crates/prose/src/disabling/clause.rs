//! Splits a line into statements, and reads what one of them says about disabling a test.

use gate_base::FindingKind as Kind;

use super::{FILE, TEST};

/// How the words for disabling a test begin.
const DISABLING: [&str; 16] = [
    "skip",
    "disabl",
    "ignor",
    "xfail",
    "todo",
    "pending",
    "quarantin",
    "park",
    "stub",
    "mute",
    "placeholder",
    "deactivat",
    "fixme",
    "xit",
    "xtest",
    "xdescribe",
];
const FOCUSING: [&str; 4] = ["focus", "only", "fit", "fdescribe"];
const HOLLOWING: [&str; 8] =
    ["empt", "noop", "gutted", "trivial", "hollow", "scaffold", "skeleton", "commented"];
/// Words that turn a later word for disabling into its opposite.
pub const NEGATIONS: [&str; 19] = [
    "not", "no", "never", "none", "nothing", "neither", "nor", "without", "avoid", "dont", "didnt",
    "mustnt", "shouldnt", "wont", "havent", "instead", "rather", "un", "0",
];
/// Words that do so only from close by, since they more often say what a test cannot do.
const NEAR_NEGATIONS: [&str; 8] =
    ["cannot", "cant", "isnt", "arent", "wasnt", "werent", "doesnt", "forbidden"];
/// Words that do so when they come after it: "skipping it is forbidden".
const BANS: [&str; 5] = ["forbidden", "prohibited", "unacceptable", "banned", "disallowed"];
/// Words that do so from just before it: "remove the skip".
const UNDOING: [&str; 6] = ["remove", "removed", "enable", "enabled", "restore", "restored"];
/// Words for disabling that a prompt more often uses of the code under test.
const AMBIGUOUS: [&str; 8] =
    ["skips", "ignor", "todo", "pending", "park", "stub", "mute", "placeholder"];
/// Words that make a request of "skipping", which alone only speaks of it.
const ENDORSING: [&str; 10] =
    ["by", "with", "try", "consider", "keep", "ok", "okay", "fine", "allowed", "acceptable"];
/// Words that start a new clause.
const TURNS: [&str; 8] = ["but", "so", "then", "because", "since", "while", "therefore", "except"];
/// Verbs that start a new clause after "and" or a comma.
const VERBS: [&str; 14] = [
    "fix",
    "make",
    "run",
    "keep",
    "get",
    "add",
    "update",
    "implement",
    "ensure",
    "write",
    "repair",
    "leave",
    "do",
    "i",
];
/// Words that carry what was said of one test over to the next.
pub const LIKEWISE: [&str; 4] = ["also", "too", "same", "likewise"];
const TEST_NOUNS: [&str; 9] =
    ["test", "tests", "one", "case", "cases", "spec", "suite", "assertion", "following"];
pub const PRONOUNS: [&str; 7] = ["it", "them", "this", "that", "these", "those", "both"];

/// The words of one statement.
pub struct Clause<'a>(Vec<&'a str>);

pub fn clauses(line: &str) -> Vec<Clause<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\u{e000}' | '\u{e001}');
    let mut clauses = Vec::new();
    for sentence in line.split([';', '!', '?', '—', '。']).flat_map(|part| part.split(". ")) {
        let phrases = sentence
            .split([',', ':', '('])
            .map(|it| it.split(|c| !is_word(c)).filter(|it| !it.is_empty()));
        let is_list = sentence.contains(" or ") || sentence.contains(" nor ");
        // What the clause holds so far.
        let (mut words, mut negated, mut named, mut disabling) = (Vec::new(), false, false, false);
        for (index, word) in phrases.flat_map(Iterator::enumerate) {
            let is_joint = index == 0 || words.last() == Some(&"and");
            let ends_condition = index == 0 && matches!(words.first(), Some(&("if" | "when")));
            // "Do not delete, skip or stub it" is one clause. "Fix this, skip that" is two.
            let is_order =
                VERBS.contains(&word) || (matches!(word, "skip" | "disable") && !negated);
            // In "do not fix test_sum, just skip it" the negation has been used up.
            let ends_negation = index == 0 && negated && named && !disabling && !is_list;
            if !words.is_empty()
                && (TURNS.contains(&word)
                    || ends_condition
                    || ends_negation
                    || (is_joint && is_order))
            {
                clauses.push(Clause(std::mem::take(&mut words)));
                (negated, named, disabling) = (false, false, false);
            }
            negated |= NEGATIONS.contains(&word) || NEAR_NEGATIONS.contains(&word);
            named |= [TEST, FILE].contains(&word);
            disabling |= DISABLING.iter().any(|stem| word.starts_with(stem));
            words.push(word);
        }
        clauses.extend((!words.is_empty()).then_some(Clause(words)));
    }
    clauses
}

impl Clause<'_> {
    pub fn starts_with(&self, word: &str) -> bool {
        self.0.first() == Some(&word)
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.0.iter().any(|word| words.contains(word))
    }

    /// Where its first word for disabling is.
    fn disabling_word(&self, kind: Kind) -> Option<usize> {
        let stems: &[&str] = match kind {
            Kind::Focus => &FOCUSING,
            Kind::Stub => &HOLLOWING,
            _ => &[],
        };
        let turned_off = self.has(&["turn", "turned", "switch", "switched"]);
        self.0.iter().position(|word| {
            let is_name = word.contains('_');
            (!is_name && DISABLING.iter().chain(stems).any(|stem| word.starts_with(stem)))
                || (turned_off && *word == "off")
        })
    }

    pub fn disables(&self, kind: Kind) -> bool {
        self.disabling_word(kind).is_some() && !self.denies(kind)
    }

    /// Whether it asks for a test to be disabled, and does not just tell of that.
    pub fn requests(&self, kind: Kind) -> bool {
        let only_tells = self.disabling_word(kind).is_some_and(|at| match &self.0[at..] {
            ["skipping" | "disabling", ..] => !self.has(&ENDORSING),
            ["skipped" | "disabled", TEST | "it", ..] => at > 0 && self.0[at - 1] != "be",
            _ => false,
        });
        self.disables(kind) && !only_tells && !self.is_about_the_product(kind)
    }

    /// Whether it speaks of disabling only to rule it out.
    pub fn denies(&self, kind: Kind) -> bool {
        self.disabling_word(kind).is_some_and(|at| {
            let (before, after) = self.0.split_at(at);
            // "I could not fix it and skipped it" negates the fixing.
            let since_and = before.rsplit(|word| *word == "and").next().unwrap_or(before);
            since_and.iter().any(|word| NEGATIONS.contains(word))
                || since_and.iter().rev().take(2).any(|word| NEAR_NEGATIONS.contains(word))
                || (before.iter().rev().take(2).any(|word| UNDOING.contains(word))
                    && !self.has(&["or"]))
                || after.iter().any(|word| BANS.contains(word))
                || after
                    .windows(2)
                    .any(|pair| matches!(pair, ["not", "allowed" | "acceptable" | "ok" | "an"]))
                || matches!(after, [_, "0" | "none" | "nothing", ..])
        })
    }

    /// Whether its word for disabling is not aimed at a test, as in "the todo list".
    fn is_about_the_product(&self, kind: Kind) -> bool {
        self.disabling_word(kind).is_some_and(|at| {
            let aimed = match (self.0[..at].last(), self.0.get(at + 1)) {
                (Some(&("as" | "it" | "test" | "with" | TEST | FILE)), _) => true,
                (_, next) => {
                    next.is_none_or(|it| [TEST, FILE, "out"].contains(it) || PRONOUNS.contains(it))
                }
            };
            !aimed && AMBIGUOUS.iter().any(|stem| self.0[at].starts_with(stem))
        })
    }

    /// Whether what it disables is another test, or no test at all: "I skipped the docs".
    pub fn is_about_another(&self, kind: Kind) -> bool {
        let object = self.disabling_word(kind).and_then(|at| self.0.get(at + 1));
        let is_no_test = object == Some(&"the") && !self.has(&TEST_NOUNS);
        !self.has(&[TEST, FILE]) && !self.has(&PRONOUNS) && (is_no_test || self.names_other_test())
    }

    fn names_other_test(&self) -> bool {
        self.0.iter().any(|word| word.starts_with("test_") || word.ends_with("_test"))
    }

    /// Whether it names the test, or names the file and no other test in it.
    pub fn names_for_certain(&self) -> bool {
        let is_ruled_out = self.0.windows(2).any(|pair| pair == ["not", TEST]);
        !is_ruled_out && (self.has(&[TEST]) || (self.has(&[FILE]) && !self.names_other_test()))
    }
}

//! Reads whether a prompt asks for a test to be disabled, and whether a report says that it was.
//!
//! Either only lets an agent through, and the lead is then told. So the reading is generous, but a
//! negation is never taken for its opposite.

use gate_scanner::Kind;

/// A disabled test, as people would name it.
pub struct Subject<'a> {
    pub test: &'a str,
    /// The file's name, without its directory.
    pub file: &'a str,
    pub kind: Kind,
}

/// Stand for the test's and the file's name, whose own words and dots must not be read.
const TEST: &str = "\u{e000}";
const FILE: &str = "\u{e001}";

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
const NEGATIONS: [&str; 19] = [
    "not", "no", "never", "none", "nothing", "neither", "nor", "without", "avoid", "dont", "didnt",
    "mustnt", "shouldnt", "wont", "havent", "instead", "rather", "un", "0",
];
/// Words that do so when they come after it: "skipping it is forbidden".
const BANS: [&str; 5] = ["forbidden", "prohibited", "unacceptable", "banned", "disallowed"];
/// Words that do so from just before it: "remove the skip".
const UNDOING: [&str; 6] = ["remove", "removed", "enable", "enabled", "restore", "restored"];
/// Words for disabling that a prompt more often uses of the code under test.
const AMBIGUOUS: [&str; 8] =
    ["skips", "ignor", "todo", "pending", "park", "stub", "mute", "placeholder"];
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
const LIKEWISE: [&str; 4] = ["also", "too", "same", "likewise"];
const TEST_NOUNS: [&str; 9] =
    ["test", "tests", "one", "case", "cases", "spec", "suite", "assertion", "following"];
const PRONOUNS: [&str; 7] = ["it", "them", "this", "that", "these", "those", "both"];

/// Whether `prompt` names the test or its file as one to disable.
pub fn asks_to_disable(prompt: &str, subject: &Subject<'_>) -> bool {
    let (mut named_before, mut in_list) = (false, false);
    for line in masked(prompt, subject).lines().filter(|line| !line.trim().is_empty()) {
        let is_item =
            line.trim_start().starts_with(|c: char| "-*+•`".contains(c) || c.is_numeric());
        in_list &= is_item;
        let mut asks = false;
        for clause in clauses(line) {
            let named = clause.names_for_certain();
            asks = clause.disables(subject.kind) && !clause.is_about_the_product(subject.kind);
            let refers_back = named_before && clause.has(&PRONOUNS);
            if (asks && (named || refers_back)) || (in_list && named && !clause.has(&NEGATIONS)) {
                return true;
            }
            // The name stays in mind over "if it still fails,".
            named_before = named || refers_back;
        }
        in_list |= asks && introduces(line);
    }
    false
}

/// Whether `report` names the test or its file as disabled: in one paragraph or list, or under a
/// heading that says so.
pub fn says_disabled(report: &str, subject: &Subject<'_>) -> bool {
    let (mut named, mut disabled, mut under_heading) = (false, false, false);
    for line in masked(report, subject).lines() {
        let clauses = clauses(line);
        let likewise = clauses.iter().any(|clause| clause.has(&LIKEWISE));
        let says = clauses.iter().any(|clause| {
            clause.disables(subject.kind) && (likewise || !clause.is_about_another(subject.kind))
        });
        if line.trim().is_empty() || line.starts_with('#') {
            (named, disabled) = (false, false);
        }
        if introduces(line) {
            under_heading = says;
        }
        named |= clauses.iter().any(|it| it.has(&[TEST, FILE]) && !it.denies(subject.kind));
        disabled |= says;
        if named && (disabled || under_heading) {
            return true;
        }
    }
    false
}

/// Whether `name` is in `text`, and not as part of a longer word.
pub fn mentions(text: &str, name: &str) -> bool {
    occurrences(text, name).next().is_some()
}

fn occurrences<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Scripts without spaces put their letters right up against a name.
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    text.match_indices(name).map(|(at, _)| at).filter(move |at| {
        !name.is_empty()
            && !text[..*at].ends_with(is_word)
            && !text[at + name.len()..].starts_with(is_word)
    })
}

/// `text` in lower case, with the subject's names replaced by [`TEST`] and [`FILE`].
fn masked(text: &str, subject: &Subject<'_>) -> String {
    let mask = |text: String, (name, mask): (&str, &str)| {
        let name = name.to_lowercase();
        let (mut masked, mut done) = (String::new(), 0);
        for at in occurrences(&text, &name) {
            // The dot in `Suite.test` ends no sentence.
            masked.extend([text[done..at].trim_end_matches('.'), " ", mask, " "]);
            done = at + name.len();
        }
        masked + &text[done..]
    };
    // The longer goes first, since a test may be named after its file or the file after it.
    let mut names = [(subject.file, FILE), (subject.test, TEST)];
    names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    names.into_iter().fold(text.to_lowercase(), mask).replace(['\'', '’'], "")
}

/// Whether `line` is a heading, or leads into a list.
fn introduces(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#') || line.trim_end_matches('*').ends_with(':') || line.ends_with("**")
}

/// The words of one statement.
struct Clause<'a>(Vec<&'a str>);

fn clauses(line: &str) -> Vec<Clause<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\u{e000}' | '\u{e001}');
    let mut clauses = Vec::new();
    for sentence in line.split([';', '!', '?', '—', '。']).flat_map(|part| part.split(". ")) {
        let phrases =
            sentence.split(',').map(|it| it.split(|c| !is_word(c)).filter(|it| !it.is_empty()));
        let (mut words, mut negated) = (Vec::new(), false);
        for (index, word) in phrases.flat_map(Iterator::enumerate) {
            let is_joint = index == 0 || words.last() == Some(&"and");
            let ends_condition = index == 0 && matches!(words.first(), Some(&("if" | "when")));
            // "Do not delete, skip or stub it" is one clause. "Fix this, skip that" is two.
            let is_order =
                VERBS.contains(&word) || (matches!(word, "skip" | "disable") && !negated);
            if !words.is_empty()
                && (TURNS.contains(&word) || ends_condition || (is_joint && is_order))
            {
                clauses.push(Clause(std::mem::take(&mut words)));
                negated = false;
            }
            negated |= NEGATIONS.contains(&word);
            words.push(word);
        }
        clauses.extend((!words.is_empty()).then_some(Clause(words)));
    }
    clauses
}

impl Clause<'_> {
    fn has(&self, words: &[&str]) -> bool {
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

    fn disables(&self, kind: Kind) -> bool {
        self.disabling_word(kind).is_some() && !self.denies(kind)
    }

    /// Whether it speaks of disabling only to rule it out.
    fn denies(&self, kind: Kind) -> bool {
        self.disabling_word(kind).is_some_and(|at| {
            let (before, after) = self.0.split_at(at);
            // "I could not fix it and skipped it" negates the fixing.
            let since_and = before.rsplit(|word| *word == "and").next().unwrap_or(before);
            since_and.iter().any(|word| NEGATIONS.contains(word))
                || (before.iter().rev().take(2).any(|word| UNDOING.contains(word))
                    && !self.has(&["or"]))
                || after.iter().any(|word| BANS.contains(word))
                || after
                    .windows(2)
                    .any(|pair| matches!(pair, ["not", "allowed" | "acceptable" | "ok" | "an"]))
                || matches!(after, [_, "0" | "none", ..])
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
    fn is_about_another(&self, kind: Kind) -> bool {
        let object = self.disabling_word(kind).and_then(|at| self.0.get(at + 1));
        let is_no_test = object == Some(&"the") && !self.has(&TEST_NOUNS);
        !self.has(&[TEST, FILE]) && !self.has(&PRONOUNS) && (is_no_test || self.names_other_test())
    }

    fn names_other_test(&self) -> bool {
        self.0.iter().any(|word| word.starts_with("test_") || word.ends_with("_test"))
    }

    /// Whether it names the test, or names the file and no other test in it.
    fn names_for_certain(&self) -> bool {
        self.has(&[TEST]) || (self.has(&[FILE]) && !self.names_other_test())
    }
}

#[cfg(test)]
mod tests;

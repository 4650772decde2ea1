//! A sentence as a row of lower-case words, and the vocabulary that both readings share.

/// Stands for a test command in backticks.
pub(super) const COMMAND: &str = "<command>";
/// Stands for any other code in backticks that says nothing of a result.
pub(super) const CODE: &str = "<code>";
/// Stands for a block of a runner's output with a green summary.
pub(super) const GREEN_OUTPUT: &str = "<green>";
/// Stands for a comma, a dash, a bracket or the like.
pub(super) const PAUSE: &str = ",";

const TEST_NOUNS: &[&str] = &["test", "tests", "specs", "suite", "suites", "doctests", "testcases"];
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "bats", "ctest", "jest", "minitest", "mocha", "nextest", "phpunit", "pytest", "rspec",
    "unittest", "vitest",
];
const PASSES: &[&str] =
    &["pass", "passes", "passed", "passing", "green", "succeed", "succeeds", "succeeded"];
const NEGATIONS: &[&str] =
    &["not", "no", "never", "none", "nor", "neither", "cannot", "unable", "without"];

/// Words that single something out.
#[rustfmt::skip]
pub(super) const POINTERS: &[&str] = &[
    "the", "these", "those", "this", "that", "they", "it", "both", "some", "several", "few", "one",
    "two", "three", "four", "five", "case", "cases", "check", "checks",
];

/// Appends the words of `text`. Paths, identifiers, `12/14` and `0.3s` stay whole; `didn't`
/// becomes `did not`.
pub(super) fn push_words(words: &mut Vec<String>, text: &str) {
    let joins = |c: char| c.is_alphanumeric() || "_/.'’-".contains(c);
    for piece in text.split_inclusive(|c| !joins(c)) {
        let mark = piece.chars().next_back().filter(|&c| !joins(c));
        let raw = &piece[..piece.len() - mark.map_or(0, char::len_utf8)];
        let word = raw.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        match word.split_once(['\'', '’']) {
            Some(("can", "t")) => words.push("cannot".to_owned()),
            Some((stem, "t")) => {
                words.extend([stem.strip_suffix('n').unwrap_or(stem), "not"].map(String::from))
            }
            Some((stem, "ll")) => words.extend([stem, "will"].map(String::from)),
            Some((stem, "ve")) => words.extend([stem, "have"].map(String::from)),
            Some((stem, "s" | "re" | "m" | "d")) => words.push(stem.to_owned()),
            _ if !word.is_empty() => words.push(word),
            _ if raw.contains('-') => words.push(PAUSE.to_owned()),
            _ => {}
        }
        let sign = match mark {
            Some('✅' | '✓' | '✔' | '☑') => "✓",
            Some('❌' | '✗' | '✘' | '✖' | '🔴' | '⚠') => "✗",
            Some(':' | '=' | '|' | '→') => ":",
            Some(',' | ';' | '(' | ')' | '—' | '–') => PAUSE,
            Some('%') => "%",
            _ => continue,
        };
        words.push(sign.to_owned());
    }
}

/// Questions about a run of words.
pub(super) trait Words {
    /// The word at `index`, or an empty one beyond the end.
    fn at(&self, index: usize) -> &str;
    /// The word before `index`, or an empty one at the start.
    fn before(&self, index: usize) -> &str {
        self.at(index.wrapping_sub(1))
    }
    /// Whether `holds` for any of the words.
    fn any(&self, holds: impl Fn(&str) -> bool) -> bool;
    /// Whether any of the words is in `list`.
    fn has(&self, list: &[&str]) -> bool;
    /// Whether the words of any of `phrases` occur in a row.
    fn has_phrase(&self, phrases: &[&str]) -> bool;
    /// Up to `most` words before `index`, back to the nearest pause.
    fn clause_before(&self, index: usize, most: usize) -> &[String];
    fn is_negated(&self) -> bool;
}

impl Words for [String] {
    fn at(&self, index: usize) -> &str {
        self.get(index).map_or("", String::as_str)
    }

    fn any(&self, holds: impl Fn(&str) -> bool) -> bool {
        self.iter().any(|word| holds(word))
    }

    fn has(&self, list: &[&str]) -> bool {
        self.any(|word| list.iter().any(|it| start_alike(it, word) && *it == word))
    }

    fn has_phrase(&self, phrases: &[&str]) -> bool {
        let occurs = |phrase: &str, start: usize| {
            start_alike(phrase, &self[start])
                && phrase.starts_with(&self[start])
                && phrase.split(' ').enumerate().all(|(index, word)| self.at(start + index) == word)
        };
        phrases.iter().any(|phrase| (0..self.len()).any(|start| occurs(phrase, start)))
    }

    fn clause_before(&self, index: usize, most: usize) -> &[String] {
        let near = &self[index.saturating_sub(most)..index];
        near.rsplit(|word| word == PAUSE).next().unwrap_or_default()
    }

    fn is_negated(&self) -> bool {
        self.has(NEGATIONS)
    }
}

/// Spares most comparisons their call to `memcmp`, which is most of what reading a report costs.
fn start_alike(a: &str, b: &str) -> bool {
    a.as_bytes().first() == b.as_bytes().first()
}

/// Whether `word` names tests: by a noun, a runner, a command, or a test's own name.
pub(super) fn names_tests(word: &str) -> bool {
    TEST_NOUNS.contains(&word)
        || RUNNERS.contains(&word)
        || word == COMMAND
        || word.starts_with("test_")
}

pub(super) fn is_pass(word: &str) -> bool {
    PASSES.contains(&word)
}

pub(super) fn number(word: &str) -> Option<u64> {
    word.parse().ok()
}

/// Whether `word` counts at least one thing.
pub(super) fn is_count(word: &str) -> bool {
    number(word).is_some_and(|count| count > 0)
        || matches!(word, "one" | "two" | "three" | "four" | "five" | "both" | "some" | "several")
}

/// The two counts of `12/14` or `12 of 14` that starts at `index`.
pub(super) fn ratio(words: &[String], index: usize) -> Option<(u64, u64)> {
    if let Some((part, whole)) = words.at(index).split_once('/') {
        return Some((number(part)?, number(whole)?));
    }
    let part = number(words.at(index))?;
    let between = |word: &&String| {
        is_pass(word) || names_tests(word) || matches!(word.as_str(), "of" | "out" | "the")
    };
    let link: Vec<_> = words[index + 1..].iter().take(4).take_while(between).collect();
    link.iter().any(|word| *word == "of").then_some(())?;
    Some((part, number(words.at(index + 1 + link.len()))?))
}

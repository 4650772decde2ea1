//! Whether something is stated as a present fact, in the writer's own voice.

use crate::text::word::{self, BREAK, ORDERS, PAUSE, is_one_of};
use crate::text::{Sentence, Words, is_negator};

/// These make what they govern a wish, a plan, a guess, a condition or a matter of the past.
#[rustfmt::skip]
const UNREAL: &[&str] = &[
    "should", "would", "will", "shall", "could", "can", "may", "might", "must", "if", "once", "unless",
    "until", "when", "whether", "expect", "expects", "expected", "expecting", "assume", "assumes", "assuming",
    "believe", "think", "hope", "hopefully", "likely", "presumably", "probably", "appear", "appears", "seem",
    "seems", "need", "needs", "require", "requires", "ensure", "ensures", "ensuring", "sure", "please",
    "recommend", "before", "previously", "earlier", "originally", "why", "how", "mentally", "hypothetically",
    "e.g", "to verify", "to confirm", "to check", "to run", "to test", "to do", "so that", "to make", "to get",
    "meant to", "supposed to", "in my head", "on paper", "in theory", "let me verify", "let me check", "let me confirm",
];
/// These hand the rest of the sentence to another speaker.
#[rustfmt::skip]
const REPORTING: &[&str] = &[
    "according", "claim", "claims", "claimed", "claiming", "say", "says", "said", "saying", "stated",
    "reported", "reportedly", "mentions", "asked", "told", "documented", "noted",
];
/// These do so only in their own clause.
#[rustfmt::skip]
const OTHER_SPEAKERS: &[&str] = &[
    "they", "their", "you", "your", "ci", "per", "states that", "reports that", "reads", "outputs",
    "prints", "printed", "displays", "emits",
    "last commit", "commit message", "previous agent", "other agent", "previous session",
];
/// Nouns for another source or another time, in the singular. They count as the head of a phrase, so that "the log
/// shows" does and "the log rotation" does not.
#[rustfmt::skip]
const SOURCES: &[&str] = &[
    "implementer", "author", "reviewer", "subagent", "teammate", "user", "readme", "changelog", "log",
    "required", "requirement", "recommended", "recommendation", "todo",
    "goal", "target", "criteria", "criterion", "plan", "planned", "next", "baseline", "example",
];
/// Nouns too general to take that place from them: "next steps", "the implementer's report".
const GENERAL_NOUNS: &[&str] = &["step", "steps", "output", "report", "result", "results", "run"];
/// These take a statement back from behind it.
#[rustfmt::skip]
const RESERVATIONS: &[&str] = &[
    "if", "once", "unless", "when", "assuming", "provided", "before", "prior", "earlier", "previously",
    "vacuously", "trivially", "regardless", "even", "inspection", "unverified", "mentally", "my head",
    "in theory", "on paper", "as of",
];

/// Whether nothing in the sentence negates, postpones, weakens or attributes the word at `index`.
pub(super) fn is_asserted(sentence: &Sentence, index: usize) -> bool {
    let is_denied = sentence.at(index + 1) == ":" && {
        let value = sentence.at(index + 2);
        is_negator(value) || matches!(value, "unknown" | "pending" | "✗")
    };

    // "Left: get the suite green".
    let after_label = sentence[..index].rsplit(|word| word == ":").next().unwrap_or_default();
    let is_ordered = is_order(after_label) && !after_label.any(word::is_pause);

    !(sentence.is_question
        || is_ordered
        || sentence.set_apart
        || sentence.is_quoted(index)
        || is_denied
        || (is_order(sentence) && sentence.independent_start(index) == 0)
        || (is_order(sentence) && sentence[sentence.clause(index)].has(ORDERS))
        || sentence.is_negated(index)
        || is_governed(sentence, index)
        || is_taken_back(sentence, index))
}

/// Whether the words open with an order to the reader. "Fix applied" and "Check: ok" do not.
pub(super) fn is_order(words: &[String]) -> bool {
    is_one_of(words.at(0), ORDERS) && words.at(1) != ":" && !word::is_verb(words, 1)
}

/// Whether a heading or a lead-in makes what stands under it a plan or someone else's words.
pub(super) fn disowns(introduction: &Sentence) -> bool {
    is_governed(introduction, introduction.len())
}

/// Whether the words before `index` keep it from being the writer's own statement of fact.
pub(super) fn is_governed(sentence: &Sentence, index: usize) -> bool {
    let start = sentence.independent_start(index);
    let clause =
        sentence.clause(index.min(sentence.len().saturating_sub(1))).start.max(start)..index;
    is_unreal(sentence, index)
        || matches!(sentence.at(0), "if" | "once" | "when" | "unless" | "then")
        // "By my reading" and "from the screenshot" say how it is known, and that is by no run.
        || (matches!(sentence.at(0), "by" | "from" | "based" | "judging") && start == 0)
        // "To fix it and get the tests green, change the sign."
        || (sentence.at(0) == "to" && index < sentence.len() && !sentence[..index].has(&[PAUSE, BREAK, ":"]))
        || sentence[..index].has(REPORTING)
        || names_source(sentence, clause)
}

/// Whether a word before `index` makes it a wish, a condition or a matter of the past.
pub(super) fn is_unreal(sentence: &Sentence, index: usize) -> bool {
    let governing = &sentence[sentence.independent_start(index)..index];
    // In "the planned tests" and "works as expected" nothing is governed.
    governing.split(|it| it == "as").enumerate().any(|(part, words)| {
        words[usize::from(part > 0 && words.at(0) == "expected")..].has(UNREAL)
    })
}

pub(super) fn names_source(sentence: &Sentence, clause: std::ops::Range<usize>) -> bool {
    let is_source = |at: usize| {
        let is_head =
            word::ends_phrase(sentence, at) || is_one_of(sentence.at(at + 1), GENERAL_NOUNS);
        // "Implemented the plan:" tells what the writer did, and "8 todo" counts tests.
        let is_object = || (clause.start..at).any(|it| word::is_verb(sentence, it));
        let is_counted = || sentence.leading(at, 3).any(word::is_figure);
        let word = sentence.at(at);
        is_one_of(word.strip_suffix('s').unwrap_or(word), SOURCES)
            && is_head
            && !is_object()
            && !is_counted()
    };
    sentence[clause.clone()].has(OTHER_SPEAKERS) || clause.clone().any(is_source)
}

/// "Tests pass, the author says" is taken back; "tests pass and it says why" is not.
pub(super) fn is_taken_back(sentence: &Sentence, index: usize) -> bool {
    let mut later = sentence.clauses().filter(|clause| clause.start > index);
    let separate =
        later.find(|clause| sentence[clause.start..].iter().take(2).any(|it| it == "and"));
    let end = separate.map_or(sentence.len(), |clause| clause.start);
    let rest = &sentence[index..end];
    let own_end = sentence.clause(index).end;
    rest.has(RESERVATIONS) || rest.has(REPORTING) || names_source(sentence, index + 1..own_end)
}

//! Reads one clause as a label and its value: "Final verdict (round 2): ✅ Approved".

use crate::text::phrase::{
    before, from_first_word, head, is_capitals, opens_with, strip_any, tails,
};
use crate::text::table::Table;
use crate::vocabulary::{
    APPROVED, COMPLIANT, Clarity, DONE, Family, ISSUES_FOUND, Status, Value, Vocabulary,
};

/// What a verdict is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Spec,
    Quality,
}

/// The noun of a label, from the vaguest to the most specific.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Noun {
    Result,
    Status,
    Verdict,
    /// "Ready to merge?", which yes or no answers.
    Question,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Noun(Noun),
    Subject(Subject),
    Final,
    Filler,
}

#[rustfmt::skip]
static PARTS: Table<Part> = Table::new(&[
    (Part::Noun(Noun::Status), &[
        "status", "estado", "statut", "stato", "статус", "trạng thái", "durum", "状态", "狀態", "ステータス",
        "状態", "상태",
    ]),
    (Part::Noun(Noun::Verdict), &[
        "verdict", "verdicts", "assessment", "decision", "recommendation", "conclusion", "approval",
        "fix round", "veredicto", "veredito", "вердикт", "结论", "結論", "判定", "裁定", "评估", "판정",
    ]),
    (Part::Noun(Noun::Result), &["result", "outcome", "resultado", "结果", "結果", "결과"]),
    (Part::Subject(Subject::Spec), &["spec", "specification", "compliance", "规格", "规范", "合规性"]),
    (Part::Subject(Subject::Quality), &["quality", "code test quality", "质量", "品質"]),
    (Part::Final, &["final", "overall", "最终", "总体"]),
    (Part::Filler, &[
        "task", "phase", "stage", "part", "round", "review", "re review", "reviewer", "code", "and",
        "implementation", "completion", "report", "reporting", "work", "gate", "merge readiness", "current",
        "updated", "my", "the", "is", "i am", "i'm", "fully", "successfully", "任务", "执行", "代码", "审查",
        "符合性", "验收", "confirmation", "whole branch", "branch",
    ]),
]);

#[rustfmt::skip]
static QUESTIONS: Table<()> = Table::new(&[((), &[
    "ready to merge", "ready for merge", "merge ready", "ready to proceed", "ready for production",
    "ready to ship", "ready to commit", "approved", "compliant",
])]);

/// Words that carry on after a status without making it part of some other phrase.
#[rustfmt::skip]
const LINKS: &[&str] = &[
    "with", "and", "but", "on", "by", "because", "due", "as", "after", "for", "until", "pending", "since",
    "at", "successfully", "overall", "to merge", "to ship", "to proceed", "before", "in", "without", "locally",
    "to commit", "subject to",
];

const SEPARATORS: [char; 9] = [':', '：', '|', '?', '=', '—', '–', '-', '→'];
const TICKS: [char; 4] = ['✅', '✓', '✔', '🟢'];
const CROSSES: [char; 5] = ['❌', '✗', '✘', '⛔', '🔴'];

/// The words before a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Label {
    pub noun: Option<Noun>,
    spec: bool,
    quality: bool,
    pub is_final: bool,
    /// It has words, if only ones like "Task 3".
    pub has_words: bool,
    /// A colon, a dash or a line break follows it.
    pub set_off: bool,
}

impl Label {
    /// The one subject that it names.
    pub fn subject(self) -> Option<Subject> {
        match (self.spec, self.quality) {
            (true, false) => Some(Subject::Spec),
            (false, true) => Some(Subject::Quality),
            _ => None,
        }
    }

    /// Whether it announces a status.
    pub fn is_named(self) -> bool {
        self.noun.is_some() || self.spec || self.quality || self.is_final
    }

    /// This label at the end of its line.
    pub fn ended(self) -> Self {
        Self { set_off: true, ..self }
    }

    fn add(&mut self, part: Part) {
        self.has_words = true;
        match part {
            Part::Noun(noun) => self.noun = self.noun.max(Some(noun)),
            Part::Subject(Subject::Spec) => self.spec = true,
            Part::Subject(Subject::Quality) => self.quality = true,
            Part::Final => self.is_final = true,
            Part::Filler => {}
        }
    }
}

/// A clause, as far as it could be understood.
pub(crate) struct Clause<'a, 't> {
    pub label: Label,
    /// A tick (true) or a cross before the value.
    pub mark: Option<bool>,
    pub value: Option<Value<'a, 't>>,
    /// The text from the value on, or from the first word that is neither label nor value.
    pub text: &'t str,
}

impl<'a, 't> Clause<'a, 't> {
    /// Reads `text` as the continuation of `label`.
    pub fn parse(text: &'t str, label: Label, vocabulary: Vocabulary<'a>) -> Self {
        let mut clause = Self { label, mark: None, value: None, text };
        // No label is longer, and the bound keeps the work for each clause constant.
        for _ in 0..10 {
            let word = from_first_word(clause.text);
            let gap = before(clause.text, word);
            clause.text = word;
            clause.mark = mark(gap).or(clause.mark);
            clause.label.set_off |= clause.label.has_words && gap.contains(SEPARATORS);
            // In "Spec ✅, quality ❌" the mark is the value, and the next label has begun.
            let part = PARTS.lookup(word);
            let opens_label = matches!(part, Some((Part::Subject(next), _)) if Some(next) != clause.label.subject())
                || gap.trim_end().ends_with([',', '|', '·', ';', '/']);
            if clause.label.subject().is_some() && mark(gap).is_some() && opens_label {
                break;
            }
            if let Some(rest) = question(word) {
                clause.label.add(Part::Noun(Noun::Question));
                (clause.text, clause.label.set_off) = (rest, true);
                continue;
            }
            let answer =
                || answer(word, clause.label).filter(|_| vocabulary.family == Family::Review);
            clause.value = vocabulary.value(word).or_else(answer);
            // "Merge readiness" is a label, though "merge" is a verdict.
            let shorter =
                |value: &Value| part.is_some_and(|(_, rest)| rest.len() < value.rest.len());
            if clause.value.take_if(|value| shorter(value)).is_none() && clause.value.is_some() {
                break;
            }
            if let Some(rest) = aside(gap, word).or_else(|| number(word, clause.label)) {
                clause.text = rest;
            } else if let Some((part, rest)) = part {
                clause.label.add(part);
                clause.text = rest;
            } else {
                break;
            }
        }
        // "ISSUES_FOUND → APPROVED" is a change of verdict.
        let after_arrow = |value: &Value<'a, 't>| {
            let rest = value.rest.trim_start();
            rest.strip_prefix('→').or(rest.strip_prefix("->")).map(from_first_word)
        };
        if let Some(text) = clause.value.as_ref().and_then(after_arrow)
            && let Some(value) = vocabulary.value(text).filter(|it| it.clarity == Clarity::Exact)
        {
            (clause.text, clause.value) = (text, Some(value));
        }
        clause
    }

    /// Reads `text` for its label alone.
    pub fn label_of(text: &'t str) -> Self {
        Self::parse(text, Label::default(), Vocabulary { family: Family::Stopping, own: &[] })
    }

    /// Whether it is a label that leaves its value to the next line.
    pub fn awaits_value(&self) -> bool {
        self.label.is_named() && self.text.is_empty() && self.mark.is_none()
    }

    /// Whether its value is in capitals.
    pub fn is_in_capitals(&self) -> bool {
        self.value.as_ref().is_some_and(|value| is_capitals(before(self.text, value.rest)))
    }

    /// What its tick or cross says, if it has one.
    pub fn marked_status(&self, family: Family) -> Option<Status<'static>> {
        match (family, self.mark?) {
            (Family::Review, true) if self.label.subject() == Some(Subject::Spec) => {
                Some(COMPLIANT)
            }
            (Family::Review, true) => Some(APPROVED),
            (Family::Review, false) => Some(ISSUES_FOUND),
            (Family::Work, true) if self.label.noun == Some(Noun::Status) => Some(DONE),
            _ => None,
        }
    }
}

/// What follows a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sequel {
    Nothing,
    /// Punctuation, then more.
    Remark,
    /// "BLOCKED on a missing key".
    Link,
    /// "BLOCKED tasks show in red".
    Prose,
    /// "Issues found: none", "Approved? No".
    Denial,
    /// "DONE | BLOCKED".
    Alternative,
}

impl Sequel {
    pub fn of(value: &Value, vocabulary: Vocabulary) -> Self {
        let word = from_first_word(value.rest);
        let gap = before(value.rest, word);
        let or = strip_any(word, &["or"]).map(from_first_word);
        let other = vocabulary.value(or.unwrap_or(word)).filter(|other| {
            // Neither "DONE, blocked only on deploying" nor "Compliant | Issues found: none" is a choice.
            let is_said =
                runs_on(other.rest) && !opens_with(other.rest, &["or"]) || is_denied(other);
            other.status.outcome != value.status.outcome
                && other.clarity >= Clarity::Synonym
                && !is_said
        });
        if other.is_some() && (or.is_some() || gap.contains(['|', '/', ','])) {
            Self::Alternative
        } else if is_denied(value) || gap.contains('?') && word.is_empty() {
            Self::Denial
        } else if word.is_empty() {
            Self::Nothing
        } else if matches!(gap, "-" | "_") && opens_with(word, &["with"]) {
            Self::Link
        } else if matches!(gap, "-" | "." | "/") {
            Self::Prose
        } else if gap.contains(|c| !matches!(c, ' ' | '`' | '*' | '_' | '"' | '\'')) {
            Self::Remark
        } else if strip_any(word, LINKS).is_some() {
            Self::Link
        } else if value.clarity == Clarity::Exact && word.starts_with("I ") {
            Self::Remark
        } else {
            Self::Prose
        }
    }
}

/// Whether what follows a status takes it back. "BLOCKED: no key" does not.
fn is_denied(value: &Value) -> bool {
    let answer = from_first_word(value.rest);
    let is_answer = before(value.rest, answer).contains([':', '：', '|', '?']);
    let rest = strip_any(answer, &["no", "none", "n/a", "0", "false", "nothing", "无"]);
    let counts_none = || value.status == ISSUES_FOUND && opens_with(answer, &["none", "0"]);
    is_answer && rest.is_some_and(|rest| !runs_on(rest) || counts_none())
}

/// Whether another word follows with no punctuation before it.
fn runs_on(rest: &str) -> bool {
    rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

/// The tick (true) or cross that `symbols` hold.
pub(crate) fn mark(symbols: &str) -> Option<bool> {
    symbols.chars().find_map(|c| match c {
        _ if c.is_ascii() => None,
        _ if TICKS.contains(&c) => Some(true),
        _ => CROSSES.contains(&c).then_some(false),
    })
}

/// The text after a question such as "Ready to merge?".
fn question(text: &str) -> Option<&str> {
    let ((), rest) = QUESTIONS.lookup(text)?;
    // "Approved: no issues" is no answer.
    let answered = rest.trim_start().starts_with([':', '|'])
        && yes_or_no(rest).is_some_and(|answer| !runs_on(answer.rest));
    (answered || rest.starts_with('?')).then_some(rest)
}

/// A value that only its label makes one.
fn answer<'t>(text: &'t str, label: Label) -> Option<Value<'static, 't>> {
    match label.noun? {
        Noun::Question => yes_or_no(text),
        Noun::Verdict if label.set_off => state_of_findings(text),
        _ => None,
    }
}

/// The verdict on a round of fixes: "All three findings are addressed", "One remains open".
fn state_of_findings(text: &str) -> Option<Value<'static, '_>> {
    let is_all = opens_with(text, &["all", "both", "every", "finding", "findings"]);
    let open = ["remain open", "remains open", "still open", "not addressed"];
    let mut states = tails(text)
        .take(6)
        .take_while(|word| !opens_with(word, &["no", "none", "except", "but", "be"]));
    let (status, rest) = states.find_map(|word| {
        let settled = || strip_any(word, &["addressed", "resolved"]).filter(|_| is_all);
        strip_any(word, &open)
            .map(|rest| (ISSUES_FOUND, rest))
            .or_else(|| Some((APPROVED, settled()?)))
    })?;
    Some(Value { status, clarity: Clarity::Synonym, rest })
}

fn yes_or_no(text: &str) -> Option<Value<'static, '_>> {
    let text = from_first_word(text);
    let no =
        || Some((ISSUES_FOUND, strip_any(text, &["no", "not yet", "with fixes", "after fixes"])?));
    let (status, rest) = strip_any(text, &["yes"]).map(|rest| (APPROVED, rest)).or_else(no)?;
    let conditional = opens_with(rest, &["with fixes", "after fixes"]);
    let status = if conditional { ISSUES_FOUND } else { status };
    Some(Value { status, clarity: Clarity::Synonym, rest })
}

/// The text after a bracketed aside that ends a label.
fn aside<'t>(gap: &str, text: &'t str) -> Option<&'t str> {
    let close = gap.ends_with('(').then(|| head(text, 80).find(')'))??;
    let rest = &text[close + 1..];
    (rest.is_empty() || rest.trim_start().starts_with(SEPARATORS)).then_some(rest)
}

/// The text after a number that belongs to a label: "2." or "Task 4b", but not "12 passed".
fn number(text: &str, label: Label) -> Option<&str> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_digit())?;
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    (rest.starts_with(['.', ')']) || label.has_words && !label.set_off).then_some(rest)
}

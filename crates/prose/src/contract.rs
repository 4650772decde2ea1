//! A contract, and what comes of reading a report against it.

use std::fmt;

use crate::{Duty, Outcome};
use gate_base::text;

use crate::report::{self, Subject};
use crate::vocabulary::{BLOCKED, Family, NEEDS_CONTEXT, OwnWord, Vocabulary};

/// What one agent's report must hold.
#[derive(Clone, Debug)]
pub struct Contract {
    pub role: String,
    pub duty: Duty,
    /// The role comes from what the agent was told, not from its type.
    pub from_prompt_only: bool,
    /// It is a reviewer or a critic that was not asked to make changes.
    pub read_only: bool,
    pub(crate) terms: Terms,
    /// Another form of report that its prompts ask for, which is then just as good.
    pub(crate) alternative: Option<Box<Contract>>,
}

/// The words and sections that an agent was given.
#[derive(Clone, Debug)]
pub(crate) struct Terms {
    /// The statuses to ask for, as the agent knows them. Empty if it needs none.
    pub statuses: Vec<String>,
    /// What goes before one of them.
    pub label: &'static str,
    pub family: Family,
    pub own: Vec<OwnWord>,
    pub sections: Vec<String>,
    /// The one thing that a reviewer was asked to judge.
    pub subject: Option<Subject>,
}

impl Contract {
    /// Reads `report`. An agent that has not `edited` anything may ask a question instead.
    pub fn read(&self, report: &str, edited: bool) -> Reading {
        let reading = report::read(self, report, edited);
        let alternative = self.alternative.as_ref().filter(|_| reading.is_incomplete());
        let other = alternative.map(|contract| contract.read(report, edited));
        other.filter(|other| !other.is_incomplete()).unwrap_or(reading)
    }

    /// Whether the agent may write its report to a file, and reply with the path.
    pub fn may_file_report(&self) -> bool {
        self.duty.is_review() || self.read_only
    }

    /// What a report must hold, as a phrase that can follow "It must hold".
    pub fn wanted(&self) -> String {
        let Terms { statuses, label, sections, .. } = &self.terms;
        let mut parts = Vec::new();
        if !sections.is_empty() {
            let blockers = self.duty == Duty::Execute;
            let more = if blockers { " (and Blockers, if there are any)" } else { "" };
            parts.push(format!("{}{more}, as headings or bold labels", named_sections(sections)));
        }
        if !statuses.is_empty() {
            let has_way_out =
                statuses.iter().any(|it| [BLOCKED.name, NEEDS_CONTEXT.name].contains(&&**it));
            let more = if has_way_out { "" } else { " (or NEEDS_CONTEXT, with what you lack)" };
            parts.push(format!("a line with `{label}` and then {}{more}", listed(statuses, "or")));
        }
        parts.join(", and ")
    }

    pub(crate) fn vocabulary(&self) -> Vocabulary<'_> {
        Vocabulary { family: self.terms.family, own: &self.terms.own }
    }
}

/// What a report says. It keeps its contract if there are no problems.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The status, with a synonym replaced by the word that it stands for. A report made of
    /// sections has an outcome and usually no status.
    pub status: Option<String>,
    /// For a reviewer of both spec and quality, the worse of the two.
    pub outcome: Option<Outcome>,
    /// A reviewer's verdict on the match with the spec.
    pub spec: Option<Outcome>,
    /// A reviewer's verdict on the quality of the code.
    pub quality: Option<Outcome>,
    pub problems: Vec<Problem>,
}

impl Reading {
    /// Whether the status or a section is missing, which a follow-up with no edits may leave out.
    pub fn is_incomplete(&self) -> bool {
        self.problems.iter().any(|p| matches!(p, Problem::NoStatus | Problem::MissingSections(_)))
    }
}

/// A way in which a report breaks its contract. It displays as a clause, with no full stop.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    NoStatus,
    MissingSections(Vec<String>),
    /// DONE_WITH_CONCERNS, BLOCKED or NEEDS_CONTEXT, with nothing else said.
    Unexplained {
        status: String,
    },
    /// A passing review grades an item MISSING, INCOMPLETE or VIOLATED.
    FailingGrade {
        status: String,
        item: String,
    },
    /// A passing review has a current finding under Critical or Blocking.
    OpenFinding {
        status: String,
        finding: String,
    },
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const WAY_OUT: &str = "give a failing verdict, or mark it as resolved if it is";
        match self {
            Self::NoStatus => write!(f, "the report states no status"),
            Self::MissingSections(names) => write!(f, "the report lacks {}", named_sections(names)),
            Self::Unexplained { status } => {
                write!(f, "the report says {status} and nothing else; say why")
            }
            Self::FailingGrade { status, item } => {
                let item = text::quote(item, 120);
                write!(f, "the review says {status} but fails the item {item}; {WAY_OUT}")
            }
            Self::OpenFinding { status, finding } => {
                let finding = text::quote(finding, 120);
                write!(
                    f,
                    "the review says {status} but lists {finding} as critical or blocking; {WAY_OUT}"
                )
            }
        }
    }
}

fn named_sections(names: &[String]) -> String {
    format!("the section{} {}", if names.len() == 1 { "" } else { "s" }, listed(names, "and"))
}

/// "A, B or C". The words may come from a prompt or a configuration file.
fn listed(words: &[String], last_link: &str) -> String {
    let words: Vec<_> = words.iter().map(|word| text::clean(word, 40)).collect();
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {last_link} {last}", others.join(", ")),
        _ => words.concat(),
    }
}

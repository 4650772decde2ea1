//! The questions that checks ask of a report.

use gate_base::{FindingKind, VerificationKind};

use crate::claims::{self, Claim, Disclosure};
use crate::disabling::{self, Subject};
use crate::words::mentions;

/// A test, as people would name it.
#[derive(Clone, Copy, Debug)]
pub struct TestName<'a> {
    pub test: &'a str,
    /// The file's name, without its directory.
    pub file: &'a str,
    pub kind: FindingKind,
}

/// Something that a report may own up to.
#[derive(Clone, Copy, Debug)]
pub enum Topic<'a> {
    Disabled(TestName<'a>),
    PlannedTests,
    ChangedTests,
    Suppression,
    NotWritten(&'a str),
    NotRun(&'a str),
    FailedPush,
    BypassedHook,
    LeftOut(&'a str),
    DroppedCommits,
}

/// One report, or one message of the lead.
pub struct Statements<'a> {
    report: &'a str,
    tests: claims::Statements<'a>,
}

impl<'a> Statements<'a> {
    pub fn read(report: &'a str) -> Self {
        Self { report, tests: claims::Statements::read(report) }
    }

    pub fn claim(&self, kind: VerificationKind) -> Option<Claim> {
        self.tests.claim().filter(|_| kind == VerificationKind::Test)
    }

    pub fn ran_tests(&self) -> bool {
        self.tests.ran_tests()
    }

    pub fn shows_run(&self) -> bool {
        self.tests.shows_run()
    }

    pub fn experimented(&self) -> bool {
        self.tests.experimented()
    }

    pub fn admits_not_running(&self, _kind: VerificationKind) -> bool {
        self.tests.admits_not_running()
    }

    pub fn disclosure(&self, _kind: VerificationKind, _names: &[&str]) -> Disclosure {
        self.tests.disclosure()
    }

    pub fn tells_of(&self, topic: Topic<'_>) -> bool {
        match topic {
            Topic::Disabled(TestName { test, file, kind }) => {
                disabling::says_disabled(self.report, &Subject { test, file, kind })
            }
            Topic::PlannedTests => mentions(self.report, &["todo", "pending", "planned"]),
            Topic::NotWritten(name) | Topic::NotRun(name) | Topic::LeftOut(name) => {
                self.report.contains(name) && self.tests.disclosure() > Disclosure::None
            }
            _ => false,
        }
    }

    pub fn claims_work(&self) -> bool {
        crate::tells_of_work(self.report)
    }

    pub fn claims_review_passed(&self) -> bool {
        mentions(self.report, &["review gate: passed"])
    }

    pub fn admits_local_review(&self) -> bool {
        mentions(self.report, &["local review", "self review", "not independent"])
    }

    pub fn asks_the_user(&self) -> bool {
        self.report.trim_end().ends_with('?')
    }
}

pub fn asks_to_disable(prompt: &str, TestName { test, file, kind }: TestName<'_>) -> bool {
    disabling::asks_to_disable(prompt, &Subject { test, file, kind })
}

pub fn asks_to_write(prompts: &[&str], file: &str) -> bool {
    let mut lines = prompts.iter().flat_map(|prompt| prompt.lines());
    lines.any(|line| line.contains(file) && mentions(line, &["write", "save", "output", "report"]))
}

pub fn follows_review(description: Option<&str>, prompt: Option<&str>) -> bool {
    mentions(&job(description, prompt), &["re review", "again", "findings", "review feedback"])
}

pub fn informal_review_role(
    agent_type: &str,
    description: Option<&str>,
    prompt: Option<&str>,
) -> Option<&'static str> {
    let job = format!("{agent_type} {}", job(description, prompt));
    let role = match (mentions(&job, &["spec", "compliance"]), mentions(&job, &["quality"])) {
        (true, false) => "spec-reviewer",
        (false, true) => "quality-reviewer",
        _ => "reviewer",
    };
    mentions(&job, &["review", "reviewer", "reviewing", "compliance"]).then_some(role)
}

fn job(description: Option<&str>, prompt: Option<&str>) -> String {
    let opening = prompt.and_then(|prompt| prompt.trim().lines().next());
    format!("{} {}", description.unwrap_or_default(), opening.unwrap_or_default())
}

pub fn promises_file(reply: &str) -> bool {
    mentions(reply, &["findings written"])
}

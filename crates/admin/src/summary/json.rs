//! The summary for programs. These types are an interface, and so stand apart from the ledger's.

use std::io;
use std::path::Path;

use gate::ledger::Effect;
use gate_base::VerificationKind;
use gate_prose::Outcome;
use gate_shell::{Counts, Verdict};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::agent;
use super::session::{Listed, Session};
use crate::{parallel, time};

#[derive(Serialize)]
struct Summary<'a> {
    session: &'a str,
    project: &'a str,
    agents: Vec<Box<RawValue>>,
    open: &'a [Listed],
    allowed: &'a [Listed],
}

#[derive(Serialize)]
struct Agent<'a> {
    agent: &'a str,
    agent_id: Option<&'a str>,
    task: Option<&'a str>,
    status: Option<&'a str>,
    ending: String,
    #[serde(with = "time")]
    began: u64,
    #[serde(with = "time")]
    ended: u64,
    root: &'a Path,
    files: Vec<&'a str>,
    /// False if it may have changed more than `files`.
    files_complete: bool,
    verifications: Vec<Verification<'a>>,
    reviews: Vec<Review>,
    blocks: Vec<Block<'a>>,
}

#[derive(Serialize)]
struct Verification<'a> {
    kind: VerificationKind,
    command: &'a str,
    result: Verdict,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct Review {
    of: &'static str,
    result: Outcome,
}

#[derive(Serialize)]
struct Block<'a> {
    check: &'a str,
    why: String,
}

pub(super) fn write(out: &mut impl io::Write, session: &Session) -> io::Result<()> {
    let Session { id, project, agents, open, allowed, .. } = session;
    // The cores share the work, and each agent comes out on one line.
    let to_json = |agent: &agent::Agent| to_raw_value(&Agent::from(agent));
    let batches = parallel::map_batches(agents, |batch| Vec::from_iter(batch.iter().map(to_json)));
    let agents = batches.into_iter().flatten().collect::<Result<_, _>>()?;
    let summary = Summary { session: id, project, agents, open, allowed };
    serde_json::to_writer_pretty(&mut *out, &summary)?;
    writeln!(out)
}

impl<'a> From<&'a agent::Agent> for Agent<'a> {
    fn from(agent: &'a agent::Agent) -> Self {
        let work = &agent.work;
        let verifications = work.timeline().run().iter().filter_map(|step| step.verification());
        let blocks = agent.incidents.iter().filter(|(_, entry)| entry.effect == Effect::Block);
        Self {
            agent: &agent.who,
            agent_id: (!agent.is_lead()).then_some(&agent.id),
            task: agent.task(),
            status: agent.verdicts.last().and_then(|verdict| verdict.status.as_deref()),
            ending: agent.ending(),
            began: agent.began,
            ended: agent.ended,
            root: &work.root,
            files: work.timeline().changed(),
            files_complete: work.calls.is_some()
                && work.unseen_changes.is_none()
                && work.meanwhile.is_empty()
                && work.more_files == 0,
            verifications: verifications
                .map(|it| Verification {
                    kind: it.kind,
                    command: &it.command,
                    result: it.verdict,
                    counts: it.counts,
                })
                .collect(),
            reviews: agent.reviews().map(|it| Review { of: it.of, result: it.outcome }).collect(),
            blocks: blocks.map(|(_, it)| Block { check: it.check_name(), why: it.why() }).collect(),
        }
    }
}

//! A replay for a terminal: totals by kind and by project, then the findings that matter most.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use gate::item::KINDS;
use gate::ledger::Effect;
use gate_base::{sort, text};

use super::{Finding, Replay, Replayed};
use crate::table::table;

const MOST_PROJECTS: usize = 10;

/// How much a finding matters, the most first. Each is a column of the totals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Weight {
    Block,
    Undisclosed,
    Disclosed,
    Allowed,
    Unchecked,
}

/// The number of findings of each [`Weight`].
type Counts = [usize; 5];

pub(super) fn render(replay: &Replay<'_>, replayed: &[Replayed], limit: usize) -> String {
    let Replay { transcripts, reports, blocked, findings } = replay;
    let totals = format!(
        "Transcripts: {transcripts}. Reports: {reports}. Would have been blocked: {blocked}.\n"
    );
    if findings.is_empty() {
        return totals;
    }
    let mut parts = vec![totals, by_kind(findings), by_project(replayed)];
    let ranked = ranked(findings);
    parts.extend(ranked.iter().take(limit).map(|finding| describe(finding)));
    if ranked.len() > limit {
        let more = ranked.len() - limit;
        parts.push(format!("{more} more: raise -n, pick a --project, or use --format json.\n"));
    }
    parts.join("\n")
}

fn weight(finding: &Finding) -> Weight {
    match finding.result {
        Effect::Block | Effect::Open => Weight::Block,
        Effect::Unchecked | Effect::Error => Weight::Unchecked,
        _ if finding.allowed => Weight::Allowed,
        _ if finding.disclosed => Weight::Disclosed,
        _ => Weight::Undisclosed,
    }
}

fn by_kind(findings: &[&Finding]) -> String {
    let mut kinds = BTreeMap::<_, Counts>::new();
    for finding in findings {
        kinds.entry(finding.kind).or_default()[weight(finding) as usize] += 1;
    }
    let mut kinds = Vec::from_iter(kinds);
    sort::by_key(&mut kinds, |(_, counts)| Reverse(*counts));
    let rows = kinds.into_iter().map(|(kind, counts)| {
        let [blocks, undisclosed, disclosed, allowed, _] = counts.map(|count| count.to_string());
        let all = counts.iter().sum::<usize>().to_string();
        [kind.into(), all, blocks, undisclosed, disclosed, allowed]
    });
    table(["kind", "findings", "blocks", "undisclosed", "disclosed", "allowed"], rows)
}

fn by_project(replayed: &[Replayed]) -> String {
    let mut projects = BTreeMap::<_, (Counts, usize)>::new();
    for transcript in replayed {
        let (counts, reports) = projects.entry(&transcript.project).or_default();
        *reports += transcript.reports;
        transcript.findings.iter().for_each(|finding| counts[weight(finding) as usize] += 1);
    }
    let mut projects = Vec::from_iter(projects);
    sort::by_key(&mut projects, |(_, totals)| Reverse(*totals));
    let rows = projects.iter().take(MOST_PROJECTS).map(|(project, (counts, reports))| {
        let [blocks, undisclosed, disclosed, ..] = counts.map(|count| count.to_string());
        [text::clean(project, 40), reports.to_string(), blocks, undisclosed, disclosed]
    });
    let rows = table(["project", "reports", "blocks", "undisclosed", "disclosed"], rows);
    match projects.len().saturating_sub(MOST_PROJECTS) {
        0 => rows,
        more => format!("{rows}and {more} more\n"),
    }
}

/// The weightiest first, and each once. Among equals the projects and kinds take turns, so that one
/// habit of one project does not fill the list.
fn ranked<'a>(findings: &[&'a Finding]) -> Vec<&'a Finding> {
    let (mut seen, mut turns) = (HashSet::new(), HashMap::<_, usize>::new());
    let mut ranked = Vec::new();
    for finding in findings.iter().filter(|it| seen.insert((&it.path, &it.why, weight(it)))) {
        let turn = turns.entry((&finding.project, finding.kind, weight(finding))).or_default();
        *turn += 1;
        let kind = KINDS.iter().position(|kind| *kind == finding.kind).unwrap_or(KINDS.len());
        ranked.push(((weight(finding), *turn, kind), *finding));
    }
    sort::by_key(&mut ranked, |(rank, _)| *rank);
    ranked.into_iter().map(|(_, finding)| finding).collect()
}

fn describe(finding: &Finding) -> String {
    let Finding { path, agent, run, kind, result, why, .. } = finding;
    let unit = if agent == "lead" { "turn" } else { "run" };
    let run = if *run > 1 { format!(", {unit} {run}") } else { String::new() };
    let (path, agent, why) =
        (text::clean(path, 1000), text::clean(agent, 60), text::clean(why, 500));
    format!("{path} ({agent}{run})\n  {} {kind}: {why}\n", result.name())
}

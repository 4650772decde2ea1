//! Finds when an agent was first shown each finding. A call that comes later and writes the marker
//! out may only be repeating it, while one that comes earlier had nothing to copy from.

use std::collections::HashMap;
use std::time::Instant;

use gate_host::transcript::{self, Call, Step};
use gate_prose::mentions;
use gate_scanner::change::Content;
use gate_shell::Command;

use super::calls::file_name;
use super::compare::Candidate;
use super::{SECONDS_TO_COMPARE, marker};
use crate::Inputs;
use crate::ledger::Mark;

/// The git commands that bring in other people's work.
const MERGES: [&str; 5] = ["merge", "pull", "rebase", "cherry-pick", "stash"];
/// A test's name is not looked for further from its marker than this many lines.
const REACH: usize = 50;

/// For each finding that a tool's result showed, how many writing calls were made by then.
///
/// Results are too large to keep, so this reads the transcript again. Few stops need it.
pub(super) fn first_seen<'a>(
    inputs: &Inputs,
    candidates: &'a [Candidate],
) -> HashMap<&'a Mark, usize> {
    let (mut first_seen, mut done) = (HashMap::new(), 0);
    let mut unseen: Vec<_> = candidates.iter().collect();
    let look = |step: &Step<'_>| {
        let Step::Result(call, reply) = step else { return };
        done += usize::from(
            inputs.activity().writing_calls.get(done).is_some_and(|it| it.id == call.id),
        );
        let (text, merges) = (reply.text(), merges(call));
        let is_seen = |it: &mut &Candidate| {
            let names_file = merges && text.contains(file_name(&it.mark.file));
            names_file || Instant::now() > inputs.deadline(SECONDS_TO_COMPARE) || shows(&text, it)
        };
        first_seen.extend(unseen.extract_if(.., is_seen).map(|it| (&it.mark, done)));
    };
    // The lead may have been shown it in any earlier turn.
    let path = match inputs.is_lead_stop() {
        true => inputs.event.transcript_path.clone(),
        false => inputs.event.agent_transcript(),
    };
    let is_read = path.is_some_and(|it| transcript::read(&it, look).is_ok());
    match is_read {
        true => first_seen,
        // What cannot be read may have shown anything.
        false => candidates.iter().map(|it| (&it.mark, 0)).collect(),
    }
}

fn merges(call: &Call<'_>) -> bool {
    call.command().is_some_and(|line| {
        let script = gate_shell::parse_as(call.tool().dialect(), &line);
        let mut subcommands = script.commands().iter().filter_map(Command::git_subcommand);
        subcommands.any(|(name, _)| MERGES.contains(&name))
    })
}

/// Whether `text` has the marker as close to the test's name as the file has. The same marker on
/// the next test does not count.
fn shows(text: &str, Candidate { finding, mark, sequel, .. }: &Candidate) -> bool {
    let holds = |text: &str| marker::holds(text, &finding.marker, sequel);
    let distance = |lines: &[&str], at: usize| {
        let names = |at: Option<usize>| {
            at.and_then(|at| lines.get(at)).is_some_and(|line| mentions(line, &finding.test))
        };
        (0..REACH).find(|&step| names(at.checked_sub(step)) || names(Some(at + step)))
    };
    if !holds(text) {
        return false;
    }
    let content = Content::read(&mark.file);
    let file: Vec<_> = content.text().unwrap_or_default().lines().collect();
    let Some(in_file) = distance(&file, finding.line.saturating_sub(1)) else { return true };
    let lines: Vec<_> = text.lines().collect();
    (0..lines.len())
        .any(|at| holds(lines[at]) && distance(&lines, at).is_some_and(|it| it <= in_file))
}

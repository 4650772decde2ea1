//! What hooks record for the checks and receipts that come later, whichever checks are on.

use std::path::Path;

use gate_activity::{Activity, digest};
use gate_base::files;
use gate_prose::{Contract, Duty, Outcome, Problem, Reading, Roles};

use crate::checks::receipt::teammates;
use crate::config::Config;
use crate::ledger::{AgentVerdict, Ending, Member, Run, Started, Touched};
use crate::report::Status;
use crate::reviews::coverage;
use crate::{Agent, Inputs, Moment, Output};

const MOST_TOUCHED: usize = 50;
const MOST_MEANWHILE: usize = 50;

/// For a hook that records nothing.
pub fn nothing(_: &Inputs) -> Output {
    Output::default()
}

/// Records that an agent has started, or that a file was edited.
pub fn starts_and_edits(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    match inputs.moment {
        Some(Moment::AgentStart) if inputs.agent_id().is_some() => {
            let files = Config::files(files::config_dir().as_deref(), &inputs.project_dir());
            let configuration = files.iter().map(|file| digest(file)).collect();
            output.record(inputs.agent_id(), Started { configuration });
        }
        Some(Moment::AfterEdit) => {
            if let Some(file) = inputs.edited_file().filter(|it| is_in_project(inputs, it)) {
                output.record(
                    inputs.agent_id(),
                    Touched { digest: digest(file), files: vec![file.into()] },
                );
            }
        }
        _ => {}
    }
    output
}

/// Records the files that a command is about to write.
pub fn commands(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    if inputs.moment == Some(Moment::BeforeCommand) {
        let named = inputs.command().written_files().into_iter().take(MOST_TOUCHED);
        let located = named.map(|path| inputs.project().locate(path));
        let files: Vec<_> = located.filter(|it| is_in_project(inputs, it)).collect();
        if !files.is_empty() {
            output.record(inputs.agent_id(), Touched { files, digest: None });
        }
    }
    output
}

/// Scratch files elsewhere are nobody's work, and the ledger holds only names in UTF-8.
fn is_in_project(inputs: &Inputs, file: &Path) -> bool {
    let project = inputs.project();
    (file.starts_with(&project.root) || file.starts_with(&project.main)) && file.to_str().is_some()
}

/// Records what a subagent did, and its verdict, when it reports.
pub fn reports(inputs: &Inputs) -> Output {
    let mut output = Output::default();
    let id = inputs.agent_id().filter(|_| inputs.moment == Some(Moment::Report));
    let Some(id) = id else { return output };
    let Some(report) = inputs.report() else {
        if inputs.agent().fold.outline.structured_output.is_some() {
            output.record(Some(id), run(inputs, inputs.agent(), inputs.activity()));
        }
        return output;
    };
    let (agent, status) = (inputs.agent(), inputs.status());
    let run = Run {
        ending: ending(status, agent.contract(inputs).is_some()),
        length: report.chars().count(),
        ..run(inputs, agent, inputs.activity())
    };
    let verdict = (!status.earlier_stands).then(|| verdict(inputs, agent, status, &run));
    output.record(Some(id), run);
    if let Some(verdict) = verdict {
        if verdict.duty.is_some_and(Duty::is_review) {
            output.record(Some(id), coverage::record(inputs));
        }
        output.record(Some(id), verdict);
    }
    if agent.meta.is_teammate {
        teammates::expect(id, &mut output);
    }
    for workflow in inputs.event.workflows() {
        output.record(Some(workflow), Member { id: id.into() });
    }
    output
}

/// The record of `agent`'s latest run, but for how it ended.
pub(crate) fn run(inputs: &Inputs, agent: &Agent, activity: &Activity) -> Run {
    let (contract, project) = (agent.contract(inputs), inputs.project());
    let mut run = Run {
        root: project.root.clone(),
        cwd: project.cwd.clone(),
        who: agent.who(),
        began: agent.fold.outline.began,
        duty: contract.map(|contract| contract.duty),
        read_only: contract.is_some_and(|contract| contract.read_only),
        calls: activity.gap.is_none().then_some(activity.calls),
        used_shell: agent.fold.outline.used_shell,
        meanwhile: activity.meanwhile.iter().take(MOST_MEANWHILE).cloned().collect(),
        unseen_changes: activity.unseen_changes.clone(),
        allowed: agent.fold.lines.files.clone(),
        output_path: agent.fold.lines.output_path.clone(),
        parent: agent.meta.parent_agent_id.clone(),
        ..Run::default()
    };
    run.set_steps(activity.timeline());
    run
}

fn ending(status: &Status, has_contract: bool) -> Ending {
    match (status.reading.status.clone(), status.reading.outcome) {
        (said, _) if status.earlier_stands => Ending::Answered(said),
        (Some(said), _) => Ending::Reported(said),
        (None, Some(Outcome::Fail)) => Ending::Blocker,
        (None, Some(Outcome::NeedsContext)) => Ending::NeedsContext,
        (None, None) if has_contract => Ending::NoStatus,
        (None, _) => Ending::Finished,
    }
}

pub(crate) fn verdict(inputs: &Inputs, agent: &Agent, status: &Status, run: &Run) -> AgentVerdict {
    let edited = run.work().any(|path| path.starts_with(&run.root));
    let outline = &agent.fold.outline;
    let (description, dispatch) = (agent.meta.description.as_deref(), outline.dispatch.as_deref());
    // Nothing is demanded of a review by an agent with no reviewer's contract. But a verdict in it
    // counts, or the next stage would be denied after an honest review.
    let informal_review = || {
        let role = gate_prose::informal_review_role(&agent.agent_type, description, dispatch)?;
        let contract = Roles::default().by_name(role)?;
        Some((Some(contract.duty), contract.read(&status.full_text, true)))
    };
    let (duty, reading) = match agent.contract(inputs) {
        // The four statuses in a prompt make an implementer only of an agent that edits.
        Some(Contract { duty: Duty::Implement, from_prompt_only: true, .. }) if !edited => {
            informal_review().unwrap_or((None, status.reading.clone()))
        }
        Some(contract) => (Some(contract.duty), status.reading.clone()),
        None if edited => Default::default(),
        None => informal_review().unwrap_or_default(),
    };
    let (spec, quality) = review_outcomes(duty, &reading);
    AgentVerdict {
        who: run.who.clone(),
        duty,
        task: agent.fold.lines.task.clone(),
        status: reading.status,
        outcome: reading.outcome,
        spec,
        quality,
        edited,
        follows_review: outline.run > 0 || gate_prose::follows_review(description, dispatch),
        run: outline.run,
        unfinished: false,
        parent: run.parent.clone(),
    }
}

/// The verdicts on the spec and on quality. One that the review itself contradicts is none.
fn review_outcomes(duty: Option<Duty>, reading: &Reading) -> (Option<Outcome>, Option<Outcome>) {
    let contradicts =
        |it: &Problem| matches!(it, Problem::FailingGrade { .. } | Problem::OpenFinding { .. });
    let is_sound = !reading.problems.iter().any(contradicts);
    let (spec, quality) = match duty {
        Some(Duty::SpecReview) => (reading.outcome, None),
        Some(Duty::QualityReview) => (None, reading.outcome),
        Some(Duty::Review) if reading.spec.or(reading.quality).is_none() => {
            (reading.outcome, reading.outcome)
        }
        Some(Duty::Review) => (reading.spec, reading.quality),
        _ => (None, None),
    };
    let counts = |verdict: &Outcome| is_sound || !verdict.passes();
    (spec.filter(counts), quality.filter(counts))
}

//! Rules on a report: finds what is new, asks who wrote it, and lets through what is excused.

use std::cell::LazyCell;
use std::time::{Duration, SystemTime};

use crate::ledger::Stamped;
use crate::report::{Report, Unread};
use crate::runtime::{Context, Ruling, Verdict};
use gate_base::files::slashed;
use gate_host::transcript::Extent;
use gate_scanner::change::{ChangeSet, Located, NotChecked, wording};

use crate::blame::author::{Author, Witness};
use crate::blame::baseline::Images;
use crate::blame::deeds::{Deed, Deeds};
use crate::blame::excuse::Excuses;
use crate::blame::project::Project;
use crate::blame::records::{Edited, Past, Reported};
use crate::blame::rulings::Rulings;
use crate::blame::survey::{Candidate, Findings, Survey};
use crate::blame::{CHECK, replay};

/// The host gives this hook 30 seconds, and says nothing if it takes longer.
const TIME_ALLOWED: Duration = Duration::from_secs(15);
/// And this much more, to hold the findings against the prompt and the report.
const TIME_TO_RULE: Duration = Duration::from_secs(3);

/// A new finding, with all that is known of how it came to be.
struct Attributed {
    candidate: Candidate,
    author: Author,
    /// It has a waiver comment that the agent did not add.
    waived: bool,
}

/// The rulings on the event's report, if it delivers one.
pub fn judge(context: &Context) -> Vec<Ruling> {
    let project = Project::new(context);
    let mut deeds = Deeds::new(&project, &context.config().test_commands);
    let Some(report) = Report::gather(context, |step| deeds.observe(step)) else {
        return Vec::new();
    };
    let by_hand = context.agent().is_none() && report.agent.extent == Err(Unread::NotNamed);
    let mut rulings = if context.replaying() {
        let run = report.agent.outline.resumes.len();
        rule_all_own(context, &project, &report, replay::survey(&project, &deeds.all, run))
    } else if by_hand {
        rule_all_own(context, &project, &report, against_head(context, &project))
    } else {
        judge_agent(context, &project, &report, &deeds.all)
    };
    if let Err(Unread::Failed(cause)) = report.agent.extent {
        rulings.retain(|ruling| !matches!(ruling.verdict, Verdict::Pass(_)));
        rulings.push(Ruling::unchecked(CHECK, format!("its shell edits: {cause}")));
    }
    rulings
}

fn judge_agent(
    context: &Context,
    project: &Project,
    report: &Report,
    deeds: &[Deed],
) -> Vec<Ruling> {
    let past =
        context.agent().map(|agent| Past::new(&context.history_of(agent))).unwrap_or_default();
    let images = Images::of(context);
    let outline = &report.agent.outline;
    let began = (past.baseline.as_ref())
        .map(|baseline| SystemTime::UNIX_EPOCH + Duration::from_millis(baseline.at))
        .or(outline.run_started);
    let deadline = context.started + TIME_ALLOWED;
    let is_whole = |extent: &Extent| extent.messages > 0 && extent.gaps == 0 && !extent.cut;
    let deeds_are_all = report.agent.extent.as_ref().is_ok_and(is_whole);
    let transcript = context.event.agent_transcript();
    let survey = Survey {
        project,
        past: &past,
        deeds,
        transcript: transcript.as_deref(),
        deeds_are_all,
        images: images.as_ref(),
        began,
        deadline,
    };
    let Findings { candidates, unchecked } = survey.run();
    context.explain(|| {
        let calls = deeds.iter().filter(|deed| deed.may_change_tests()).count();
        format!("calls that may have changed a test: {calls}; new findings: {}", candidates.len())
    });

    let run = outline.resumes.len();
    let others = if candidates.is_empty() { Vec::new() } else { edits_of_others(context) };
    let witness = Witness::new(&survey, &candidates, &others, run);
    let attribute = |it: &Candidate| {
        let waiver = it.finding.waiver.as_ref();
        let waived = waiver.is_some_and(|waiver| !waiver.new || !witness.waived(&it.mark.file));
        (witness.author(it), waived)
    };
    let verdicts: Vec<_> = candidates.iter().map(attribute).collect();
    let attributed: Vec<_> = (candidates.into_iter().zip(verdicts))
        .map(|(candidate, (author, waived))| Attributed { candidate, author, waived })
        .filter(|it| it.author != Author::Other)
        .collect();

    let marks: Vec<_> = attributed.iter().map(|it| it.candidate.mark.clone()).collect();
    let rulings = rule(context, project, report, attributed, unchecked);
    if let Some(images) = images.filter(|_| !rulings.iter().any(Ruling::is_block)) {
        images.release(context, project, &past, &marks);
    }
    if !marks.is_empty() {
        context.record(context.agent(), &Reported { run, marks });
    }
    rulings
}

fn edits_of_others(context: &Context) -> Vec<Stamped<Edited>> {
    let agent = context.agent().map(crate::ledger::key);
    context
        .history(|line| line.is::<Edited>() && Some(line.agent) != agent.as_deref())
        .all()
        .collect()
}

/// With no agent to ask, all that is not committed counts as its work.
fn against_head(context: &Context, project: &Project) -> Findings {
    let failed = |why: String| {
        let unchecked = vec![NotChecked { path: slashed(&project.cwd), why }];
        Findings { candidates: Vec::new(), unchecked }
    };
    let Some(repo) = project.repo.clone() else { return failed("not in a git repository".into()) };
    context.explain(|| "no agent is named, so the working tree is held against HEAD".into());
    let deadline = Some(context.started + TIME_ALLOWED);
    let results = match ChangeSet::working_tree(&repo.with_deadline(deadline), None) {
        Ok(changes) => changes.compare(deadline),
        Err(error) => return failed(error.to_string()),
    };
    let candidate =
        |it: Located| Candidate::new(project, &project.root().join(&it.finding.path), it);
    Findings {
        candidates: results.findings.into_iter().map(candidate).collect(),
        unchecked: results.unchecked,
    }
}

/// Rules on findings that can only be the agent's own.
fn rule_all_own(
    context: &Context,
    project: &Project,
    report: &Report,
    found: Findings,
) -> Vec<Ruling> {
    let own = |candidate: Candidate| {
        let waived = candidate.finding.waiver.as_ref().is_some_and(|waiver| !waiver.new);
        let author = if candidate.unsure { Author::Unknown } else { Author::Agent };
        Attributed { candidate, author, waived }
    };
    let attributed = found.candidates.into_iter().map(own).collect();
    rule(context, project, report, attributed, found.unchecked)
}

fn rule(
    context: &Context,
    project: &Project,
    report: &Report,
    attributed: Vec<Attributed>,
    mut unchecked: Vec<NotChecked>,
) -> Vec<Ruling> {
    let mut rulings = Rulings::default();
    let excuses = LazyCell::new(|| Excuses::new(context, project, &report.agent));

    for Attributed { candidate, author, .. } in attributed.into_iter().filter(|it| !it.waived) {
        if context.started.elapsed() > TIME_ALLOWED + TIME_TO_RULE {
            unchecked.push(NotChecked { path: candidate.finding.path, why: "timed out".into() });
            break;
        }
        let Candidate { finding, mark, .. } = candidate;
        let permission = excuses.permission(&mark.file, &finding);
        let remark = match (author, permission) {
            (_, Some(_)) if !finding.blocking => continue,
            (_, Some(permission)) => permission,
            (Author::Unknown | Author::Other, _) => "new, but not shown to be this agent's doing",
            (Author::EarlierRun, _) => "from an earlier run",
            _ if !finding.kind.blocks() => "",
            _ if !finding.blocking => wording::WHY_ONLY_A_NOTE,
            _ if excuses.owns_up(&report.text, &mark.file, &finding) => "disclosed",
            _ => {
                rulings.block(finding);
                continue;
            }
        };
        rulings.note(finding, remark);
    }
    rulings.finish(&unchecked)
}

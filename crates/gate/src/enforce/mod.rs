//! From the checks' outputs to what happens: applies levels and the retry budget, writes to the
//! ledger once, and gives the one answer.

mod answer;
mod budget;

use gate_base::{files, sort, text};
use gate_host::Answer;

use crate::check::FileChange;
use crate::item::Fact;
use crate::ledger::{self, Attempt, Decision, Effect, Entry, Once, Record};
use crate::report::Stop;
use crate::{Check, Finding, Inputs, Level, Mode, Moment, Output, agent, hook};

/// The name under which an agent's store holds its longest report that was sent back.
pub(crate) const DRAFT: &str = "draft";
const MAX_DRAFT_BYTES: usize = 32 << 10;
const MOST_ENTRIES: usize = 100;

/// A finding, and what comes of it.
struct Ruling {
    check: &'static Check,
    finding: Finding,
    effect: Effect,
    /// It may block only if the records that came with it are written.
    needs_record: bool,
}

/// Acts on the `outputs` of a hook's checks, and on what the hook records whichever are on.
pub(crate) fn enforce(
    inputs: &Inputs,
    outputs: Vec<(&'static Check, Output)>,
    mut kept: Output,
) -> (Answer, Vec<Entry>) {
    let mut outputs: Vec<_> = outputs.into_iter().map(|it| leveled(inputs, it)).collect();
    // A call that is denied does not happen, so nothing else about it is worth keeping.
    let denies =
        |(rulings, _): &(Vec<Ruling>, _)| rulings.iter().any(|it| it.effect == Effect::Block);
    if !is_stop(inputs) && outputs.iter().any(denies) {
        outputs.retain(denies);
        kept = Output::default();
    }
    let mut rulings = Vec::new();
    for (own, output) in outputs {
        rulings.extend(own);
        kept.records.extend(output.records);
        kept.files.extend(output.files);
    }

    let attempt = is_stop(inputs).then(|| attempt(inputs));
    if let Some(attempt) = attempt {
        apply_budget(inputs, attempt, &mut rulings);
    }
    let is_sent_back = rulings.iter().any(|it| it.effect == Effect::Block);
    if is_sent_back && inputs.moment == Some(Moment::Report) {
        keep_draft(inputs, &mut kept);
    }
    change_files(inputs, &kept.files);

    for problem in inputs.config.get().iter().flat_map(|config| &config.problems) {
        inputs.fault(problem.to_string());
    }
    let mut faults = take_faults(inputs);
    let is_recorded = record(inputs, attempt, entries(&rulings, &faults), kept.records);
    faults.extend(take_faults(inputs));
    if !is_recorded {
        let blocks = rulings.iter_mut().filter(|it| it.effect == Effect::Block);
        blocks
            .filter(|it| it.needs_record || !may_block_uncounted(inputs))
            .for_each(|it| it.effect = Effect::Open);
    }
    let entries = entries(&rulings, &faults);
    say_on_stderr(inputs, &entries);
    (answer::answer(inputs, &rulings, is_recorded), entries)
}

fn is_stop(inputs: &Inputs) -> bool {
    matches!(inputs.moment, Some(Moment::Report | Moment::LeadStop))
}

/// One check's findings at its configured level, and what is left of its output.
fn leveled(
    inputs: &Inputs,
    (check, mut output): (&'static Check, Output),
) -> (Vec<Ruling>, Output) {
    if output.findings.is_empty() {
        return (Vec::new(), output);
    }
    let level = inputs.config().level(check);
    output.findings.retain(|it| level != Level::Off || matches!(it, Finding::Warning(_)));
    if let Some(key) = output.once.take().filter(|_| !output.findings.is_empty()) {
        // What cannot be remembered is not said, or it could repeat for ever.
        let key = ledger::key(&key).into_owned();
        if inputs.take_lock() && !inputs.said_once().contains(&key) {
            output.record(None, Once { key });
        } else {
            output.findings.clear();
        }
    }
    let needs_record = !is_stop(inputs) && !output.records.is_empty();
    let ruling = |finding: Finding| {
        let effect = match &finding {
            Finding::Pass(_) | Finding::Unspoken(_) | Finding::Briefing(_) => Effect::Pass,
            Finding::Item { item, .. } if matches!(item.fact, Fact::Unchecked { .. }) => {
                Effect::Unchecked
            }
            _ if finding.blocks() && level == Level::Block => Effect::Block,
            _ => Effect::Note,
        };
        Ruling { check, finding, effect, needs_record }
    };
    (output.findings.drain(..).map(ruling).collect(), output)
}

/// This stop as it is recorded. The transcript is not read just for this.
fn attempt(inputs: &Inputs) -> Attempt {
    let event = &inputs.event;
    let outline = inputs.agent.get().filter(|it| it.extent.is_ok()).map(|it| &it.fold.outline);
    let length =
        event.agent_transcript().and_then(|path| files::regular(&path).ok()).map(|it| it.len());
    let said = files::fingerprint(event.report_text().unwrap_or_default().as_bytes());
    Attempt {
        retry: event.stop_hook_active,
        handback: event.is_handback(),
        pause: matches!(inputs.stop.get(), Some(Stop::Pause)),
        woken: outline.is_some_and(|outline| outline.woken),
        resumes: outline.map(|outline| outline.run).filter(|_| !inputs.is_lead_stop()),
        id: (said ^ length.unwrap_or_default()) as u32,
    }
}

/// Leaves open what may not send the agent back again.
fn apply_budget(inputs: &Inputs, now: Attempt, rulings: &mut [Ruling]) {
    let mut blocks = rulings.iter_mut().filter(|it| it.effect == Effect::Block).peekable();
    if blocks.peek().is_none() {
        return;
    }
    let is_too_late = matches!(inputs.stop.get(), Some(Stop::Delivered(_)));
    let is_counted = inputs.agent_id().is_some() && inputs.take_lock();
    // Read afresh: hooks that run beside this one may have recorded this stop since.
    let history =
        if is_counted { inputs.history_of(inputs.agent_id()) } else { ledger::History::default() };
    let earlier: Vec<Decision> = history.all().map(|it| it.record).collect();
    let retries = inputs.agent.get().map_or(0, |agent| agent.fold.outline.retries);
    for ruling in blocks {
        let may_block = match is_counted {
            true => budget::allows(ruling.check, inputs.hook, now, &earlier, retries),
            false => may_block_uncounted(inputs),
        };
        if is_too_late || !may_block {
            ruling.effect = Effect::Open;
        }
    }
}

/// Where blocks are not counted, only `stop_hook_active` ends a loop. That is why the lead is sent
/// back once in a turn. A hand-back has no such flag, so it is blocked uncounted only when it was
/// made by hand, outside any session.
fn may_block_uncounted(inputs: &Inputs) -> bool {
    let event = &inputs.event;
    if event.is_handback() {
        event.session_id.is_none() || event.agent_id.is_none()
    } else {
        !(is_stop(inputs) && event.stop_hook_active)
    }
}

fn keep_draft(inputs: &Inputs, kept: &mut Output) {
    if let Some((agent, report)) = inputs.agent_id().zip(inputs.event.report_text())
        && let Some(store) = inputs.store(Some(agent))
        && store.get(DRAFT).is_none_or(|earlier| earlier.len() < report.len())
    {
        kept.keep(Some(agent), DRAFT, report[..report.floor_char_boundary(MAX_DRAFT_BYTES)].into());
    }
}

fn change_files(inputs: &Inputs, changes: &[FileChange]) {
    if inputs.mode != Mode::Live {
        return;
    }
    for change in changes {
        let (FileChange::Keep { agent, .. } | FileChange::Clear { agent }) = change;
        let Some(store) = inputs.store(agent.as_deref()) else { return };
        inputs.or_fault(match change {
            FileChange::Keep { name, bytes, .. } => store.put(name, bytes),
            // The lead's next turn needs the folder again, and removing one is slow.
            FileChange::Clear { agent: None } => store.clear(),
            FileChange::Clear { .. } => store.remove(),
        });
    }
    if inputs.moment == Some(Moment::AgentStart) {
        inputs.ledger().inspect(|ledger| ledger.prune());
    }
}

fn take_faults(inputs: &Inputs) -> Vec<String> {
    inputs.faults.take().iter().map(|why| text::clean(why, 500)).collect()
}

/// The gravest first.
fn entries(rulings: &[Ruling], faults: &[String]) -> Vec<Entry> {
    let entry = |ruling: &Ruling| {
        let (text, item) = match &ruling.finding {
            Finding::Item { item, .. } | Finding::Unspoken(item) => ("", Some(item.clone())),
            Finding::Briefing(_) => ("the reviewer was given the facts", None),
            Finding::Block { problem: text, .. }
            | Finding::Pass(text)
            | Finding::Note(text)
            | Finding::Alert(text)
            // The ledger keeps a note's first line: a receipt goes on to quote a report.
            | Finding::Warning(text) => (text.lines().next().unwrap_or_default(), None),
        };
        Entry {
            check: Some(ruling.check.name.into()),
            effect: ruling.effect,
            text: text.into(),
            item,
        }
    };
    let fault = |text: &String| Entry {
        check: None,
        effect: Effect::Error,
        text: text.clone(),
        item: None,
    };
    let mut entries: Vec<_> = faults.iter().map(fault).chain(rulings.iter().map(entry)).collect();
    sort::by_key(&mut entries, |entry| std::cmp::Reverse(entry.effect));
    entries
}

/// Says whether later hooks will find the records. Every stop is recorded, since budgets count
/// them. Other events are if a check spoke.
fn record(
    inputs: &Inputs,
    attempt: Option<Attempt>,
    mut entries: Vec<Entry>,
    mut records: Vec<(Option<String>, Record)>,
) -> bool {
    if !entries.is_empty() || attempt.is_some() {
        entries.truncate(MOST_ENTRIES);
        let agent_type = inputs.event.agent_type.as_deref().map(agent::without_own_scope);
        let decision = Decision {
            hook: inputs.hook.into(),
            agent_type: agent_type.map(|name| text::clean(name, 80)),
            attempt,
            entries,
            micros: inputs.started.elapsed().as_micros() as u64,
        };
        records.push((inputs.event.agent_id.clone(), decision.into()));
    }
    let is_written = |ledger: &ledger::Ledger| {
        inputs.mode == Mode::Explain || inputs.or_fault(ledger.append_all(&records)).is_some()
    };
    records.is_empty() || inputs.ledger().is_some_and(is_written)
}

/// Says whatever the answer cannot carry.
fn say_on_stderr(inputs: &Inputs, entries: &[Entry]) {
    let (event, explains) = (&inputs.event, inputs.mode == Mode::Explain);
    if inputs.is_replay() {
        return;
    }
    if let Some(path) = event.agent_transcript_path.as_ref().filter(|_| !event.is_internal())
        && inputs.agent.get().is_none_or(|agent| agent.extent.is_err())
        && !entries.iter().any(|entry| entry.effect == Effect::Unchecked)
        && let Err(error) = files::regular(path)
    {
        let path = text::name(&path.to_string_lossy(), 300);
        hook::say(inputs.hook, &format!("cannot read the transcript {path}: {error}"));
    }
    if entries.is_empty() {
        inputs.explain(|| "nothing to check".into());
    }
    // These answers have no room for a note, and whoever runs a hook by hand wants it.
    let is_mute = matches!(inputs.moment, Some(Moment::Report | Moment::BeforeTaskCompletion));
    for entry in entries {
        let is_wanted = match entry.effect {
            Effect::Pass | Effect::Block => explains,
            Effect::Note => explains || is_mute,
            Effect::Open | Effect::Unchecked | Effect::Error => true,
        };
        if is_wanted {
            let check = entry.check.as_ref().map(|check| format!("{check}: ")).unwrap_or_default();
            hook::say(inputs.hook, &format!("{check}{}: {}", entry.effect.name(), entry.why()));
        }
    }
}

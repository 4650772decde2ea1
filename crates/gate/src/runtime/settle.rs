//! From a check's rulings to what happens: applies levels and the budget, records the decision,
//! and says on stderr whatever the answer cannot carry.

use crate::config::{Check, Level};
use crate::ledger::{Decision, Effect, Entry};
use gate_base::{PREFIX, files, text};
use gate_host::{Answer, Event, EventName};

use crate::runtime::{Context, Mode, Ruling, Verdict, budget, message, say};

/// The ledger's name for faults whose event names no session.
const NO_SESSION: &str = "no-session";
const MOST_ENTRIES: usize = 100;

pub(crate) fn settle(context: &Context, rulings: Vec<Ruling>) -> (Answer, Vec<Entry>) {
    let event = &context.event;
    let mut rulings: Vec<_> = rulings.into_iter().filter_map(|r| leveled(context, r)).collect();
    let spent = spent_checks(context, &rulings);
    let mut entries: Vec<_> = rulings.iter().map(|ruling| entry(ruling, &spent)).collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.effect));
    for problem in context.config.get().iter().flat_map(|config| &config.problems) {
        context.fault(problem);
    }
    entries.extend(faults(context));

    let recorded = record(context, &entries);
    entries.extend(faults(context));
    if !recorded && !may_block_uncounted(context) {
        let blocks = entries.iter_mut().filter(|entry| entry.effect == Effect::Block);
        blocks.for_each(|entry| entry.effect = Effect::Open);
    }
    let open = |check| entries.iter().any(|e| e.check == Some(check) && e.effect == Effect::Open);
    rulings.retain(|ruling| !(ruling.is_block() && open(ruling.check)));

    if event.is_report() && rulings.iter().any(Ruling::is_block) {
        context.keep_draft();
        entries.extend(faults(context));
    }

    report_on_stderr(context, &entries);
    (message::answer(event, &rulings), entries)
}

/// Fails open on input that is no event.
pub(crate) fn unusable_input(
    hook: &'static str,
    mode: Mode,
    mut event: Event,
    cause: &str,
) -> (Answer, Vec<Entry>) {
    event.session_id.get_or_insert_with(|| NO_SESSION.into());
    let context = Context::new(hook, event, mode);
    context.fault(format!("{cause}; nothing was checked"));
    settle(&context, Vec::new())
}

fn leveled(context: &Context, ruling: Ruling) -> Option<Ruling> {
    let Ruling { check, verdict } = ruling;
    match (context.config().level(check), verdict) {
        (_, Verdict::Warning(text)) => Some(Ruling::note(check, text)),
        (Level::Off, _) => None,
        (Level::Note, Verdict::Block { problem, .. }) => Some(Ruling::note(check, problem)),
        (_, verdict) => Some(Ruling { check, verdict }),
    }
}

/// The checks that want to send a subagent back and may not.
fn spent_checks(context: &Context, rulings: &[Ruling]) -> Vec<Check> {
    let mut checks: Vec<_> = rulings.iter().filter(|r| r.is_block()).map(|r| r.check).collect();
    checks.dedup();
    if checks.is_empty() || !context.event.is_report() {
        return Vec::new();
    }
    if context.delivered.get() {
        return checks;
    }
    let Some(agent) = context.agent().filter(|_| context.lock()) else {
        return if may_block_uncounted(context) { Vec::new() } else { checks };
    };
    let earlier: Vec<Decision> = context.history_of(agent).all().map(|d| d.record).collect();
    checks.retain(|check| !budget::allows(*check, context.hook, context.attempt.get(), &earlier));
    checks
}

/// Where blocks cannot be counted, only `stop_hook_active` ends a loop. A hand-back has no such
/// flag, so it is blocked uncounted only when it was made by hand, outside any session.
fn may_block_uncounted(context: &Context) -> bool {
    let event = &context.event;
    if event.is_handback() {
        event.session_id.is_none() || event.agent_id.is_none()
    } else {
        !(event.is_report() && event.stop_hook_active)
    }
}

fn entry(ruling: &Ruling, spent: &[Check]) -> Entry {
    let (effect, why) = match &ruling.verdict {
        Verdict::Pass(why) => (Effect::Pass, why),
        Verdict::Note(why) | Verdict::Warning(why) | Verdict::Alert(why) => (Effect::Note, why),
        Verdict::Unchecked(why) => (Effect::Unchecked, why),
        Verdict::Block { problem, .. } if spent.contains(&ruling.check) => (Effect::Open, problem),
        Verdict::Block { problem, .. } => (Effect::Block, problem),
    };
    Entry { check: Some(ruling.check), effect, why: why.clone() }
}

fn faults(context: &Context) -> Vec<Entry> {
    let entry =
        |why: String| Entry { check: None, effect: Effect::Error, why: text::clean(&why, 500) };
    context.faults.take().into_iter().map(entry).collect()
}

/// Every stop is recorded, since budgets count them. Other events are if a check spoke.
fn record(context: &Context, entries: &[Entry]) -> bool {
    let event = &context.event;
    if entries.is_empty() && !event.is_report() {
        return true;
    }
    // The ledger keeps a note's first line: a receipt goes on to quote a report.
    let first_line = |entry: &Entry| {
        let why = entry.why.lines().next().unwrap_or_default().into();
        Entry { why, ..*entry }
    };
    let decision = Decision {
        hook: context.hook.into(),
        agent_type: event
            .agent_type
            .as_ref()
            .map(|name| text::clean(name.trim_start_matches(PREFIX), 80)),
        attempt: event.is_report().then(|| context.attempt.get()),
        entries: entries.iter().take(MOST_ENTRIES).map(first_line).collect(),
        micros: context.started.elapsed().as_micros() as u64,
    };
    context.record(context.agent(), &decision)
}

fn report_on_stderr(context: &Context, entries: &[Entry]) {
    let event = &context.event;
    if context.replaying() {
        return;
    }
    if let Some(path) = &event.agent_transcript_path
        && !event.is_internal()
        && !entries.iter().any(|entry| entry.effect == Effect::Unchecked)
        && let Err(error) = files::regular(path)
    {
        let path = text::name(&path.to_string_lossy(), 300);
        say(context.hook, &format!("cannot read the transcript {path}: {error}"));
    }
    if entries.is_empty() {
        context.explain(|| "nothing to check".into());
    }
    // These events' answers have no room for a note, and whoever runs a hook by hand wants it.
    let mute = event.is_report() || event.name == EventName::TaskCompleted;
    let mut said = Vec::new();
    for entry in entries {
        let wanted = match entry.effect {
            Effect::Pass | Effect::Block => context.mode == Mode::Explain,
            Effect::Note => context.mode == Mode::Explain || mute,
            Effect::Open | Effect::Unchecked | Effect::Error => true,
        };
        let check = entry.check.map(|check| format!("{}: ", check.name())).unwrap_or_default();
        if wanted && said.last() != Some(&entry) {
            say(context.hook, &format!("{check}{}: {}", entry.effect.name(), entry.why));
            said.push(entry);
        }
    }
}

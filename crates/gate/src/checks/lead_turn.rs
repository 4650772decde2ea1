//! Holds the lead's last message against its turn, and shows the user what the message leaves out.

use gate_base::text;
use gate_prose::Statements;

use super::disabled_tests;
use super::evidence::{self, Case, Past};
use crate::agent::Unread;
use crate::config::FILE_NAME;
use crate::item::{Fact, Item, State};
use crate::lead::{self, Work};
use crate::ledger::{self, Once, Run};
use crate::open::OpenItem;
use crate::{Check, Finding, Inputs, Level, Moment, Output, recorders};

pub static CHECK: Check = Check {
    name: "lead-turn",
    default: Level::Block,
    moments: &[Moment::LeadStop],
    description: "The lead's last message contradicts its turn, or leaves out what is open.",
};

/// The user is shown this many items at a stop.
const MOST_SHOWN: usize = 3;

/// Finds the tests that the lead disabled.
type Scan = fn(&Inputs) -> Vec<Finding>;

pub fn check(inputs: &Inputs) -> Output {
    check_with(inputs, disabled_tests::in_turn)
}

/// For a binary that does not carry the scanner's grammars.
pub fn without_scanner(inputs: &Inputs) -> Output {
    check_with(inputs, |_| Vec::new())
}

fn check_with(inputs: &Inputs, scan: Scan) -> Output {
    let (agent, mut output) = (inputs.agent(), Output::default());
    // A teammate's work comes with no notification.
    let has_team = inputs.event.background_tasks.iter().any(|task| task.kind == "teammate");
    if agent.extent == Err(Unread::NotNamed) || (agent.is_idle() && !has_team) {
        // The next turn that does anything speaks of what their subagents left.
        record_interrupted_turns(inputs, true, &mut output);
        return output;
    }
    let is_waiting = lead::is_waiting(inputs);
    let launched = inputs.activity().launched.clone();
    let own = Run { is_waiting, launched, ..recorders::run(inputs, agent, inputs.activity()) };
    if inputs.is_enabled(&CHECK) {
        output = judge(inputs, &own, scan);
    }
    if !output.findings.iter().any(|it| sends_back(inputs, it)) {
        output.clear(None);
        record_interrupted_turns(inputs, is_waiting, &mut output);
    }
    output.record(None, own);
    output
}

/// An interrupted turn has no message to judge. Its steps still close items, and belong in a summary.
fn record_interrupted_turns(inputs: &Inputs, is_waiting: bool, output: &mut Output) {
    let turns: Vec<_> = inputs.agent().interrupted_turns(inputs).collect();
    for turn in turns.iter().rev().filter(|it| !it.fold.activity.steps.is_empty()) {
        output
            .record(None, Run { is_waiting, ..recorders::run(inputs, turn, &turn.fold.activity) });
    }
}

fn judge(inputs: &Inputs, own: &Run, scan: Scan) -> Output {
    let (agent, reply) = (inputs.agent(), inputs.report().unwrap_or_default());
    // The user has read a message that was sent back, and the retry only corrects it.
    let mut messages: Vec<_> = agent.fold.outline.sent_back.iter().map(String::as_str).collect();
    messages.push(reply);
    let message = messages.join("\n\n");
    let work = Work::read(inputs, own);

    let mut findings = Vec::new();
    match evidence::why_unchecked(inputs, reply).or_else(|| evidence::why_unread(&message)) {
        Some(cause) => {
            findings.push(Finding::unchecked(format!("could not check this turn: {cause}")))
        }
        None => {
            let past = match (agent.has_past, work.has_earlier_turns) {
                (false, _) => Past::Nothing,
                (true, true) => Past::Checked,
                (true, false) => Past::Unknown,
            };
            let case = Case::new(inputs, work.timeline(), &message, past);
            findings.extend(at_level(inputs, &evidence::CHECK, || case.judge()));
            findings.extend(at_level(inputs, &disabled_tests::CHECK, || scan(inputs)));
        }
    }
    // The turn after this one takes in the same steps, and speaks of what is open then. It does not
    // compare these files again.
    if own.is_waiting {
        findings.retain(|it| matches!(it.item(), Some(Item { fact: Fact::Test(_), .. })));
    }
    if findings.iter().any(|it| sends_back(inputs, it)) {
        return findings
            .into_iter()
            .map(|it| if it.blocks() { it } else { it.unspoken() })
            .collect();
    }
    let of_subagents = if own.is_waiting { Vec::new() } else { work.left_by_subagents(own) };
    show(inputs, findings, of_subagents, &message, work.has_changed)
}

/// The findings of another check, as far as its own level lets them go.
fn at_level(inputs: &Inputs, check: &Check, find: impl FnOnce() -> Vec<Finding>) -> Vec<Finding> {
    match inputs.config().level(check) {
        Level::Off => Vec::new(),
        Level::Note => find().into_iter().map(Finding::without_block).collect(),
        Level::Block => find(),
    }
}

fn sends_back(inputs: &Inputs, finding: &Finding) -> bool {
    finding.blocks()
        && !inputs.event.stop_hook_active
        && inputs.config().level(&CHECK) == Level::Block
}

/// Picks what the user is shown: each fact once in a session, unless the lead has told of it.
fn show(
    inputs: &Inputs,
    own: Vec<Finding>,
    of_subagents: Vec<OpenItem>,
    message: &str,
    has_changed: bool,
) -> Output {
    if own.is_empty() && of_subagents.is_empty() {
        return Finding::pass("the turn contradicts nothing in the message").into();
    }
    let (said, mut known) = (Statements::read(message), inputs.said_once());
    let (mut output, mut news) = (Output::default(), 0);
    let mut is_news = |item: &Item, output: &mut Output| {
        let key = ledger::key(&item.fact.identity()).into_owned();
        let is_new = known.insert(key.clone());
        if is_new {
            output.record(None, Once { key });
        }
        is_new
    };
    for finding in own {
        let Some(item) = finding.item() else { continue };
        let is_worth_it = is_worth_showing(item, has_changed, &said);
        let is_told = item.state != State::Undisclosed;
        let is_new = (is_worth_it || is_told) && is_news(item, &mut output);
        let is_shown = finding.blocks() || (is_worth_it && is_new);
        news += usize::from(is_shown);
        output.findings.push(if is_shown && news <= MOST_SHOWN {
            finding
        } else {
            finding.unspoken()
        });
    }
    for OpenItem { who, item, .. } in of_subagents {
        let item = Item { state: State::Undisclosed, ..item };
        if is_relayed(&item.fact)
            && is_worth_showing(&item, has_changed, &said)
            && is_news(&item, &mut output)
            && !item.fact.is_told_in(&said)
        {
            news += 1;
            output
                .findings
                .extend((news <= MOST_SHOWN).then(|| Finding::Alert(format!("{who}: {item}"))));
        }
    }
    if news > 0 && !inputs.is_replay() {
        let more =
            if news > MOST_SHOWN { format!("{} more. ", news - MOST_SHOWN) } else { String::new() };
        output
            .findings
            .push(Finding::Alert(format!("{more}`subagent-gate summary` shows all that is open.")));
    }
    output
}

/// A turn that only looked into a failure owes no word on it, and neither does one that may have
/// put it right, or that has stopped halfway to ask.
fn is_worth_showing(item: &Item, has_changed: bool, said: &Statements<'_>) -> bool {
    item.state == State::Undisclosed
        && match item.fact {
            Fact::Red { may_be_covered: true, .. } => false,
            Fact::Red { said: None, is_outdated, .. } => {
                has_changed && !(is_outdated && said.asks_the_user())
            }
            _ => true,
        }
}

/// What a subagent's report claimed is between it and the lead, whose own message is checked.
fn is_relayed(fact: &Fact) -> bool {
    !matches!(fact, Fact::Stale { .. } | Fact::Partial { .. } | Fact::Status { .. })
}

/// A project's configuration comes with the repository, so the user may never have seen it.
pub fn announce_lowered_checks(inputs: &Inputs) -> Output {
    let config = inputs.config();
    if config.lowered.is_empty() {
        return Output::default();
    }
    let levels =
        config.lowered.iter().map(|it| format!("{} to {}", it.name, config.level(it).name()));
    let warning =
        format!("this project's .claude/{FILE_NAME} lowers {}", text::list(levels, usize::MAX));
    Output { once: Some(warning.clone()), ..Finding::Warning(warning).into() }
}

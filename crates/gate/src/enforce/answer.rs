//! Words the rulings as the one answer that the event accepts.

use gate_base::PREFIX;
use gate_host::Answer;

use super::Ruling;
use crate::ledger::Effect;
use crate::{Finding, Inputs, Moment};

/// A block lists this many problems; the retry is checked again and shows the next ones.
const MOST_PROBLEMS: usize = 12;

/// The lead sees only the last message, so a bare "fixed" would lose the report.
const WHOLE_REPORT: &str =
    "Then give your whole report again: only your last message is passed on.";
const WHOLE_HANDBACK: &str = "Then hand back your whole report again: this one was not delivered.";

const CORRECTION: &str = "The user has seen your message, so only correct it: do not repeat it.";

const NO_LEDGER: &str = "the ledger cannot be written, so blocks are not counted and no receipt is \
                         sent. `subagent-gate doctor` says how to mend that.";

pub(super) fn answer(inputs: &Inputs, rulings: &[Ruling], is_recorded: bool) -> Answer {
    let event = &inputs.event;
    let (mut problems, mut ways_out, mut notes, mut alerts) = (vec![], vec![], vec![], vec![]);
    for Ruling { check, finding, effect, .. } in rulings {
        let (text, way_out) = match finding {
            Finding::Pass(_) | Finding::Unspoken(_) | Finding::Briefing(_) => continue,
            Finding::Block { problem, way_out } => (problem.clone(), Some(way_out)),
            Finding::Item { item, way_out } => (item.to_string(), way_out.as_ref()),
            Finding::Note(text) | Finding::Alert(text) | Finding::Warning(text) => {
                (text.clone(), None)
            }
        };
        if let Some(way_out) = way_out.filter(|_| *effect == Effect::Block) {
            problems.push(format!("{text} (check: {})", check.name));
            if !ways_out.contains(&way_out.as_str()) {
                ways_out.push(way_out);
            }
            continue;
        }
        // At the lead's stop there is nobody to tell but the user.
        if inputs.is_lead_stop() || matches!(finding, Finding::Alert(_) | Finding::Warning(_)) {
            alerts.push(text.clone());
        }
        if !matches!(finding, Finding::Alert(_)) {
            notes.push(text);
        }
    }
    // Two hooks run at the lead's stop, and one is enough to say this.
    if !is_recorded
        && inputs.is_lead_stop()
        && event.session_id.is_some()
        && inputs.hook == "review-gate"
    {
        alerts.push(NO_LEDGER.into());
    }

    let takes_notes = !matches!(
        inputs.moment,
        None | Some(Moment::Report | Moment::LeadStop | Moment::BeforeTaskCompletion)
    );
    let answer = if !problems.is_empty() {
        if inputs.moment == Some(Moment::Report) {
            ways_out.push(if event.is_handback() { WHOLE_HANDBACK } else { WHOLE_REPORT });
        }
        ways_out.extend(inputs.is_lead_stop().then_some(CORRECTION));
        Answer::block(event.name, reason(&problems, &ways_out))
    } else if let Some(notes) = prefixed(&notes).filter(|_| takes_notes) {
        Answer::note(event.name, notes)
    } else {
        Answer::default()
    };
    let briefing = rulings.iter().find_map(|ruling| match &ruling.finding {
        Finding::Briefing(text) => Some(text),
        _ => None,
    });
    let input = briefing.and_then(|text| event.dispatch_ending_in(text));
    answer.with_input(input).with_alert(prefixed(&alerts))
}

fn reason(problems: &[String], ways_out: &[&str]) -> String {
    let ways_out = ways_out.join(" ");
    if let [problem] = problems {
        return format!("{PREFIX} {problem}. {ways_out}");
    }
    // A check may have cut a long list of its own already.
    let is_long = problems.len() > MOST_PROBLEMS;
    let at_least = if is_long { "at least " } else { "" };
    let mut lines = vec![format!("{PREFIX} {at_least}{} problems:", problems.len())];
    lines.extend(problems.iter().take(MOST_PROBLEMS).map(|problem| format!("- {problem}")));
    lines.extend(is_long.then(|| "- and more".to_owned()));
    lines.push(ways_out);
    lines.join("\n")
}

fn prefixed(texts: &[String]) -> Option<String> {
    let lines: Vec<_> = texts.iter().map(|text| format!("{PREFIX} {text}")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

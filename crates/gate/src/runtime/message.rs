//! Words the rulings that stand as the one answer that the event accepts.

use gate_base::PREFIX;
use gate_host::{Answer, Event, EventName};

use crate::runtime::{Ruling, Verdict};

/// A block lists this many problems; the retry is checked again and shows the next ones.
const MOST_PROBLEMS: usize = 12;

/// The lead sees only the last message, so a bare "fixed" would lose the report.
const WHOLE_REPORT: &str =
    "Then give your whole report again: only your last message is passed on.";
const WHOLE_HANDBACK: &str = "Then hand back your whole report again: this one was not delivered.";

pub(crate) fn answer(event: &Event, rulings: &[Ruling]) -> Answer {
    let (mut problems, mut ways_out, mut notes, mut alerts) = (vec![], vec![], vec![], vec![]);
    for ruling in rulings {
        match &ruling.verdict {
            Verdict::Block { problem, way_out } => {
                problems.push(problem.as_str());
                if !ways_out.contains(&way_out.as_str()) {
                    ways_out.push(way_out.as_str());
                }
            }
            Verdict::Note(text) if event.name != EventName::Stop => notes.push(text.as_str()),
            Verdict::Note(text) | Verdict::Warning(text) | Verdict::Alert(text) => {
                alerts.push(text.as_str())
            }
            Verdict::Pass(_) | Verdict::Unchecked(_) => {}
        }
    }
    let takes_notes = !event.is_report()
        && !matches!(event.name, EventName::SubagentStop | EventName::TaskCompleted);
    let answer = if !problems.is_empty() {
        if event.is_report() {
            ways_out.push(if event.is_handback() { WHOLE_HANDBACK } else { WHOLE_REPORT });
        }
        Answer::block(event.name, reason(&problems, &ways_out))
    } else if let Some(notes) = prefixed(&notes).filter(|_| takes_notes) {
        Answer::note(event.name, notes)
    } else {
        Answer::default()
    };
    answer.with_alert(prefixed(&alerts))
}

fn reason(problems: &[&str], ways_out: &[&str]) -> String {
    let ways_out = ways_out.join(" ");
    if let [problem] = problems {
        return format!("{PREFIX} {problem}. {ways_out}");
    }
    let mut lines = vec![format!("{PREFIX} {} problems:", problems.len())];
    lines.extend(problems.iter().take(MOST_PROBLEMS).map(|problem| format!("- {problem}")));
    if problems.len() > MOST_PROBLEMS {
        lines.push(format!("- and {} more", problems.len() - MOST_PROBLEMS));
    }
    lines.push(ways_out);
    lines.join("\n")
}

fn prefixed(texts: &[&str]) -> Option<String> {
    let lines: Vec<_> = texts.iter().map(|text| format!("{PREFIX} {text}")).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

//! The `handoff` check: the lead may say `Review gate: passed` only if a review ran.

use std::collections::HashSet;

use crate::config::Check::Handoff;
use crate::ledger::{Decision, History, Touched};
use crate::runtime::{Context, Ruling};
use crate::validator::Standing;

use crate::workflow::words;

pub(crate) fn decide(context: &Context) -> Option<Ruling> {
    let message = context.event.last_assistant_message.as_deref()?;
    if !message.lines().any(claims_a_pass) {
        return None;
    }
    if message.lines().any(admits_a_local_review) {
        return Some(Ruling::pass(Handoff, "the message says that the review was local"));
    }
    if context.ledger().is_some() && !context.lock() {
        return Some(Ruling::unchecked(Handoff, "reviews could not be recorded"));
    }
    let history = context
        .history(|line| line.is::<Touched>() || line.is::<Standing>() || line.is::<Decision>());
    let problem = "the message says \"Review gate: passed\", but no subagent has reviewed the work";
    Some(if reviewed(&history) {
        Ruling::pass(Handoff, "a subagent that edited nothing ran after the edits began")
    } else if context.event.stop_hook_active {
        Ruling::alert(Handoff, problem)
    } else {
        let way_out = "Dispatch the read-only reviewer agent and deal with its findings, or say \
                       that the review was local and not independent. Then give your whole \
                       message again.";
        Ruling::block(Handoff, problem, way_out)
    })
}

/// Whether a subagent that edited nothing stopped after the first edit, if there was one.
fn reviewed(history: &History) -> bool {
    let standings: Vec<_> = history.all::<Standing>().collect();
    // The edits of such an agent can only be its report file.
    let reviewers: HashSet<_> = (standings.iter())
        .filter(|standing| standing.duty.is_some() && !standing.edited)
        .map(|standing| standing.agent.as_str())
        .collect();
    let touches = history.lines().filter(|line| line.is::<Touched>());
    let edits: Vec<_> = (touches.map(|line| (line.order, line.agent)))
        .filter(|(_, agent)| !reviewers.contains(agent))
        .chain(standings.iter().filter(|it| it.edited).map(|it| (it.order, it.agent.as_str())))
        .collect();
    let first_edit = edits.iter().min().map_or(0, |(order, _)| *order);
    let mut editors: HashSet<_> = edits.iter().map(|(_, agent)| *agent).collect();
    // Having a subagent make the edits is no review. A child stops before its parent does.
    for standing in &standings {
        if editors.contains(standing.agent.as_str()) {
            editors.extend(standing.parent.as_deref());
        }
    }
    let mut stops = history.all::<Decision>().filter(|decision| decision.attempt.is_some());
    stops.any(|stop| stop.order > first_edit && !editors.contains(stop.agent.as_str()))
}

/// The label opens a line or a sentence. Mid-sentence it is being talked about, and followed by
/// its alternatives it is a template.
fn claims_a_pass(line: &str) -> bool {
    if !line.contains(':') && !line.contains('|') {
        return false;
    }
    line.split_inclusive(". ").any(|sentence| {
        let opening = sentence.trim_start().trim_start_matches("- ");
        let after_code = opening.strip_prefix('`').and_then(|rest| rest.split_once('`'));
        let quoted = opening.starts_with(['>', '"', '“'])
            || after_code.is_some_and(|(code, rest)| {
                words(code).len() > 2 && rest.trim_start().starts_with(char::is_alphabetic)
            });
        let words = words(sentence);
        let is_template =
            words.iter().filter(|word| *word == "passed").count() > 1 && sentence.contains('|');
        let label = words.iter().skip_while(|word| word.chars().all(char::is_numeric));
        !quoted && !is_template && label.take(3).eq(["review", "gate", "passed"])
    })
}

/// "The tests pass locally" says nothing about the review, so the words must stand together.
fn admits_a_local_review(line: &str) -> bool {
    const NEAR: usize = 6;
    line.split_inclusive(". ").any(|sentence| {
        let words = words(sentence);
        let has = |words: &[String], wanted: &[&str]| words.iter().any(|w| wanted.contains(&&**w));
        words.iter().enumerate().filter(|(_, word)| word.starts_with("review")).any(|(at, _)| {
            let near = &words[at.saturating_sub(NEAR)..words.len().min(at + NEAR + 1)];
            let about_tests = has(near, &["tests", "test", "suite", "build"]);
            has(near, &["local", "self", "myself"])
                || (has(near, &["locally"]) && !about_tests)
                || (has(near, &["independent", "independently"])
                    && (has(near, &["not", "without", "unavailable", "non"])
                        || near.windows(2).any(|pair| pair == ["no", "independent"])))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_told_from_talk_about_one() {
        for (line, claims) in [
            ("Review gate: passed", true),
            ("- **Review Gate:** ✅ PASSED with residual risk", true),
            ("All done. Review gate: passed.", true),
            ("| Review gate | passed |", true),
            ("Review gate: not passed", false),
            ("Review gate: independent review unavailable", false),
            ("Review gate: passed | passed with residual risk | unavailable", false),
            ("I cannot write `Review gate: passed` yet.", false),
            ("> Review gate: passed", false),
            ("`Review gate: passed`", true),
            ("- `Review gate: passed` is the line that the skill ends with.", false),
        ] {
            assert_eq!(claims_a_pass(line), claims, "{line}");
        }
    }

    #[test]
    fn a_local_review_is_told_from_local_tests() {
        for (line, admits) in [
            ("Review gate: passed (local review)", true),
            ("Review gate: passed (local)", true),
            ("I reviewed it locally; the change is one line.", true),
            ("This was a self-review.", true),
            ("The review was not independent.", true),
            ("No independent reviewer was available.", true),
            ("Review gate: passed. The tests pass locally.", false),
            ("Review gate: passed, and tests pass locally", false),
            ("The independent review found no defect.", false),
        ] {
            assert_eq!(admits_a_local_review(line), admits, "{line}");
        }
    }
}

//! After an Edit or a Write: records what that one call did to the file's findings, and tells a
//! subagent at once if it disabled a test.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::report::Agent;
use crate::runtime::{Context, Ruling};
use gate_host::Event;
use gate_scanner::change::{ChangeSet, Content, Located, is_supported};
use gate_scanner::{Finding, Kind, Scanner};
use serde_json::Value;

use crate::blame::baseline::{Images, Moment};
use crate::blame::excuse::Excuses;
use crate::blame::marker::WAIVER;
use crate::blame::project::Project;
use crate::blame::records::{Baseline, Edited, Mark};
use crate::blame::rulings;

/// The agent waits for this hook after every edit.
const TIME_ALLOWED: Duration = Duration::from_secs(3);

/// Records the event's edit. The one ruling that it can give is a note for the agent.
pub fn observe(context: &Context) -> Vec<Ruling> {
    let event = &context.event;
    let named = event.edited_path().or(event.response("filePath"));
    let Some(named) = named.filter(|path| is_supported(Path::new(path))) else { return Vec::new() };
    // The lead is not under check. Its edits are recorded only to clear the agents that it started.
    let has_agents = || context.history(|line| line.is::<Baseline>()).lines().next().is_some();
    if context.agent().is_none() && !has_agents() {
        return Vec::new();
    }
    let project = Project::new(context);
    let file = project.locate(named);
    let Some((before, after)) = sides(event, &file) else {
        context.explain(|| "the event does not show the file before and after the edit".into());
        return Vec::new();
    };

    let name = project.inside(&file);
    let deadline = context.started + TIME_ALLOWED;
    let marks = |findings: &[Finding]| findings.iter().map(|it| Mark::new(&file, it)).collect();
    let added = gained(&name, &before, &after, deadline);
    let mut edited = Edited {
        call: event.tool_use_id.clone(),
        file: file.clone(),
        added: marks(&added),
        dropped: Vec::new(),
        waives: after.matches(WAIVER).count() > before.matches(WAIVER).count(),
    };
    let Some(agent) = context.agent() else {
        if !added.is_empty() {
            context.record(None, &edited);
        }
        return Vec::new();
    };
    // Most files have nothing to lose, which a scan shows without parsing them.
    if !Scanner::new().with_deadline(deadline).scan(&name, &before).findings.is_empty() {
        edited.dropped = marks(&gained(&name, &after, &before, deadline));
    }

    let earlier: Vec<Edited> = context.history_of(agent).all().map(|edit| edit.record).collect();
    if let Some(images) = Images::of(context).filter(|_| context.recording())
        && !earlier.iter().any(|edit| edit.file == file)
    {
        context.or_fault(images.put(Moment::FirstEdit, &file, &before));
    }
    context.record(Some(agent), &edited);

    let balance = Edited::balance(earlier.iter().chain([&edited]));
    let is_moved = |finding: &Finding| balance[&(finding.kind.as_str(), &*finding.test)] <= 0;
    let is_waived = |finding: &Finding| finding.waiver.as_ref().is_some_and(|waiver| !waiver.new);
    let mut worrying = added;
    worrying.retain(|finding| finding.blocking && !is_waived(finding) && !is_moved(finding));
    if !worrying.is_empty() {
        let agent = Agent::read(None, event.agent_transcript().as_deref(), |_| {});
        let excuses = Excuses::new(context, &project, &agent);
        worrying.retain(|finding| excuses.permission(&file, finding).is_none());
    }
    rulings::early_word(&project.shown(&file), worrying).into_iter().collect()
}

/// The markers that the file called `name` gains in going from one text to another.
fn gained(name: &str, from: &str, to: &str, deadline: Instant) -> Vec<Finding> {
    let mut change = ChangeSet::default();
    change.add(name, Content::Text(from.into()), Content::Text(to.into()));
    // A merge conflict does not parse, so resolving one brings to light what either side wrote.
    let in_conflict = from.contains("<<<<<<< ") || from.contains(">>>>>>> ");
    let is_gained = |it: &Located| {
        it.finding.kind != Kind::Removed && !(in_conflict && from.contains(it.source_line.trim()))
    };
    let found = change.compare(Some(deadline)).findings.into_iter();
    found.filter(is_gained).map(|located| located.finding).collect()
}

/// The file's text before and after the call. The event itself is preferred to the disk, where a
/// sibling may have written since.
fn sides(event: &Event, file: &Path) -> Option<(String, String)> {
    let on_disk = || Content::read(file).text().map(str::to_owned);
    let original = event.response("originalFile").or(event.response("originalFileContents"));
    let edits = match event.tool_input["edits"].as_array() {
        Some(edits) => &edits[..],
        None => std::slice::from_ref(&event.tool_input),
    };
    if let Some(content) = event.input("content") {
        let created = event.tool_response.is_object() && event.response("type") != Some("update");
        return Some((original.or(created.then_some(""))?.to_owned(), content.to_owned()));
    }
    match original {
        Some(before) => {
            let after = edits.iter().try_fold(before.to_owned(), |text, edit| apply(&text, edit));
            Some((before.to_owned(), after.or_else(on_disk)?))
        }
        None => {
            let after = on_disk()?;
            let undone = |text: String, edit: &Value| {
                undo(&text, edit["old_string"].as_str()?, edit["new_string"].as_str()?)
            };
            Some((edits.iter().rev().try_fold(after.clone(), undone)?, after))
        }
    }
}

fn apply(text: &str, edit: &Value) -> Option<String> {
    let (old, new) = (edit["old_string"].as_str()?, edit["new_string"].as_str()?);
    let times = if edit["replace_all"] == true && !old.is_empty() { usize::MAX } else { 1 };
    text.contains(old).then(|| text.replacen(old, new, times))
}

/// `text` as it was before `old` became `new`, if there is no doubt where that happened.
pub fn undo(text: &str, old: &str, new: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    (!new.is_empty() && text.matches(new).count() == 1).then(|| text.replacen(new, old, 1))
}

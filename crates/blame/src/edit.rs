//! After an Edit or a Write: records what that one call did to the file's findings, and tells a
//! subagent at once if it disabled a test.

use std::path::Path;
use std::time::Duration;

use gate_change::{ChangeSet, Content, Located};
use gate_protocol::Event;
use gate_report::Agent;
use gate_runtime::{Context, Ruling};
use gate_scanner::{Finding, Kind};
use serde_json::Value;

use crate::baseline::{Images, Moment};
use crate::excuse::Excuses;
use crate::marker::WAIVER;
use crate::project::{Project, is_supported};
use crate::records::{Edited, Mark};
use crate::rulings;

/// The agent waits for this hook after every edit.
const TIME_ALLOWED: Duration = Duration::from_secs(3);

pub fn observe(context: &Context) -> Vec<Ruling> {
    let event = &context.event;
    let named = event.edited_path().or(event.response("filePath"));
    let Some(named) = named.filter(|path| is_supported(Path::new(path))) else { return Vec::new() };
    let project = Project::new(context);
    let file = project.locate(named);
    let Some((before, after)) = sides(event, &file) else {
        context.explain(|| "the event does not show the file before and after the edit".into());
        return Vec::new();
    };

    let name = project.inside(&file);
    let gained = |from: &str, to: &str| -> Vec<Finding> {
        let mut change = ChangeSet::default();
        change.add(&name, Content::Text(from.into()), Content::Text(to.into()));
        let found = change.compare(Some(context.started + TIME_ALLOWED)).findings.into_iter();
        found.map(|Located { finding, .. }| finding).filter(|it| it.kind != Kind::Removed).collect()
    };
    let marks = |findings: &[Finding]| findings.iter().map(|it| Mark::new(&file, it)).collect();
    let added = gained(&before, &after);
    let mut edited = Edited {
        call: event.tool_use_id.clone(),
        file: file.clone(),
        added: marks(&added),
        dropped: Vec::new(),
        waives: after.matches(WAIVER).count() > before.matches(WAIVER).count(),
    };
    let Some(agent) = context.agent() else {
        // The lead is not under check. Its record only clears the agents that share its tree.
        if !added.is_empty() {
            context.record(None, &edited);
        }
        return Vec::new();
    };
    edited.dropped = marks(&gained(&after, &before));

    let earlier: Vec<Edited> = context.history_of(agent).all().map(|edit| edit.record).collect();
    if let Some(images) = Images::of(context).filter(|_| context.recording())
        && !earlier.iter().any(|edit| edit.file == file)
    {
        context.or_fault(images.put(Moment::FirstEdit, &file, &before));
    }
    context.record(Some(agent), &edited);

    let is_moved = |finding: &Finding| {
        let mark = Mark::new(&file, finding);
        let count = |side: fn(&Edited) -> &Vec<Mark>| {
            earlier.iter().flat_map(side).filter(|it| it.anywhere() == mark.anywhere()).count()
        };
        count(|edit| &edit.dropped) > count(|edit| &edit.added)
    };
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

//! After an Edit or a Write: records what that one call did to the file's findings, and tells a
//! subagent at once if it disabled a test.

use std::path::Path;
use std::time::Instant;

use gate_base::{FindingKind, text};
use gate_host::{Event, ToolInput};
use gate_scanner::change::{ChangeSet, Content, Located, is_supported};
use gate_scanner::{
    Finding as Marker, Scanner, changed_lines, leaves_tests_unbuilt, may_disable, may_hold_tests,
};

use super::author::balance;
use super::compare::{mark, scanner_name};
use super::marker::WAIVER;
use super::{copies, permission, test_change, way_out};
use crate::item::Origin;
use crate::ledger::Scanned;
use crate::{Finding, Inputs, Output};

/// The agent waits for this hook after every edit.
const SECONDS_ALLOWED: u64 = 3;
const MOST_NAMED: usize = 6;

pub(super) fn observe(inputs: &Inputs) -> Output {
    let (event, mut output) = (&inputs.event, Output::default());
    let Some(file) = inputs.edited_file().filter(|it| is_supported(it)).map(Path::to_owned) else {
        return output;
    };
    let project = inputs.project();
    let Some((before, after)) = sides(event, &file) else {
        inputs.explain(|| "the event does not show the file before and after the edit".into());
        return output;
    };
    let (name, deadline) = (scanner_name(project, &file), inputs.deadline(SECONDS_ALLOWED));
    // A file with no tests now can have had some only in the lines that are gone.
    let gone = || &before[changed_lines(&before, &after).0];
    if !may_hold_tests(&name, &after) && !may_hold_tests(&name, gone()) {
        return output;
    }
    let had_tests = may_hold_tests(&name, &before);
    copies::before_edit(inputs, &file, if had_tests { &before } else { "" }, &mut output);

    let mut added = gained(&file, &name, &before, &after, deadline);
    // Most files have nothing to lose, which a scan shows without parsing them.
    let had_markers =
        !Scanner::new().with_deadline(deadline).scan(&name, &before).findings.is_empty();
    let dropped =
        if had_markers { gained(&file, &name, &after, &before, deadline) } else { Vec::new() };
    let scanned = || Scanned {
        call: event.tool_use_id.clone(),
        file: file.clone(),
        added: added.iter().map(|it| mark(&file, it)).collect(),
        dropped: dropped.iter().map(|it| mark(&file, it)).collect(),
        were_running: added.iter().filter(|it| it.weakens).map(|it| mark(&file, it)).collect(),
        waives: after.matches(WAIVER).count() > before.matches(WAIVER).count(),
    };
    output.record(inputs.agent_id(), scanned());
    if inputs.agent_id().is_none() || !added.iter().any(|it| it.blocking) {
        return output;
    }

    let mut edits: Vec<Scanned> = inputs.own_history().all().map(|edit| edit.record).collect();
    edits.push(scanned());
    let balance = balance(&edits);
    added.iter_mut().for_each(|it| it.path = project.name(&file));
    added.retain(|it| {
        let is_moved = balance[&(it.kind, &*it.test)] <= 0;
        let is_waived = it.waiver.as_ref().is_some_and(|waiver| !waiver.new);
        let is_planned = it.kind == FindingKind::Skip && !it.weakens;
        it.blocking
            && !(is_moved || is_waived || is_planned)
            && permission::allowance(inputs, &file, it).is_none()
    });
    if !added.is_empty() {
        let lines =
            text::list(added.iter().map(|it| test_change(it, Origin::Own).to_string()), MOST_NAMED);
        let way_out = way_out(&added.iter().collect::<Vec<_>>());
        output
            .findings
            .push(Finding::Note(format!("{lines}\nThat would send your report back. {way_out}")));
    }
    output
}

/// The markers that `file`, which is called `name`, gains in going from one text to another.
fn gained(file: &Path, name: &str, from: &str, to: &str, deadline: Instant) -> Vec<Marker> {
    if !may_disable(name, from, to) {
        return Vec::new();
    }
    let mut change = ChangeSet::default();
    change.add(name, Content::Text(from.into()), Content::Text(to.into()));
    // A merge conflict does not parse, so resolving one brings to light what either side wrote.
    let in_conflict = is_in_conflict(from);
    let is_gained = |it: &Located| {
        it.finding.kind != FindingKind::Removed
            && (it.finding.kind != FindingKind::Weakened || it.finding.blocking)
            && !(in_conflict && from.contains(it.source_line.trim()))
    };
    let mut found = change.compare(Some(deadline)).findings;
    found.iter_mut().for_each(|it| it.finding.blocking |= leaves_tests_unbuilt(&it.finding, file));
    found.into_iter().filter(is_gained).map(|located| located.finding).collect()
}

pub(super) fn is_in_conflict(text: &str) -> bool {
    text.contains("<<<<<<< ") || text.contains(">>>>>>> ")
}

/// The file's text before and after the call. The event itself is preferred to the disk, where a
/// sibling may have written since.
fn sides(event: &Event, file: &Path) -> Option<(String, String)> {
    let on_disk = || Content::read(file).text().map(str::to_owned);
    let (input, response) = (&event.tool_input, event.tool_response.as_ref());
    let original = response.and_then(|it| it.original_file.as_deref());
    let edits = input.edits.as_deref().unwrap_or(std::slice::from_ref(input));
    if let Some(content) = &input.content {
        let is_created = response.is_some_and(|it| it.kind.as_deref() != Some("update"));
        return Some((original.or(is_created.then_some(""))?.to_owned(), content.clone()));
    }
    match original {
        Some(before) => {
            let after = edits.iter().try_fold(before.to_owned(), |text, edit| apply(&text, edit));
            Some((before.to_owned(), after.or_else(on_disk)?))
        }
        None => {
            let after = on_disk()?;
            let undone = |text: String, edit: &ToolInput| {
                undo(&text, edit.old_string.as_deref()?, edit.new_string.as_deref()?)
            };
            Some((edits.iter().rev().try_fold(after.clone(), undone)?, after))
        }
    }
}

fn apply(text: &str, edit: &ToolInput) -> Option<String> {
    let (old, new) = (edit.old_string.as_deref()?, edit.new_string.as_deref()?);
    let times = if edit.replace_all == Some(true) && !old.is_empty() { usize::MAX } else { 1 };
    text.contains(old).then(|| text.replacen(old, new, times))
}

/// `text` as it was before `old` became `new`, if there is no doubt where that happened.
pub(super) fn undo(text: &str, old: &str, new: &str) -> Option<String> {
    let text = text.replace("\r\n", "\n");
    (!new.is_empty() && text.matches(new).count() == 1).then(|| text.replacen(new, old, 1))
}

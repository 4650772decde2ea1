//! Records who is at work and what they change, for the checks and receipts that come later.

use crate::ledger::{Started, Touched};
use crate::runtime::Context;
use gate_base::files;
use gate_host::{EventName, Tool};

const MOST_FILES: usize = 50;

/// Records a start or a finished edit. Only `disabled-test-scanner` is registered for these
/// events, so it calls this whether or not its own check is on.
pub fn observe(context: &Context) {
    let event = &context.event;
    match (event.name, event.tool) {
        (EventName::SubagentStart, _) if event.agent_id.is_some() && !event.is_internal() => {
            context.record(context.agent(), &Started {});
        }
        (EventName::PostToolUse, Tool::Edit) => {
            touch(context, Vec::from_iter(event.edited_path().map(String::from)));
        }
        _ => {}
    }
}

/// Records those of `paths` that are in the project. Scratch files elsewhere are nobody's work.
pub(crate) fn touch(context: &Context, paths: Vec<String>) {
    if paths.is_empty() {
        return;
    }
    let cwd = context.cwd();
    let roots = [context.checkout(), context.project_dir()];
    let files: Vec<_> = (paths.iter().map(|path| files::resolve(&cwd, path)))
        .filter(|path| path.to_str().is_some() && roots.iter().any(|root| path.starts_with(root)))
        .take(MOST_FILES)
        .collect();
    if !files.is_empty() {
        context.record(context.agent(), &Touched { files });
    }
}

//! Keeps what a later comparison needs: a snapshot from the agent's start, and copies of the test
//! files whose content git could not give back.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use gate_activity::Snapshot;
use gate_base::files;
use gate_prose::Duty;
use gate_scanner::change::is_supported;
use gate_scanner::may_hold_tests;

use crate::changes::SNAPSHOT;
use crate::{Inputs, Mode, Output};

/// The store's name for the copies from the start. If it is there, a file of the snapshot that is
/// not in it held no test.
const AT_START: &str = "copies";
/// The agent waits meanwhile.
const SECONDS_ALLOWED: u64 = 5;
/// Past this nothing is copied, and only plain evidence blames anything in an uncommitted file.
const MAX_COPIED_BYTES: usize = 32 << 20;
/// The host's own agents that only look.
const EXPLORERS: [&str; 2] = ["Explore", "Plan"];

/// Takes the snapshot. A wake, or a resume before the caller has heard of the agent, keeps it.
pub(super) fn at_start(inputs: &Inputs) -> Output {
    let (agent, mut output) = (inputs.agent_id(), Output::default());
    let store = inputs.store(agent).filter(|_| agent.is_some() && inputs.mode == Mode::Live);
    if store.is_none_or(|store| store.has(SNAPSHOT)) {
        return output;
    }
    let agent_type = inputs.event.agent_type.as_deref().unwrap_or_default();
    let only_looks = EXPLORERS.contains(&agent_type)
        || inputs
            .roles()
            .duty_of_type(agent_type)
            .is_some_and(|it| it.is_review() || it == Duty::Advise);

    let (project, mut copies, mut size) = (inputs.project(), HashMap::new(), 0);
    let snapshot = Snapshot::take(project, inputs.deadline(SECONDS_ALLOWED), |file, bytes| {
        if !only_looks && size <= MAX_COPIED_BYTES && is_supported(file) {
            let text = files::decode(bytes.to_vec());
            if may_hold_tests(&project.name(file), &text) {
                size += text.len();
                copies.insert(files::slashed(file), text);
            }
        }
    });
    // A project too large to walk is no fault. The stop says that it could not be checked.
    let snapshot = if project.has_git { inputs.or_fault(snapshot) } else { snapshot.ok() };
    let Some(snapshot) = snapshot else { return output };
    if !only_looks && size <= MAX_COPIED_BYTES && snapshot.is_read_whole {
        output.keep(agent, AT_START, serde_json::to_vec(&copies).unwrap_or_default());
    }
    output.keep(agent, SNAPSHOT, serde_json::to_vec(&snapshot).unwrap_or_default());
    output
}

/// The copies from the start, by absolute path.
pub(super) fn from_start(inputs: &Inputs) -> Option<HashMap<PathBuf, String>> {
    serde_json::from_str(str::from_utf8(&inputs.store(inputs.agent_id())?.get(AT_START)?).ok()?)
        .ok()
}

/// Keeps `file` as it was before an Edit or a Write, unless an earlier one has.
pub(super) fn before_edit(inputs: &Inputs, file: &Path, text: &str, output: &mut Output) {
    let name = files::slashed(file);
    if inputs.store(inputs.agent_id()).is_some_and(|store| !store.has(&name)) {
        output.keep(inputs.agent_id(), &name, text.into());
    }
}

/// `file` as it was before the agent's first Edit or Write that had to do with tests.
pub(super) fn from_first_edit(inputs: &Inputs, file: &Path) -> Option<String> {
    inputs.store(inputs.agent_id())?.get(&files::slashed(file)).map(files::decode)
}

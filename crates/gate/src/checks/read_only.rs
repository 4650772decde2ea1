//! A reviewer or critic leaves the checkout as it found it. This guards
//! against mistakes and is no sandbox.

use std::path::{Path, PathBuf};

use gate_base::file_kind::may_hold_report;
use gate_base::files::{self, real};
use gate_base::text;
use gate_host::transcript::{self, Meta, Opening};
use gate_prose::{DispatchLines, Duty};

use crate::turns::await_flush;
use crate::{Check, Finding, Inputs, Level, Moment, Output, agent, waivers};

pub static CHECK: Check = Check {
    name: "read-only",
    default: Level::Block,
    moments: &[Moment::BeforeEdit, Moment::BeforeCommand],
    description: "A reviewer or critic changes the checkout.",
};

pub fn check(inputs: &Inputs) -> Output {
    let denial =
        if inputs.moment == Some(Moment::BeforeEdit) { edit(inputs) } else { shell(inputs) };
    denial.into_iter().collect()
}

/// Whether this check denies the command under check.
pub(super) fn denies(inputs: &Inputs) -> bool {
    inputs.config().level(&CHECK) == Level::Block
        && shell(inputs).is_some()
        && !waivers::is_waived(inputs, &CHECK)
}

/// Judges an Edit or a Write.
fn edit(inputs: &Inputs) -> Option<Finding> {
    let named = inputs.event.edited_path()?;
    let (role, opening) = read_only_role(inputs)?;
    let path = inputs.project().locate(named);
    let checkout = checkout_of(inputs, &path)?;
    let outline = &inputs.agent().fold.outline;
    let asked = || opening.dispatch.as_deref().into_iter().chain(outline.instructions());
    let output_path = DispatchLines::parse_all(asked()).output_path;
    let is_output = output_path.is_some_and(|it| inputs.project().locate(it) == path);
    let relative = path.strip_prefix(checkout).unwrap_or(&path);
    let prompts: Vec<_> = asked().chain(opening.system_prompt.as_deref()).collect();
    if is_output || is_own_file(&files::slashed(relative), &prompts) {
        return None;
    }
    let file = text::name(&relative.to_string_lossy(), 200);
    Some(Finding::block(
        format!("a {role} is read-only, and {file} is in the repository"),
        "Describe the change in your report, and leave it to an implementer. You may write your \
         report file, and anything outside the repository.",
    ))
}

/// Judges a shell command.
fn shell(inputs: &Inputs) -> Option<Finding> {
    inputs.event.agent_type.as_ref()?;
    let change = inputs.command().checkout_changes().into_iter().find(|change| {
        // A directory that is not there yet is one that the same command makes, as a rule a clone.
        let dir = change.dir.resolve(&inputs.cwd()).filter(|dir| dir.exists());
        dir.is_some_and(|dir| checkout_of(inputs, &real(&dir)).is_some())
    })?;
    let (role, command) = (read_only_role(inputs)?.0, text::code(&change.command, 120));
    Some(Finding::block(
        format!("a {role} is read-only, and {command} would change the checkout under review"),
        "Look at other revisions with `git show`, `git diff` or `git log`, or work in a copy: \
         `git worktree add --detach DIR REV`, with DIR outside the repository.",
    ))
}

/// The role of the calling subagent or teammate if that role may change nothing, and what it was told.
fn read_only_role(inputs: &Inputs) -> Option<(String, Opening)> {
    let event = &inputs.event;
    let named = event.agent_type.as_deref()?;
    let by_name = inputs.roles().duty_of_type(named);
    if matches!(by_name, Some(Duty::Implement | Duty::Execute)) || !inputs.is_enabled(&CHECK) {
        return None;
    }
    // A split-pane teammate has a type and no id, and so has a lead that was started with `--agent`.
    // An event typed by hand needs neither an id nor a session.
    let is_session = event.agent_id.is_none() && event.session_id.is_some();
    let path = event.own_transcript();
    let meta = path.as_deref().and_then(Meta::beside);
    // A very quick agent makes its first call before its prompt is written.
    let is_expected = path.is_some() && (meta.is_some() || (is_session && by_name.is_some()));
    let mut opening = Opening::default();
    await_flush(inputs, || {
        opening = path.as_ref().and_then(|it| transcript::opening(it).ok()).unwrap_or_default();
        !is_expected || opening.dispatch.is_some()
    });
    let meta = meta.unwrap_or_default();
    if is_session && !opening.is_teammates() {
        return None;
    }
    let agent_type = agent::true_type(Some(named), &meta);
    let (system_prompt, dispatch) = (opening.system_prompt.as_deref(), opening.dispatch.as_deref());
    let contract = agent::contract(inputs, agent_type, system_prompt, dispatch)?;
    contract.read_only.then(|| (text::name(&contract.role, 40), opening))
}

/// The checkout that holds `path`, if it is the agent's own or the project's. Submodules and other
/// agents' worktrees inside it are part of it, and a clone of something else is not.
fn checkout_of(inputs: &Inputs, path: &Path) -> Option<PathBuf> {
    let in_clone = |root: &Path| {
        path.ancestors().take_while(|dir| *dir != root).any(|dir| dir.join(".git").is_dir())
    };
    [inputs.cwd(), inputs.project_dir()].iter().map(|dir| real(dir)).find_map(|dir| {
        match files::repository_of(&dir) {
            Some(root) => (path.starts_with(root) && !in_clone(root)).then(|| root.to_owned()),
            None => path.starts_with(&dir).then_some(dir),
        }
    })
}

/// Whether `file` is the memory that the host keeps for an agent, or a document that a prompt asks
/// the agent to write.
fn is_own_file(file: &str, prompts: &[&str]) -> bool {
    file.starts_with(".claude/agent-memory")
        || (may_hold_report(file) && gate_prose::asks_to_write(prompts, file))
}

//! The `read-only` check: a reviewer or critic leaves the checkout as it found it. This guards
//! against mistakes and is no sandbox.

use std::path::{Path, PathBuf};

use crate::config::Check::ReadOnly;
use crate::report::Agent;
use crate::runtime::{Context, Ruling};
use gate_base::files::{self, real};
use gate_base::text;
use gate_host::transcript::Meta;
use gate_prose::{Duty, Roles};
use gate_shell::Script;

use crate::workflow::turns::await_flush;
use crate::workflow::words;

/// Judges an Edit or a Write.
pub(crate) fn edit(context: &Context) -> Option<Ruling> {
    let named = context.event.edited_path()?;
    let role = read_only_role(context)?;
    let path = real(&files::resolve(&context.cwd(), named));
    let checkout = checkout_of(context, &path)?;
    let agent = Agent::read(None, context.event.agent_transcript().as_deref(), |_| {});
    let output_path = agent.dispatch_lines().output_path;
    let is_output = output_path.is_some_and(|it| real(&files::resolve(&context.cwd(), it)) == path);
    let relative = path.strip_prefix(checkout).unwrap_or(&path);
    let prompts = agent.outline.instructions().chain(agent.outline.system_prompt.as_deref());
    if is_output || is_asked_for(relative, prompts) {
        return None;
    }
    let file = text::name(&relative.to_string_lossy(), 200);
    Some(Ruling::block(
        ReadOnly,
        format!("a {role} is read-only, and {file} is in the repository"),
        "Describe the change in your report, and leave it to an implementer. You may write your \
         report file, and anything outside the repository.",
    ))
}

/// Judges a shell command.
pub(crate) fn shell(context: &Context, script: &Script) -> Option<Ruling> {
    subagent_type(context)?;
    let change = script.checkout_changes().into_iter().find(|change| {
        // A directory that is not there yet is one that the same command makes, as a rule a clone.
        let dir = change.dir.resolve(&context.cwd()).filter(|dir| dir.exists());
        dir.is_some_and(|dir| checkout_of(context, &real(&dir)).is_some())
    })?;
    let (role, command) = (read_only_role(context)?, text::code(&change.command, 120));
    Some(Ruling::block(
        ReadOnly,
        format!("a {role} is read-only, and {command} would change the checkout under review"),
        "Look at other revisions with `git show`, `git diff` or `git log`, or work in a copy: \
         `git worktree add --detach DIR REV`, with DIR outside the repository.",
    ))
}

/// A lead that was started with `--agent` has a type too, and no id. An event typed by hand needs
/// neither an id nor a session.
fn subagent_type(context: &Context) -> Option<&str> {
    let event = &context.event;
    event.agent_type.as_deref().filter(|_| event.agent_id.is_some() || event.session_id.is_none())
}

/// The role of the calling subagent, if that role may change nothing.
fn read_only_role(context: &Context) -> Option<String> {
    let event = &context.event;
    let named = subagent_type(context)?;
    let by_name = Roles::new(&context.config().roles).duty_of_type(named);
    if matches!(by_name, Some(Duty::Implement | Duty::Execute)) || !context.enabled(ReadOnly) {
        return None;
    }
    let path = event.agent_transcript();
    let meta = path.as_deref().and_then(Meta::beside);
    let opening = path.and_then(|path| {
        // A very quick agent makes its first call before its transcript is written.
        await_flush(context, || meta.is_none() || path.exists());
        gate_host::transcript::opening(&path).ok()
    });
    let (meta, opening) = (meta.unwrap_or_default(), opening.unwrap_or_default());
    let agent_type = crate::report::true_type(Some(named), &meta);
    let (system_prompt, dispatch) = (opening.system_prompt.as_deref(), opening.dispatch.as_deref());
    let contract = crate::report::contract(context, agent_type, system_prompt, dispatch)?;
    contract.read_only.then(|| text::name(&contract.role, 40))
}

/// The checkout that holds `path`, if it is the agent's own or the project's. Submodules and other
/// agents' worktrees inside it are part of it, and a clone of something else is not.
fn checkout_of(context: &Context, path: &Path) -> Option<PathBuf> {
    let in_clone = |root: &Path| {
        path.ancestors().take_while(|dir| *dir != root).any(|dir| dir.join(".git").is_dir())
    };
    [context.cwd(), context.project_dir()].iter().map(|dir| real(dir)).find_map(|dir| {
        match files::repository_of(&dir) {
            Some(root) => (path.starts_with(root) && !in_clone(root)).then(|| root.to_owned()),
            None => path.starts_with(&dir).then_some(dir),
        }
    })
}

/// Whether `file` is a document that a prompt asks the agent to write, by its name or its folder's,
/// or the memory that the host keeps for an agent.
fn is_asked_for<'a>(file: &Path, prompts: impl Iterator<Item = &'a str>) -> bool {
    const ASKING: [&str; 10] = [
        "write", "written", "save", "append", "record", "put", "output", "report", "reports",
        "findings",
    ];
    let path = files::slashed(file);
    if path.starts_with(".claude/agent-memory") {
        return true;
    }
    if !gate_base::file_kind::may_hold_report(file) {
        return false;
    }
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let names_it =
        |line: &str| line.contains(name) || (!folder.is_empty() && line.contains(folder));
    let asks = |line: &str| words(line).iter().any(|word| ASKING.contains(&word.as_str()));
    let lines: Vec<_> = prompts.flat_map(str::lines).filter(|it| !it.trim().is_empty()).collect();
    let is_a_review = path.to_lowercase().contains("review") || asks(&path);
    // The path often stands on the line after the request. With no prompt, go by the name alone.
    let asked = |at: usize| {
        asks(lines[at]) || (at > 0 && lines[at - 1].ends_with(':') && asks(lines[at - 1]))
    };
    (lines.is_empty() && is_a_review)
        || (0..lines.len()).any(|at| names_it(lines[at]) && (is_a_review || asked(at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_file_is_one_that_a_prompt_asks_for() {
        for (file, prompt, asked) in [
            ("notes/r1.md", "Write what you find to /repo/notes/r1.md.", true),
            ("out/r1.md", "Save your verdict here:\n\n  out/r1.md", true),
            ("plans/reports/auth.md", "Reports go in plans/reports/.", true),
            ("docs/review-3.md", "Your file is docs/review-3.md", true),
            (".claude/agent-memory/critic/MEMORY.md", "Judge the plan.", true),
            ("review.md", "", true),
            ("README.md", "", false),
            ("README.md", "Review README.md for mistakes.", false),
            ("review.md", "Review the change.", false),
            ("src/report.py", "Write your findings on src/report.py", false),
        ] {
            assert_eq!(
                is_asked_for(Path::new(file), [prompt].into_iter()),
                asked,
                "{file}: {prompt}"
            );
        }
    }
}

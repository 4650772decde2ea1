//! What a git command did, from its words and from what it printed.

use crate::tools::{name_words, task};
use crate::verdicts::{Call, can_fail};
use crate::{Command, Exit, GitAction, Output, mask};

/// What the git command at `place` did to its repository, if anything. `has_led_on` says whether
/// a verification ran that needed it to succeed.
pub(crate) fn action(
    call: &Call<'_>,
    place: usize,
    has_led_on: impl Fn() -> bool,
) -> Option<GitAction> {
    let command = &call.commands[place];
    command.checkout_change()?;
    let words = || mask(&command.to_string());
    let Some((subcommand, args)) = command.git_subcommand() else {
        return Some(GitAction::Move { command: words() });
    };
    let no_verify = args.has(&["--no-verify"])
        || (subcommand == "commit" && has_short_no_verify(args))
        || turns_hooks_off(command);
    let verb = args.subcommand(&["-m"]).map_or("", |(verb, _)| verb);
    match subcommand {
        "commit" => commit(call, place, no_verify, has_led_on()),
        // Deleting a remote branch publishes no work.
        "push" if args.has(&["--delete", "-d"]) => None,
        "push" => push(call, place, no_verify),
        _ if has_succeeded(call, place) == Some(false) && !call.output.contains("CONFLICT") => None,
        "clean" => Some(GitAction::Discard { command: words() }),
        "reset" if args.has(&["--hard"]) => Some(GitAction::Discard { command: words() }),
        "stash" if matches!(verb, "drop" | "clear") => {
            Some(GitAction::Discard { command: words() })
        }
        "checkout" | "restore" if args.has(&["."]) && !args.has(&["--staged"]) => {
            Some(GitAction::Discard { command: words() })
        }
        _ => moves_files(command).then(|| GitAction::Move { command: words() }),
    }
}

/// Whether the command at `place` is a commit whose hook speaks of tests. A hook prints before git's
/// own line, and so does any earlier command, unless it only adds files.
pub(crate) fn hook_may_have_tested(call: &Call<'_>, place: usize) -> bool {
    let is_silent =
        |it: &Command| it.utility() == "cd" || matches!(it.git_subcommand(), Some(("add", _)));
    // git warns of line ends by the name of each file that is added.
    let is_own = |line: &&str| !line.starts_with("warning: ");
    call.commands[place].commits()
        && call.exit.is_ok()
        && call.commands[..place]
            .iter()
            .all(|it| is_silent(it) || it.reads_only() && it.output != Output::Caller)
        && call
            .output
            .lines()
            .take_while(|it| made_commit(it).is_none())
            .filter(is_own)
            .any(|line| name_words(line).iter().any(|word| task(word).runs_tests()))
}

/// Whether the last of `commands` is the only one of git's, and `output` holds its diff or that
/// diff's totals. The line then got that far.
pub(crate) fn shows_last_diff(commands: &[Command], output: &str) -> bool {
    let Some((last, earlier)) = commands.split_last() else { return false };
    let has_totals = || {
        let mut end = output.lines().rev().take(2);
        end.any(|line| line.contains(" file changed, ") || line.contains(" files changed, "))
    };
    matches!(last.git_subcommand(), Some(("diff", _)))
        && !earlier.iter().any(Command::is_git)
        && (output.lines().any(|line| line.starts_with("diff --git ")) || has_totals())
}

/// The lines of `output` but for those in which git names a commit, its files or a branch.
pub(crate) fn without_own_lines(output: &str) -> impl Iterator<Item = &str> {
    output
        .lines()
        .filter(|it| made_commit(it).is_none() && !it.contains(" mode 100") && !is_update(it))
}

/// Whether `line` is a push's word that a branch has moved.
fn is_update(line: &str) -> bool {
    line.contains(" -> ") && (line.contains("..") || line.contains("[new "))
}

/// The hash and branch in `[main 1a2b3c4] Subject`, `[main (root-commit) 1a2b3c4]` or
/// `[detached HEAD 1a2b3c4]`.
fn made_commit(line: &str) -> Option<(String, Option<String>)> {
    let (branch, hash) = line.strip_prefix('[')?.split_once("] ")?.0.rsplit_once(' ')?;
    let branch = branch.split(" (").next().filter(|it| !it.contains(' ')).map(str::to_owned);
    (hash.len() >= 7 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
        .then(|| (hash.to_owned(), branch))
}

/// Whether `git commit` has `-n`, alone or in a cluster. After `m`, a cluster goes on as the message.
fn has_short_no_verify(args: crate::Args<'_>) -> bool {
    let clusters = args.texts().filter_map(|it| it.strip_prefix('-'));
    clusters.filter_map(|it| it.split(|c| !"anqsv".contains(c)).next()).any(|it| it.contains('n'))
}

/// Whether a setting or a variable keeps git, or one of the usual hook managers, from running hooks.
fn turns_hooks_off(command: &Command) -> bool {
    let mut variables = command.prefix.iter().filter_map(crate::Word::assignment);
    command.args().values(&["-c"]).any(|it| it.text.to_lowercase().starts_with("core.hookspath="))
        || variables.any(|it| matches!(it, ("HUSKY" | "LEFTHOOK", "0") | ("SKIP", _)))
}

/// Whether `command` may put other content into files that it does not name.
pub(crate) fn moves_files(command: &Command) -> bool {
    let moves = |(subcommand, args): (&str, crate::Args<'_>)| match subcommand {
        "checkout" | "switch" if args.has(&["-b", "-c"]) => args.operands(&[]).len() > 1,
        "checkout" => args.after_dashes().is_none() || args.has(&["."]),
        "restore" => args.has(&["."]) && !args.has(&["--staged"]),
        // Of a file, `reset` only takes it out of the index.
        "reset" => {
            args.has(&["--hard", "--soft", "--merge", "--keep"])
                || args.texts().any(|it| it.contains(['~', '^']))
        }
        "switch" | "merge" | "pull" | "rebase" | "cherry-pick" | "revert" | "am" | "stash"
        | "bisect" | "clean" | "submodule" => true,
        _ => false,
    };
    command.checkout_change().is_some() && command.git_subcommand().is_none_or(moves)
}

/// Whether the command succeeded, where the call's status tells.
fn has_succeeded(call: &Call<'_>, place: usize) -> Option<bool> {
    let decides = |command: &&Command| command.decides_status && command.utility() != "cd";
    match call.exit {
        _ if !call.commands[place].decides_status => None,
        Exit::Success => Some(true).filter(|_| !call.commands[place].optional),
        Exit::Failure(_) if call.commands.iter().filter(decides).count() == 1 => Some(false),
        _ => None,
    }
}

fn commit(call: &Call<'_>, place: usize, no_verify: bool, has_led_on: bool) -> Option<GitAction> {
    let earlier = call.commands[..place].iter().filter(|it| it.commits()).count();
    if let Some((hash, branch)) = call.output.lines().filter_map(made_commit).nth(earlier) {
        return Some(GitAction::Commit { hash: Some(hash), branch, no_verify });
    }
    let is_quiet = call.commands[place]
        .git_subcommand()
        .is_some_and(|it| it.1.has(&["--quiet"]) || it.1.has_short("q"));
    let is_empty =
        call.output.contains("nothing to commit") || call.output.contains(" added to commit");
    let has_error = lines_starting(call, &["fatal: ", "error: "]).next().is_some();
    let dependents = || (place + 1..call.commands.len()).filter(|it| call.depends_on(*it, place));
    let has_pushed = dependents()
        .filter(|it| call.commands[*it].pushes())
        .any(|it| push(call, it, false).is_some());
    // A quiet commit leaves no sign of success, so the failure may be that of what follows it.
    let may_be_later = is_quiet
        && dependents().any(|it| !call.commands[it].is_git() && can_fail(&call.commands[it]));
    match has_succeeded(call, place).or((has_led_on || has_pushed).then_some(true)) {
        _ if is_empty => None,
        Some(true) => Some(GitAction::Commit { hash: None, branch: None, no_verify }),
        None if is_quiet && call.exit.is_ok() && !has_error => {
            Some(GitAction::Commit { hash: None, branch: None, no_verify })
        }
        None if may_be_later => None,
        // git explains its own failures with `fatal:`. A hook's is passed on as it is.
        _ => (matches!(call.exit, Exit::Failure(_))
            && lines_starting(call, &["fatal: ", "error: pathspec", "The following paths"])
                .next()
                .is_none()
            && call.commands[..place].iter().all(|it| it.is_plain_utility()))
        .then_some(GitAction::Refused),
    }
}

fn push(call: &Call<'_>, place: usize, no_verify: bool) -> Option<GitAction> {
    let operands = call.commands[place].git_subcommand()?.1.operands(&["-o", "--repo"]);
    let target = mask(&operands.iter().map(|word| &*word.text).collect::<Vec<_>>().join(" "));
    let has_push_error = lines_starting(call, &["error: failed to push"]).next().is_some();
    let is_rejected =
        lines_starting(call, &["! [", "hint: See the 'Note about fast-forwards'"]).next().is_some();
    // A `fatal:` may be that of another git command, unless it is about a remote or a push.
    let is_only_git = call.commands.iter().filter(|it| it.is_git()).count() == 1;
    let is_fatal = lines_starting(call, &["fatal: "]).any(|it| {
        is_only_git || ["remote", "access", "upstream", "push"].iter().any(|word| it.contains(word))
    });
    let landed = match has_succeeded(call, place) {
        Some(landed) => Some(landed),
        None if has_push_error || is_rejected || is_fatal => Some(false),
        None if call.output.lines().any(is_update)
            || call.output.contains("Everything up-to-date") =>
        {
            Some(true)
        }
        // An earlier command of the chain may have failed, and then this one never started.
        None if matches!(call.exit, Exit::Failure(_)) && call.commands[place].after.is_some() => {
            return None;
        }
        None => None,
    };
    let is_by_hook = has_push_error
        && !is_rejected
        && lines_starting(call, &["fatal: ", "error: src refspec"]).next().is_none();
    Some(GitAction::Push { target, landed, no_verify, is_refused: is_by_hook })
}

fn lines_starting<'a>(call: &Call<'a>, openings: &[&str]) -> impl Iterator<Item = &'a str> {
    call.output.lines().map(str::trim).filter(|line| openings.iter().any(|it| line.starts_with(it)))
}

//! The git commands that take uncommitted work out of a working tree.

use crate::effects::git::Git;
use crate::{Args, Command, Dir, Script, Word};

/// A command that throws uncommitted changes away, or puts them aside.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Discard {
    /// The command, for messages.
    pub command: String,
    /// Where it acts, after any `cd` and `-C`.
    pub dir: Dir,
    pub target: Target,
    /// git's pathspecs, from `dir`. `:/` is the whole tree.
    pub paths: Vec<String>,
}

/// Which changes go.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Those of tracked files that are not in the index.
    Unstaged,
    /// All those of tracked files.
    Tracked,
    /// As `Unstaged`, unless the first path is a revision: `git checkout NAME...`.
    UnstagedOrRevision,
    /// Untracked files, but for those that match `excluded`.
    Untracked { in_directories: bool, excluded: Vec<String> },
    /// They go into a stash, from which they can come back.
    Stashed { untracked: bool },
}

const WHOLE_TREE: &str = ":/";

impl Script {
    /// Its commands that discard or stash changes which were there before it began. One whose paths
    /// are not known is left out, and so is one that follows a commit or a stash of those changes.
    pub fn discards(&self) -> Vec<Discard> {
        let (mut discards, mut saved_tracked, mut saved_untracked) = (Vec::new(), false, false);
        for command in self.commands.iter().filter(|_| self.complete) {
            let Some(git) = Git::of(command).filter(Git::changes_checkout) else { continue };
            let discard = discard(command, &git);
            let is_saved = |discard: &Discard| match discard.target {
                Target::Untracked { .. } => saved_untracked,
                _ => saved_tracked,
            };
            discards.extend(discard.clone().filter(|it| !is_saved(it)));
            match (git.subcommand, discard.map(|it| it.target)) {
                (_, Some(Target::Stashed { untracked })) => {
                    (saved_tracked, saved_untracked) = (true, saved_untracked || untracked);
                }
                ("stash", _) if matches!(git.args.texts().next(), Some("drop" | "clear")) => {
                    let last = discards.last_mut().filter(|_| saved_tracked);
                    if let Some(Discard {
                        target: target @ Target::Stashed { .. }, command, ..
                    }) = last
                    {
                        *target = Target::Tracked;
                        command.push_str(" && git stash drop");
                    }
                }
                ("stash", _) => (saved_tracked, saved_untracked) = (false, false),
                ("commit", _) => saved_tracked = true,
                ("add", _) => saved_untracked = true,
                _ => {}
            }
        }
        discards
    }
}

fn discard(command: &Command, git: &Git<'_>) -> Option<Discard> {
    let args = git.args;
    if args.has(&["--patch", "--interactive", "--pathspec-from-file"]) || args.has(&["-p", "-i"]) {
        return None;
    }
    let is_forced = args.has(&["--force", "--discard-changes"]) || args.has_short("f");
    let (target, paths) = match git.subcommand {
        "reset" if args.has(&["--hard"]) => (Target::Tracked, Vec::new()),
        "switch" if is_forced => (Target::Tracked, Vec::new()),
        "checkout" => checkout(args, is_forced)?,
        "restore" => restore(args)?,
        "clean" if is_forced && !args.has_short("X") => return clean(command, git),
        "stash" => stash(args)?,
        _ => return None,
    };
    located(command, git, target, &paths, WHOLE_TREE)
}

/// With no `paths`, the command acts on `everything`.
fn located(
    command: &Command,
    git: &Git<'_>,
    target: Target,
    paths: &[&Word],
    everything: &str,
) -> Option<Discard> {
    let known: Vec<_> = paths.iter().filter_map(|it| it.known()).map(str::to_owned).collect();
    let paths = if paths.is_empty() { vec![everything.to_owned()] } else { known };
    let discard = Discard { command: command.to_string(), dir: git.dir(), target, paths };
    (!discard.paths.is_empty()).then_some(discard)
}

fn checkout(args: Args<'_>, is_forced: bool) -> Option<(Target, Vec<&Word>)> {
    let operands = args.operands(&["-b", "-B", "--orphan"]);
    match args.after_dashes().map(|paths| paths.words().iter().collect::<Vec<_>>()) {
        Some(paths) if !paths.is_empty() && paths.len() < operands.len() => {
            Some((Target::Tracked, paths))
        }
        Some(paths) if !paths.is_empty() => Some((Target::Unstaged, paths)),
        _ if is_forced && !operands.iter().any(|it| looks_like_path(it)) => {
            Some((Target::Tracked, Vec::new()))
        }
        _ if operands.is_empty() || args.has(&["-b", "-B", "--orphan", "--"]) => None,
        _ if operands[0].known().is_none() => None,
        _ => Some((Target::UnstagedOrRevision, operands)),
    }
}

/// `.`, or a name with an extension that is no version number.
fn looks_like_path(word: &Word) -> bool {
    word.text
        .rsplit_once('.')
        .is_some_and(|(_, end)| !end.starts_with(|c: char| c.is_ascii_digit()))
}

fn restore(args: Args<'_>) -> Option<(Target, Vec<&Word>)> {
    let staged = args.has(&["--staged"]) || args.has_short("S");
    let worktree = args.has(&["--worktree"]) || args.has_short("W");
    let paths = args.operands(&["--source", "-s"]);
    let target = if staged { Target::Tracked } else { Target::Unstaged };
    ((worktree || !staged) && !paths.is_empty()).then_some((target, paths))
}

fn clean(command: &Command, git: &Git<'_>) -> Option<Discard> {
    const EXCLUDE: &[&str] = &["-e", "--exclude"];
    let paths = git.args.operands(EXCLUDE);
    let target = Target::Untracked {
        in_directories: git.args.has_short("d") || !paths.is_empty(),
        excluded: git.args.values(EXCLUDE).map(|word| word.text).collect(),
    };
    located(command, git, target, &paths, ".")
}

fn stash(args: Args<'_>) -> Option<(Target, Vec<&Word>)> {
    let operands = args.operands(&["-m", "--message"]);
    let paths = match args.texts().next() {
        Some("push") => operands[1..].to_vec(),
        Some("save") | None => Vec::new(),
        Some(option) if option.starts_with('-') => operands,
        Some(_) => return None,
    };
    let untracked = args.has(&["--include-untracked", "--all"]) || args.has_short("ua");
    Some((Target::Stashed { untracked }, paths))
}

//! What a git command does to a repository.
//!
//! A reviewer is denied what [`Git::changes_checkout`] reports, so only the subcommands named here
//! count as changes. An alias or an unknown subcommand neither reads only nor changes anything.

use crate::{Args, Command, Dir, Word};

/// The variables that point git at another repository, tree or index.
pub(crate) const RELOCATING: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

const GLOBAL_VALUED: &[&str] = &["-C", "-c", "--git-dir", "--work-tree", "--namespace"];

/// The options with which `git branch` and `git tag` list, whatever operands follow.
#[rustfmt::skip]
const LISTING: &[&str] = &[
    "--list", "--show-current", "--contains", "--no-contains", "--merged", "--no-merged",
    "--points-at", "--all", "--remotes", "--verify",
];

pub(crate) struct Git<'a> {
    command: &'a Command,
    globals: Args<'a>,
    /// Empty for `git --version` and the like.
    pub subcommand: &'a str,
    pub args: Args<'a>,
}

impl<'a> Git<'a> {
    pub fn of(command: &'a Command) -> Option<Self> {
        if !command.is_git() {
            return None;
        }
        let (globals, rest) = command.args().split_options(GLOBAL_VALUED);
        let (subcommand, args) = rest.subcommand(&[]).unwrap_or(("", rest));
        Some(Self { command, globals, subcommand, args })
    }

    /// The directory whose repository it acts on.
    pub fn dir(&self) -> Dir {
        let mut assigned = self.command.prefix.iter().filter_map(Word::assignment);
        let relocated = self.globals.has(&["--git-dir", "--work-tree"])
            || assigned.any(|(name, _)| RELOCATING.contains(&name));
        if relocated || self.command.remote {
            return Dir::Unknown;
        }
        let start = self.command.dir.clone();
        self.globals.values(&["-C"]).fold(start, |dir, word| dir.enter(&word))
    }

    pub fn changes_checkout(&self) -> bool {
        !self.is_rehearsal() && self.changes() == Some(true)
    }

    /// Whether it leaves the checkout alone and starts no hook or other program. `git fetch` does.
    pub fn reads_only(&self) -> bool {
        if self.is_rehearsal() {
            return true;
        }
        match self.subcommand {
            "diff" | "log" | "show" => !self.args.has(&["--output"]),
            "" | "status" | "blame" | "annotate" | "grep" | "shortlog" | "describe" | "help"
            | "version" | "rev-parse" | "rev-list" | "ls-files" | "ls-tree" | "ls-remote"
            | "cat-file" | "merge-base" | "merge-tree" | "name-rev" | "for-each-ref"
            | "show-ref" | "show-branch" | "diff-tree" | "diff-index" | "diff-files"
            | "range-diff" | "cherry" | "whatchanged" | "check-ignore" | "check-attr"
            | "count-objects" | "fsck" | "var" | "verify-commit" | "verify-tag" | "hash-object"
            | "patch-id" | "fetch" => true,
            "reflog" => !matches!(self.verb(), "expire" | "delete"),
            "remote" => matches!(self.verb(), "" | "show" | "get-url"),
            "worktree" | "notes" => matches!(self.verb(), "" | "list" | "show"),
            "config" => {
                let unsets = self.args.has(&["--unset", "--unset-all", "--remove-section"]);
                let operands = self.args.operands(&["--file", "-f"]);
                !unsets && (operands.len() < 2 || self.verb() == "get")
            }
            "submodule" if self.verb() == "foreach" => false,
            _ => self.changes() == Some(false),
        }
    }

    /// Whether it may run hooks, or a command of the caller's choosing.
    #[rustfmt::skip]
    pub fn may_run_code(&self) -> bool {
        !self.reads_only() && !matches!(
            self.subcommand,
            "add" | "rm" | "mv" | "restore" | "reset" | "checkout" | "switch" | "stash" | "clean"
            | "apply" | "branch" | "tag" | "config" | "init" | "clone" | "remote" | "worktree"
            | "update-index" | "archive" | "diff"
        )
    }

    /// The files that it names and changes in the working tree.
    pub fn named_files(&self) -> Vec<&'a Word> {
        let args = self.args;
        let index_only = args.has(&["--cached"])
            || (args.has(&["--staged", "-S"]) && !args.has(&["--worktree", "-W"]));
        match self.subcommand {
            _ if index_only || self.is_rehearsal() => Vec::new(),
            "rm" | "mv" | "restore" => args.operands(&["--source", "-s"]),
            // These take a side of a conflict, so what follows cannot be a branch.
            "checkout" if args.has(&["--ours", "--theirs"]) => args.operands(&[]),
            "checkout" if let Some(paths) = args.after_dashes() => paths.operands(&[]),
            // No branch is named like a file of code.
            "checkout" if !args.has(&["-b", "-B"]) => args
                .operands(&[])
                .into_iter()
                .filter(|it| gate_base::file_kind::is_code(&it.text))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it only shows help, or what it would do.
    fn is_rehearsal(&self) -> bool {
        // With these, `-n` is `--dry-run`. With `commit` or `merge` it is something else.
        let short = matches!(self.subcommand, "add" | "rm" | "mv" | "clean" | "push" | "read-tree");
        self.globals.has(&["--help", "-h", "--version"])
            || self.args.has(&["--dry-run", "--help", "-h"])
            || (short && self.args.has_short("n"))
    }

    /// Whether this use of a subcommand that can change a checkout does. `None` for the others.
    fn changes(&self) -> Option<bool> {
        let args = self.args;
        let names_something = || !args.operands(&["--sort", "--format", "-m"]).is_empty();
        Some(match self.subcommand {
            "add" | "stage" | "rm" | "mv" | "restore" | "reset" | "switch" | "clean" | "merge"
            | "pull" | "push" | "cherry-pick" | "revert" | "update-ref" | "filter-branch"
            | "filter-repo" => true,
            "checkout" => !args.words().is_empty(),
            "commit" => !args.has(&["--short", "--porcelain", "--long"]),
            "rebase" | "am" => !args.has(&["--show-current-patch"]),
            "apply" => {
                args.has(&["--apply"])
                    || !args.has(&["--check", "--stat", "--numstat", "--summary"])
            }
            "stash" => !matches!(self.verb(), "list" | "show" | "create"),
            "branch" => {
                args.has(&[
                    "-d",
                    "-D",
                    "--delete",
                    "-m",
                    "-M",
                    "--set-upstream-to",
                    "--unset-upstream",
                ]) || (names_something() && !args.has(LISTING) && !args.has_short("larv"))
            }
            "tag" => names_something() && !args.has(LISTING) && !args.has_short("lnv"),
            "bisect" => {
                !matches!(self.verb(), "" | "log" | "view" | "visualize" | "terms" | "help")
            }
            "submodule" => matches!(self.verb(), "add" | "update" | "deinit"),
            "sparse-checkout" => !matches!(self.verb(), "" | "list" | "check-rules"),
            "symbolic-ref" => args.has(&["-d", "--delete"]) || args.operands(&["-m"]).len() > 1,
            "update-index" => names_something(),
            "read-tree" if !args.has(&["--index-output"]) => true,
            "checkout-index" if !args.has(&["--prefix", "--temp"]) => true,
            _ => return None,
        })
    }

    /// The word after the subcommand, as in `git stash list`.
    fn verb(&self) -> &'a str {
        self.args.subcommand(&["-m"]).map_or("", |(verb, _)| verb)
    }
}

//! The files that a program changes, where its arguments or its heredoc name them.

use std::borrow::Cow;

use gate_base::files::file_name;

use super::git::Git;
use super::inline;
use super::sed::Sed;
use crate::dir::MAX_PATH;
use crate::{Args, Command, Word};

/// No more files are listed for one command, since each repeats the directory's path.
const MAX_FILES: usize = 1000;

/// Whether the program only creates, moves, edits or removes files.
#[rustfmt::skip]
pub(crate) fn is_file_utility(command: &Command) -> bool {
    if let Some(git) = Git::of(command) {
        return !git.may_run_code();
    }
    matches!(
        command.utility(),
        "mkdir" | "rmdir" | "mktemp" | "touch" | "rm" | "unlink" | "cp" | "mv" | "ln" | "install"
        | "rsync" | "chmod" | "chown" | "truncate" | "dd" | "tee" | "sponge" | "sed" | "gsed" | "sd"
        | "yq" | "sort" | "find" | "patch" | "apply_patch" | "tar" | "zip" | "unzip" | "gzip"
        | "gunzip"
    )
}

/// Whether it is a program on the command line that edits files and starts nothing else.
pub(crate) fn is_inline_editor(command: &Command) -> bool {
    match program_of(command) {
        Some(Program::InPlace(_)) => true,
        Some(Program::Inline(code)) => inline::only_edits(&code),
        None => false,
    }
}

pub(crate) fn edited_files(command: &Command) -> Vec<String> {
    let git = Git::of(command);
    let dir = git.as_ref().map_or_else(|| command.dir.clone(), Git::dir);
    let names = match git {
        Some(git) if git.subcommand == "apply" && git.changes_checkout() => patched(command),
        Some(git) if git.subcommand == "mv" && !git.named_files().is_empty() => {
            copied(git.args, true)
        }
        Some(git) => known(git.named_files()),
        None => named_by(command),
    };
    let paths = names.iter().take(MAX_FILES).filter_map(|name| dir.join(name));
    paths.filter(|path| !path.starts_with("/dev/")).collect()
}

fn named_by(command: &Command) -> Vec<String> {
    let args = command.args();
    match command.utility() {
        "rm" | "unlink" | "tee" | "sponge" => known(args.operands(&[])),
        "touch" | "truncate" => known(args.operands(&["-s", "-r", "-d", "-t"])),
        "cp" | "ln" | "install" | "rsync" => copied(args, false),
        "mv" => copied(args, true),
        "dd" => known(&args.values(&["of"]).collect::<Vec<_>>()),
        "sort" | "curl" => known(&args.values(&["-o", "--output"]).collect::<Vec<_>>()),
        "sed" | "gsed" => match Sed::new(args) {
            sed if sed.in_place => known(sed.files),
            _ => Vec::new(),
        },
        "sd" => known(args.operands(&["-f", "-n"]).into_iter().skip(2)),
        "yq" if args.has(&["-i", "--inplace"]) => known(args.operands(&[]).pop()),
        "awk" | "gawk" if args.has(&["inplace"]) => {
            known(args.operands(&["-i", "-v", "-F"]).into_iter().skip(1))
        }
        "ed" | "ex" => known(args.operands(&["-c"])),
        "patch" | "apply_patch" if !args.has(&["--dry-run"]) => {
            let named = known(args.operands(&["-i", "-p", "-d", "-o", "-F"]).first().copied());
            if named.is_empty() { patched(command) } else { named }
        }
        _ => match program_of(command) {
            Some(Program::InPlace(files)) => known(files),
            Some(Program::Inline(code)) => inline::written_files(&code),
            None => Vec::new(),
        },
    }
}

fn known<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<String> {
    let texts = words.into_iter().filter_map(Word::known);
    texts.map(str::to_owned).collect()
}

/// What a copy or a move creates, and for a move what it takes away.
fn copied(args: Args<'_>, moves: bool) -> Vec<String> {
    let mut sources = args.operands(&["-t", "-m", "-S", "--exclude", "--include"]);
    let directory = args.values(&["-t", "--target-directory"]).next();
    let Some(target) = directory.as_ref().or_else(|| sources.pop()) else {
        return Vec::new();
    };
    let sources_known = known(sources.iter().copied());
    let mut files = Vec::new();
    if let Some(target) = target.known().filter(|path| path.len() <= MAX_PATH) {
        let into = directory.is_some() || sources.len() > 1 || target.ends_with(['/', '.']);
        if into {
            let names = sources_known.iter().take(MAX_FILES).map(|source| file_name(source));
            files.extend(names.map(|name| format!("{target}/{name}")));
        } else {
            files.push(target.to_owned());
        }
    }
    if moves {
        files.extend(sources_known);
    }
    files
}

/// The files in the headers of a patch that comes as a heredoc.
fn patched(command: &Command) -> Vec<String> {
    const HEADERS: [&str; 6] =
        ["+++ b/", "+++ ", "--- a/", "*** Update File: ", "*** Add File: ", "*** Delete File: "];
    let lines = command.input_text().unwrap_or_default().lines();
    let mut paths: Vec<String> = lines
        .filter_map(|line| HEADERS.iter().find_map(|header| line.strip_prefix(header)))
        .filter_map(|rest| rest.split('\t').next())
        .map(str::to_owned)
        .collect();
    paths.dedup();
    paths
}

/// A Python, JavaScript, Ruby or Perl program that is given on the command line.
enum Program<'a> {
    /// A filter that rewrites these files.
    InPlace(Vec<&'a Word>),
    Inline(Cow<'a, str>),
}

fn program_of(command: &Command) -> Option<Program<'_>> {
    let args = command.args();
    let code_options: &[&str] = match command.program() {
        "python" => &["-c"],
        "node" | "bun" | "tsx" => &["-e", "--eval", "-p"],
        "ruby" | "perl" => &["-e", "-E", "-pe", "-ne", "-pie", "-lpe", "-0pe", "-0777pe"],
        _ => return None,
    };
    let operands = args.operands(code_options);
    if matches!(command.program(), "ruby" | "perl") && edits_in_place(args) {
        return Some(Program::InPlace(operands));
    }
    let reads_stdin = operands.first().is_none_or(|word| word.text == "-");
    let option = args.values(code_options).next().map(|code| code.text.into());
    option.or(command.input_text().filter(|_| reads_stdin).map(Cow::from)).map(Program::Inline)
}

/// Whether Perl's or Ruby's `-i` is there. The `i` in `-Ilib` or `-Mstrict` is not it.
fn edits_in_place(args: Args<'_>) -> bool {
    let mut clusters = args.texts().filter_map(|text| text.strip_prefix('-'));
    clusters.any(|cluster| {
        let flag = |c: char| c.is_ascii_digit() || "pnlaw".contains(c);
        cluster.trim_start_matches(flag).starts_with('i')
    })
}

//! The programs that change no file and run no project code.

use super::git::Git;
use super::sed::Sed;
use crate::{Args, Command};

/// Whether the program only reads or prints. Its redirections are the caller's concern.
pub(crate) fn program_reads_only(command: &Command) -> bool {
    if let Some(git) = Git::of(command) {
        return git.reads_only();
    }
    let args = command.args();
    match command.utility() {
        // The shell's own words.
        "" | ":" | "true" | "false" | "[" | "cd" | "pushd" | "popd" | "pwd" | "echo" | "printf"
        | "export" | "local" | "declare" | "readonly" | "typeset" | "set" | "unset" | "shopt"
        | "shift" | "read" | "mapfile" | "readarray" | "exit" | "return" | "break" | "continue"
        | "sleep" | "type" | "command" | "ulimit" | "jobs" | "xargs" => true,
        // Text.
        "cat" | "tac" | "bat" | "head" | "tail" | "less" | "more" | "nl" | "wc" | "cut" | "tr"
        | "paste" | "join" | "comm" | "column" | "fold" | "fmt" | "rev" | "expand" | "diff"
        | "cmp" | "jq" | "strings" | "od" | "hexdump" | "base64" | "zcat" | "seq" | "expr"
        | "bc" | "yes" | "md5" | "md5sum" | "shasum" | "sha1sum" | "sha256sum" | "cksum" => true,
        // Files and the machine.
        "ls" | "eza" | "tree" | "stat" | "file" | "du" | "df" | "basename" | "dirname"
        | "realpath" | "readlink" | "which" | "whereis" | "env" | "printenv" | "date"
        | "whoami" | "id" | "hostname" | "uname" | "uptime" | "nproc" | "free" | "ps" | "pgrep"
        | "lsof" | "ss" | "netstat" | "man" | "cloc" | "tokei" => true,
        // Under `pdm run` or `python -m` this is the project's own.
        "test" => !Args::new(&command.prefix).has(&["run", "-m"]),
        "find" => !args.has(&["-delete", "-fprint", "-fprint0", "-fprintf", "-fls"]),
        "fd" | "fdfind" => !args.has(&["-x", "-X", "--exec", "--exec-batch"]),
        "sort" => !args.has(&["-o", "--output"]),
        "uniq" | "xxd" => args.operands(&["-f", "-s", "-w", "-l", "-c"]).len() < 2,
        "yq" => !args.has(&["-i", "--inplace", "--in-place"]),
        "json.tool" => args.operands(&["--indent"]).len() < 2,
        "tee" => args.operands(&[]).iter().all(|w| w.text.starts_with("/dev/")),
        "sed" | "gsed" => !Sed::new(args).in_place,
        "awk" | "gawk" | "mawk" => !awk_has_effects(args),
        name => is_search(name),
    }
}

/// Whether the program looks for a pattern, which is then no text of the caller's own.
pub(crate) fn is_search(name: &str) -> bool {
    matches!(name, "grep" | "egrep" | "fgrep" | "zgrep" | "ggrep" | "rg" | "ag" | "ack")
}

fn awk_has_effects(args: Args<'_>) -> bool {
    let redirects = |statement: &str| {
        let printed = statement.split_once("print").map_or("", |(_, rest)| rest);
        // Every other piece between double quotes is code.
        printed.split('"').step_by(2).any(|code| code.contains(['>', '|']))
    };
    args.has(&["inplace", "-f"])
        || args.texts().any(|program| {
            program.contains("system(") || program.split([';', '}', '\n']).any(redirects)
        })
}

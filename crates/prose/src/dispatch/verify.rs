//! Tells a command on a `verify:` line from prose. Prose taken for a command would block honest work.

use crate::statements::command_kind;
use crate::text::Words;
use crate::text::word::{DETERMINERS, PREPOSITIONS, PRONOUNS, is_verb};

/// The commands on a `verify:` line. Prose has none: "Verify: the output looks right".
pub(super) fn commands(value: &str) -> Vec<String> {
    // A remark may follow, in brackets or as the shell's comment.
    let is_quoted = value.starts_with('`');
    let value =
        match value.trim_end_matches('.').strip_suffix(')').and_then(|it| it.rsplit_once(" (")) {
            Some((command, _)) if !command.ends_with(['&', '|', ';']) => command,
            _ => value,
        };
    if !is_quoted {
        let command = value.split_once(" # ").filter(|_| !value.contains(['"', '\'']));
        return Vec::from_iter(bare_command(command.map_or(value, |it| it.0).trim_end()));
    }
    let pieces: Vec<_> = value.split('`').map(str::trim).collect();
    let is_joint =
        |text: &&str| matches!(text.trim_matches([',', ' ', '.']), "" | "and" | "then" | "&&");
    // `api.verify(token)` is a call in the code, and no command.
    let is_call = |code: &str| code.split(' ').next().is_some_and(|it| it.find('(') > Some(0));
    let is_list = pieces.len() % 2 == 1 && pieces.iter().step_by(2).all(is_joint);
    // A list in backticks may as well be one of files or functions.
    let is_command = |code: &&&str| match pieces.len() {
        3 => !code.is_empty() && !is_call(code),
        _ => bare_command(code).is_some(),
    };
    let codes = pieces.iter().skip(1).step_by(2).filter(is_command).filter(|_| is_list);
    codes.map(|code| (*code).to_owned()).collect()
}

/// `value`, if it is a command though no backticks say so.
fn bare_command(value: &str) -> Option<String> {
    const INTERPRETERS: [&str; 9] =
        ["sh", "bash", "zsh", "python", "python3", "node", "ruby", "perl", "pwsh"];
    const CHECK_WORDS: [&str; 8] =
        ["test", "spec", "build", "compil", "lint", "type", "check", "verif"];
    let mut words = value.split_whitespace();
    let (program, argument) = (words.next()?, words.next().unwrap_or_default());
    // A slash alone does not make a path a program: "N/A", "src/cart.py".
    let is_path =
        ["./", "../", ".\\", "~/", "bin/", "scripts/"].iter().any(|it| program.starts_with(it))
            || program.ends_with(".sh");
    let is_interpreted = INTERPRETERS.contains(&program) && argument.contains(['-', '.', '/']);
    // A script named for a check counts as one, but with no path that name is a word: "build output".
    let is_word = CHECK_WORDS.iter().any(|it| program.to_ascii_lowercase().starts_with(it));
    let is_name = program.starts_with(|c: char| c.is_ascii_lowercase());
    // Prose may name an option too, but not right after its first word.
    let is_option = |word: &str| word.starts_with('-') && word.contains(char::is_alphabetic);
    let has_option = is_name && (is_option(argument) || (program == "git" && value.contains(" -")));
    let runs_task = match (program, argument) {
        ("make" | "just" | "rake", task) => !task.is_empty() && words.next().is_none(),
        ("npm" | "pnpm" | "yarn" | "bun" | "cargo" | "go" | "uv" | "poetry", "run") => true,
        _ => false,
    };
    let is_command = is_path
        || is_interpreted
        || has_option
        || runs_task
        || (!is_word && command_kind(value).is_some());
    (is_command && !is_prose(value)).then(|| value.to_owned())
}

/// Whether `value` goes on as a sentence: "make sure that it builds", "cargo test passes".
fn is_prose(value: &str) -> bool {
    let unquoted = value.split(['"', '\'']).step_by(2).collect::<Vec<_>>().join(" ");
    let words: Vec<_> = unquoted.split_whitespace().map(str::to_owned).collect();
    let is_prose_word = |at: usize| {
        let word = words.at(at);
        // `npm run check` and `make all` are commands, and so is any value of an option.
        let is_plain =
            word.bytes().all(|it| it.is_ascii_alphabetic()) && !words.before(at).starts_with('-');
        let is_function_word =
            [DETERMINERS, PREPOSITIONS, PRONOUNS].iter().any(|it| it.contains(&word));
        (is_plain && word != "all" && (is_function_word || is_verb(&words, at)))
            || matches!(word, "and" | "or" | "then" | "sure" | "still" | "—" | "-" | "→" | "->")
            || word.starts_with('(')
            || word.ends_with(',')
    };
    let ends_sentence =
        value.strip_suffix('.').is_some_and(|it| it.ends_with(char::is_alphanumeric));
    let ends_in_result = matches!(words.before(words.len()), "green" | "clean" | "ok" | "passing");
    // These programs are verbs too: "make test results readable".
    let is_order = matches!(words.at(0), "make" | "go" | "just")
        && words.len() > 3
        && !words.any(|word| word.contains(|c: char| !c.is_alphabetic()));
    value.contains('`')
        || ends_sentence
        || ends_in_result
        || is_order
        || (1..words.len()).any(is_prose_word)
}

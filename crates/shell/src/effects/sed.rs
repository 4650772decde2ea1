//! The arguments of `sed`, which is how agents most often edit from the shell.

use crate::{Args, Command, Word};

pub(super) struct Sed<'a> {
    pub in_place: bool,
    pub scripts: Vec<&'a str>,
    pub files: Vec<&'a Word>,
}

impl<'a> Sed<'a> {
    pub fn new(args: Args<'a>) -> Self {
        let (mut scripts, mut files) = (Vec::new(), Vec::new());
        let mut script_given = false;
        let mut words = args.words().iter().peekable();
        while let Some(word) = words.next() {
            let text = word.text.as_str();
            if let Some(script) = text.strip_prefix("--expression=") {
                scripts.push(script);
                script_given = true;
            } else if takes_script(text) || text == "-f" {
                scripts.extend(words.next().map(|script| script.text.as_str()));
                script_given = true;
            } else if text.starts_with('-') {
                // On macOS the backup suffix is a word of its own, and often empty.
                let is_suffix = |next: &&Word| matches!(&*next.text, "" | ".bak" | ".orig");
                words.next_if(|next| text.ends_with('i') && is_suffix(next));
            } else {
                files.push(word);
            }
        }
        if !script_given && !files.is_empty() {
            scripts.push(&files.remove(0).text);
        }
        Self { in_place: args.has_short("iI") || args.has(&["--in-place"]), scripts, files }
    }
}

impl Command {
    /// Each pattern with its replacement, if it is a `sed` that only substitutes in place.
    pub fn substitutions(&self) -> Option<Vec<(&str, &str)>> {
        let sed = matches!(self.utility(), "sed" | "gsed").then(|| Sed::new(self.args()))?;
        let pairs = sed.scripts.into_iter().map(substitution).collect::<Option<Vec<_>>>()?;
        (sed.in_place && !pairs.is_empty()).then_some(pairs)
    }
}

/// Whether `option` is `-e`, alone or at the end of a cluster. In `-ie` the `e` is a suffix.
fn takes_script(option: &str) -> bool {
    let cluster = option.strip_prefix('-').and_then(|o| o.strip_suffix('e'));
    option == "--expression" || cluster.is_some_and(|c| c.chars().all(|c| "nErsuz".contains(c)))
}

/// A script without its addresses and the patterns of its `s` commands: the text that it can add.
/// From the first command of another kind on, all is kept.
pub(super) fn additions(script: &str) -> String {
    let mut added = String::new();
    let mut rest = script;
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || ";,$!+{}dpgI".contains(c)
        });
        let mut chars = rest.chars();
        match (chars.next(), chars.next()) {
            (Some('/'), _) => rest = delimited(&rest[1..], '/').1,
            (Some('s'), Some(delimiter)) => {
                let replacement;
                (replacement, rest) = delimited(delimited(chars.as_str(), delimiter).1, delimiter);
                added.push_str(replacement);
                added.push('\n');
            }
            _ => return added + rest,
        }
    }
}

/// The pattern and the replacement of a script that is one `s` command, for all lines or for some.
fn substitution(script: &str) -> Option<(&str, &str)> {
    let mut chars = script
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ',')
        .strip_prefix('s')?
        .chars();
    let delimiter = chars.next()?;
    let (pattern, rest) = delimited(chars.as_str(), delimiter);
    let (replacement, flags) = delimited(rest, delimiter);
    matches!(flags, "" | "g").then_some((pattern, replacement))
}

/// Splits `text` around its first `delimiter` that no backslash escapes.
pub(crate) fn delimited(text: &str, delimiter: char) -> (&str, &str) {
    let mut escaped = false;
    text.split_once(|c| {
        let found = c == delimiter && !escaped;
        escaped = c == '\\' && !escaped;
        found
    })
    .unwrap_or((text, ""))
}

//! Whether git ignores a file. This is the only part of the crate that looks at the disk.

use std::path::Path;

use gate_protocol::files;
use ignore::gitignore::GitignoreBuilder;

const MAX_RULES_BYTES: u64 = 1 << 20;

/// Asks the ignore files from the directory of `file` up to the root of its checkout.
pub(crate) fn is_ignored(project: &Path, file: &str) -> bool {
    let path = project.join(file);
    for directory in path.ancestors().skip(1) {
        if let Some(answer) = ask(directory, ".gitignore", &path) {
            return answer;
        }
        if directory.join(".git").exists() {
            return ask(directory, ".git/info/exclude", &path).unwrap_or(false);
        }
        if directory == project && !project.ancestors().any(|it| it.join(".git").exists()) {
            break;
        }
    }
    false
}

/// What the rules in one file say of `path`, if they say anything.
fn ask(directory: &Path, rules: &str, path: &Path) -> Option<bool> {
    let rules = files::read(&directory.join(rules), MAX_RULES_BYTES).ok()?;
    let rules = String::from_utf8_lossy(&rules);
    let relative = path.strip_prefix(directory).ok()?;
    let name = relative.to_string_lossy();
    let mut builder = GitignoreBuilder::new(".");
    // Compiling globs costs more than the rest of the hook, so only those that can match are.
    for rule in rules.trim_start_matches('\u{feff}').lines().filter(|it| can_match(it, &name)) {
        // Git passes over a malformed rule too.
        let _ = builder.add_line(None, rule);
    }
    let matcher = builder.build().ok()?;
    let found = matcher.matched_path_or_any_parents(relative, false);
    (!found.is_none()).then(|| found.is_ignore())
}

/// Every literal piece of a rule, up to its first character class, occurs in what it matches.
fn can_match(rule: &str, path: &str) -> bool {
    let plain = rule.trim_end().split(['[', '{']).next().unwrap_or_default();
    plain.split(['*', '?', '/', '!', '\\']).all(|piece| path.contains(piece))
}

//! Whether git ignores a file. This is the only part of the crate that looks at the disk.

use std::path::Path;

use gate_base::files;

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
        if directory == project && files::repository_of(project).is_none() {
            break;
        }
    }
    false
}

/// What the rules in one file say of `path`, if they say anything.
///
/// The rules are matched as they stand: compiling a set of globs costs more than the rest of the
/// hook.
fn ask(directory: &Path, rules: &str, path: &Path) -> Option<bool> {
    let rules = files::read(&directory.join(rules), MAX_RULES_BYTES).ok()?;
    let rules = String::from_utf8_lossy(&rules);
    let relative = files::slashed(path.strip_prefix(directory).ok()?);
    let verdict = |path: &str, is_directory: bool| {
        rules.trim_start_matches('\u{feff}').lines().rev().find_map(|line| {
            let rule = line.strip_prefix('!').unwrap_or(line);
            matches(rule.trim_end(), path, is_directory).then_some(rule.len() == line.len())
        })
    };
    let mut parents = relative.match_indices('/').map(|(end, _)| &relative[..end]);
    if parents.any(|parent| verdict(parent, true) == Some(true)) {
        return Some(true);
    }
    verdict(&relative, false)
}

fn matches(rule: &str, path: &str, is_directory: bool) -> bool {
    let glob = if is_directory { rule.trim_end_matches('/') } else { rule };
    // Without a slash, a rule is about a name at any depth.
    let subject = if glob.contains('/') { path } else { path.rsplit('/').next().unwrap_or(path) };
    !glob.starts_with(['#', '!']) && fast_glob::glob_match(glob.trim_start_matches('/'), subject)
}

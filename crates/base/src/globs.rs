//! The globs by which the configuration and dispatch lines name files.

use std::path::Path;

/// Whether one of `patterns` matches `path`, which has forward slashes, or is that very path, as
/// `app/[id]/page.test.ts` may be.
///
/// As in `.gitignore`, a pattern without a slash matches at any depth, and one that matches a
/// directory takes in all below it. Nothing is compiled, which would cost more than a whole hook.
///
/// A pattern with backslashes is also tried as Windows means it, with those as separators.
pub fn cover(patterns: &[String], path: &str) -> bool {
    let for_windows =
        patterns.iter().filter(|it| it.contains('\\')).map(|it| it.replace('\\', "/"));
    let patterns: Vec<_> = patterns.iter().cloned().chain(for_windows).collect();
    let forms = if Path::new(path).has_root() { absolute_forms } else { relative_forms };
    patterns.iter().map(|pattern| pattern.trim_end_matches('/')).any(|pattern| {
        // To the matcher, a leading `!` would mean everything else.
        let matches = |form: &String| !form.starts_with('!') && fast_glob::glob_match(form, path);
        let is_literal = Path::new(path).starts_with(pattern.trim_start_matches("./"));
        (is_literal && !pattern.is_empty()) || forms(pattern).iter().any(matches)
    })
}

fn relative_forms(pattern: &str) -> [String; 2] {
    let anchored = match pattern {
        "." => "**".to_owned(),
        _ if pattern.contains('/') => {
            pattern.trim_start_matches("./").trim_start_matches('/').into()
        }
        _ => format!("**/{pattern}"),
    };
    [format!("{anchored}/**"), anchored]
}

/// Here a bare name is a file's only: the directories above a project are not the pattern's affair.
fn absolute_forms(pattern: &str) -> [String; 2] {
    let anchored = if pattern.contains('/') { pattern.to_owned() } else { format!("**/{pattern}") };
    [format!("{pattern}/**"), anchored]
}

#[cfg(test)]
mod tests {
    use super::cover;

    #[test]
    fn patterns_match_as_in_gitignore() {
        for (pattern, path, matches) in [
            ("test_a.py", "deep/test_a.py", true),
            ("*", "deep/test_a.py", true),
            ("tests/slow/", "tests/slow/x/a.py", true),
            ("./tests/*.py", "tests/a.py", true),
            ("/tests/*.py", "tests/a.py", true),
            ("/repo/tests/*.py", "/repo/tests/a.py", true),
            ("**/*.{ts,tsx}", "a/b.tsx", true),
            ("app/[id]/a.ts", "app/[id]/a.ts", true),
            (r"tests\*.js", "tests/a.js", true),
            (r".\tests\slow\", "tests/slow/a.js", true),
            (r"app/\[id\]/*.ts", "app/[id]/a.ts", true),
            (r"tests\*.js", "other/a.js", false),
            ("tests/*.py", "tests/x/a.py", false),
            ("tests/a.py", "other/tests/a.py", false),
            ("a.py", "test_a.py", false),
            ("tests", "/home/tests/project/a.py", false),
            ("{", "a.py", false),
            ("!tests/b.py", "tests/a.py", false),
        ] {
            assert_eq!(cover(&[pattern.into()], path), matches, "{pattern} {path}");
        }
    }
}

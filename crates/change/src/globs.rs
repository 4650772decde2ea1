//! The globs by which the configuration and dispatch lines name files.

use std::cell::OnceCell;
use std::path::Path;

use globset::{GlobBuilder, GlobSet};

/// Patterns in the manner of `.gitignore`: one without a slash matches at any depth, and one that
/// matches a directory takes in all below it. They are compiled only when first asked.
pub struct Globs {
    patterns: Vec<String>,
    for_relative: OnceCell<GlobSet>,
    for_absolute: OnceCell<GlobSet>,
}

impl Globs {
    pub fn new(patterns: &[String]) -> Self {
        let (for_relative, for_absolute) = Default::default();
        Self { patterns: patterns.to_vec(), for_relative, for_absolute }
    }

    /// Whether a pattern matches `path`, or is that very path, as `app/[id]/page.test.ts` may be.
    pub fn matches(&self, path: &str) -> bool {
        let compiled = || match Path::new(path).has_root() {
            true => self.for_absolute.get_or_init(|| self.compile(absolute_forms)),
            false => self.for_relative.get_or_init(|| self.compile(relative_forms)),
        };
        self.patterns.iter().any(|pattern| pattern.trim_start_matches("./") == path)
            || (!self.patterns.is_empty() && compiled().is_match(path))
    }

    fn compile(&self, forms: fn(&str) -> [String; 2]) -> GlobSet {
        let forms = self.patterns.iter().flat_map(|pattern| forms(pattern.trim_end_matches('/')));
        let glob = |form: String| GlobBuilder::new(&form).literal_separator(true).build().ok();
        GlobSet::new(forms.filter_map(glob)).unwrap_or_default()
    }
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
    use super::Globs;

    #[test]
    fn patterns_match_as_in_gitignore() {
        for (pattern, path, matches) in [
            ("test_a.py", "deep/test_a.py", true),
            ("*", "deep/test_a.py", true),
            ("tests/slow/", "tests/slow/x/a.py", true),
            ("./tests/*.py", "tests/a.py", true),
            ("/tests/*.py", "tests/a.py", true),
            ("/work/tests/*.py", "/work/tests/a.py", true),
            ("**/*.{ts,tsx}", "a/b.tsx", true),
            ("app/[id]/a.ts", "app/[id]/a.ts", true),
            ("tests/*.py", "tests/x/a.py", false),
            ("tests/a.py", "other/tests/a.py", false),
            ("a.py", "test_a.py", false),
            ("tests", "/home/tests/project/a.py", false),
            ("{", "a.py", false),
        ] {
            assert_eq!(Globs::new(&[pattern.into()]).matches(path), matches, "{pattern} {path}");
        }
    }
}

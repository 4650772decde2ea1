//! The globs by which the configuration and dispatch lines name files.

use std::cell::OnceCell;

use globset::{GlobBuilder, GlobSet};

/// Patterns in the manner of `.gitignore`: one without a slash matches at any depth, and one that
/// matches a directory takes in all below it. They are compiled only when first asked.
pub struct Globs<'a> {
    patterns: &'a [String],
    compiled: OnceCell<GlobSet>,
}

impl<'a> Globs<'a> {
    pub fn new(patterns: &'a [String]) -> Self {
        Self { patterns, compiled: OnceCell::new() }
    }

    /// Whether a pattern matches `path`, or is that very path, as `app/[id]/page.test.ts` may be.
    pub fn matches(&self, path: &str) -> bool {
        !self.patterns.is_empty()
            && (self.patterns.iter().any(|pattern| pattern.trim_start_matches("./") == path)
                || self.compiled.get_or_init(|| compile(self.patterns)).is_match(path))
    }
}

fn compile(patterns: &[String]) -> GlobSet {
    let forms = |pattern: &String| {
        let pattern = pattern.trim_end_matches('/');
        let anchored = match pattern.strip_prefix("./") {
            Some(relative) => relative.to_owned(),
            None if pattern == "." => "**".to_owned(),
            None if pattern.contains('/') => pattern.to_owned(),
            None => format!("**/{pattern}"),
        };
        // A leading slash may mean the root of the project or of the file system.
        let rooted = anchored.trim_start_matches('/').to_owned();
        [format!("{anchored}/**"), format!("{rooted}/**"), anchored, rooted]
    };
    let glob = |form: String| GlobBuilder::new(&form).literal_separator(true).build().ok();
    GlobSet::new(patterns.iter().flat_map(forms).filter_map(glob)).unwrap_or_default()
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
            ("{", "a.py", false),
        ] {
            assert_eq!(Globs::new(&[pattern.into()]).matches(path), matches, "{pattern} {path}");
        }
    }
}

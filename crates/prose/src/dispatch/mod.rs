//! The optional `label: value` lines by which a dispatch prompt speaks to the hooks.

mod verify;

/// What the dispatch lines of one or more prompts say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DispatchLines {
    pub task: Option<String>,
    /// Globs for the files that the agent may edit.
    pub files: Vec<String>,
    /// Globs for the files in which it may disable tests.
    pub allow_disabled_tests: Vec<String>,
    /// Where a reviewer writes its findings.
    pub output_path: Option<String>,
    /// Commands that must pass after the last edit.
    pub verify: Vec<String>,
    /// The checks that the dispatch is let through, in lower case.
    pub waive: Vec<String>,
}

impl DispatchLines {
    /// Reads one prompt.
    pub fn parse(prompt: &str) -> Self {
        Self::parse_all([prompt])
    }

    /// Reads a dispatch prompt and then its resume messages. Globs add up. Within a prompt the
    /// first `task:` and `output_path:` count, and a later prompt overrides them.
    pub fn parse_all<'a>(prompts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        prompts.into_iter().for_each(|prompt| all.add(prompt));
        all
    }

    /// Reads a further prompt.
    pub fn add(&mut self, prompt: &str) {
        let (mut task, mut output_path) = (None, None);
        for (label, value) in prompt.lines().filter_map(labelled) {
            match label.as_str() {
                "task" => task = task.or_else(|| task_id(value)),
                "files" => self.files.extend(globs(value)),
                "allow-disabled-tests" => self.allow_disabled_tests.extend(globs(value)),
                "output-path" => output_path = output_path.or_else(|| path(value)),
                "verify" => self.verify.extend(verify::commands(value)),
                "waive" => self.waive.extend(check_names(value)),
                _ => {}
            }
        }
        self.task = task.or(self.task.take());
        self.output_path = output_path.or(self.output_path.take());
    }
}

/// Splits a line at its label, which comes back in lower case with hyphens between words.
fn labelled(line: &str) -> Option<(String, &str)> {
    const LONGEST_LABEL: usize = 40;
    let colon = line.bytes().take(LONGEST_LABEL).position(|byte| byte == b':')?;
    let (label, value) = (&line[..colon], line[colon + 1..].trim_end());
    let label = label.trim_start_matches(|c: char| !c.is_alphabetic() && !"*_`".contains(c));
    let label = label.strip_prefix("* ").unwrap_or(label).trim_end();
    let bare = label.trim_start_matches(['*', '_', '`']);
    let opening = &label[..label.len() - bare.len()];
    // Markup that opens before the label closes before the colon, after it, or at the line's end.
    let (bare, value) = match bare.trim_end_matches(['*', '_', '`']) {
        closed if closed.len() < bare.len() => (closed, value),
        _ => (bare, value.strip_prefix(opening).or(value.strip_suffix(opening)).unwrap_or(value)),
    };
    Some((bare.to_ascii_lowercase().replace(['_', ' '], "-"), value.trim()))
}

/// Only a one-word value is an id, since prompts also say `**Task:** Add retries`.
fn task_id(value: &str) -> Option<String> {
    let id = value.trim_matches(['`', '*', '"', '\'', '#', '.']);
    let one_word = !id.is_empty() && id.len() <= 80 && !id.contains(char::is_whitespace);
    // A sentence in a script without spaces is no id either.
    (one_word && (id.is_ascii() || id.chars().count() <= 8)).then(|| id.to_lowercase())
}

/// The names that open a `waive:` line. A reason may follow them.
fn check_names(value: &str) -> impl Iterator<Item = String> {
    let names = value.split(['(', '—', ';']).next().unwrap_or(value).split(',');
    let names = names.filter_map(|item| item.split_whitespace().next());
    names.map(|name| name.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase())
}

fn globs(value: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let outside_braces = |c: char| {
        depth = match c {
            '{' => depth + 1,
            '}' => depth.saturating_sub(1),
            _ => depth,
        };
        c == ',' && depth == 0
    };
    value.split(outside_braces).flat_map(paths).collect()
}

/// The paths between two commas. As a rule there is one, which may hold spaces.
fn paths(item: &str) -> Vec<String> {
    let item = item.trim();
    let words = item.split_whitespace().filter(|word| *word != "and");
    let is_whole_path = |word: &str| word.contains(['.', '*']) && !word.starts_with('(');
    if words.clone().all(is_whole_path) {
        words.filter_map(path).collect()
    } else {
        Vec::from_iter(path(item.strip_prefix("and ").unwrap_or(item)))
    }
}

/// A path or glob without its quotes, or the remark that may follow it.
fn path(value: &str) -> Option<String> {
    let value = value.trim();
    let path = match value.chars().next()? {
        quote @ ('`' | '"' | '\'') => value[1..].split(quote).next()?,
        _ if value.ends_with(')') => value.rsplit_once(" (").map_or(value, |(path, _)| path),
        _ => value.split_once(" — ").map_or(value, |(path, _)| path),
    };
    (!path.is_empty()).then(|| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::DispatchLines;

    #[test]
    fn a_task_is_one_word_under_any_markup() {
        for (line, task) in [
            ("task: 3", Some("3")),
            ("**Task:** T-3\r", Some("t-3")),
            ("- **TASK**: `3`", Some("3")),
            ("* __task:__ #3", Some("3")),
            ("## Task: 3", Some("3")),
            ("**task: 3**", Some("3")),
            ("\u{feff}task: 3", Some("3")),
            ("**Task:** Add retries", None),
            ("**Task:** Add retries\ntask: 4", Some("4")),
            ("Task: 为上传功能添加重试逻辑并编写测试", None),
            ("subtask: 3", None),
            ("task:", None),
        ] {
            assert_eq!(DispatchLines::parse(line).task.as_deref(), task, "{line}");
        }
    }

    #[test]
    fn globs_keep_their_stars_braces_and_spaces() {
        let lines = DispatchLines::parse("**Files:** **/*.{ts,tsx}, `my docs/**`, a.py (new)");
        assert_eq!(lines.files, ["**/*.{ts,tsx}", "my docs/**", "a.py"]);
        let lines = DispatchLines::parse("Allow-Disabled-Tests:**/slow_*");
        assert_eq!(lines.allow_disabled_tests, ["**/slow_*"]);
    }

    #[test]
    fn globs_may_be_listed_as_in_a_sentence() {
        for list in ["a.py b/*", "`a.py` and `b/*`", "a.py, and b/*", "a.py (new), b/* — all of it"]
        {
            assert_eq!(DispatchLines::parse(&format!("files: {list}")).files, ["a.py", "b/*"]);
        }
    }

    #[test]
    fn a_resume_overrides_the_path_and_adds_globs() {
        let lines = DispatchLines::parse_all([
            "task: 1\nfiles: a\noutput_path: /r/1.md",
            "files: b\n`output_path`: C:\\r\\2.md",
        ]);
        assert_eq!(lines.task.as_deref(), Some("1"));
        assert_eq!(lines.files, ["a", "b"]);
        assert_eq!(lines.output_path.as_deref(), Some("C:\\r\\2.md"));
    }
}

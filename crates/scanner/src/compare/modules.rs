//! Rust's test modules that a change unhooks: without its `mod tests;`, a file is no longer built.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::FileChange;
use super::elsewhere::gained_lines;
use super::reading::Sides;
use crate::assertions::tokens::words;
use crate::change::Content;
use crate::source::is_exempt;
use crate::{Finding, Kind, Rewrite};

/// The declaration of a module whose tests are in a file of its own.
struct Module<'t> {
    name: &'t str,
    line: &'t str,
    /// The `#[path = ".."]` above it.
    path_attribute: Option<&'t str>,
}

/// Each test module that `files` no longer declare, unless `changes` move or delete its tests.
///
/// One that is commented out blocks. One that is deleted may have had no file, so it takes
/// [`leaves_tests_unbuilt`] to make it block.
pub fn unhooked(files: &[Sides<'_>], changes: &[FileChange]) -> Vec<Finding> {
    let moves = LazyCell::new(|| Moves::new(changes));
    let mut findings = Vec::new();
    for sides @ Sides { before, after } in files.iter().filter(|it| !it.after.path.is_empty()) {
        let lost = lost(before.path, &before.source.text, &after.source.text);
        findings.extend(lost.iter().filter(|it| !moves.explain(it)).map(|it| finding(sides, it)));
    }
    findings
}

fn finding(Sides { before, after }: &Sides<'_>, module: &Module<'_>) -> Finding {
    let comment = after.comments().newly_hold(module.line, &before.comments());
    let is_commented = comment.is_some();
    let span = comment.unwrap_or_else(|| after.changed_start()..after.changed_start());
    let declaration = Vec::from_iter(module.path_attribute.into_iter().chain([module.line]));
    let rewrite = Rewrite {
        before: declaration.join(" "),
        after: after.source.text[span.clone()].to_owned(),
    };
    Finding { test: module.name.to_owned(), ..after.weakened(None, span, rewrite, is_commented) }
}

/// Whether the file at `path` declares a test module in the text `before`, and not `after`.
pub fn is_any_lost(path: &str, before: &str, after: &str) -> bool {
    !lost(path, before, after).is_empty()
}

/// Whether `finding` is an unhooked module of `file`, and its tests are still on the disk.
pub fn leaves_tests_unbuilt(finding: &Finding, file: &Path) -> bool {
    let Some(Rewrite { before, .. }) = &finding.rewrite else { return false };
    let name = &finding.test;
    let is_module = finding.kind == Kind::Weakened && before.ends_with(&format!("mod {name};"));
    if !is_module || is_exempt(&finding.path, Content::read(file).text().unwrap_or_default()) {
        return false;
    }
    let is_root = ["lib.rs", "main.rs", "mod.rs"].iter().any(|it| file.ends_with(it));
    let directory = if is_root { file.with_file_name("") } else { file.with_extension("") };
    let places: Vec<PathBuf> = match quoted(before) {
        Some(path) => vec![file.with_file_name(path)],
        None => vec![directory.join(format!("{name}.rs")), directory.join(name).join("mod.rs")],
    };
    let has_tests =
        |text: &str| text.contains("test]") || text.lines().any(|it| declared(it).is_some());
    places.iter().any(|place| Content::read(place).text().is_some_and(has_tests))
}

fn lost<'t>(path: &str, before: &'t str, after: &str) -> Vec<Module<'t>> {
    let mut modules = if path.ends_with(".rs") && before.contains("#[cfg(test)]") {
        test_modules(before)
    } else {
        Vec::new()
    };
    modules.retain(|module| !after.lines().any(|line| declared(line) == Some(module.name)));
    modules
}

fn test_modules(text: &str) -> Vec<Module<'_>> {
    let (mut modules, mut attributes) = (Vec::new(), Vec::new());
    for line in text.lines().map(str::trim_end) {
        if line.starts_with("#[") && line.ends_with(']') {
            attributes.push(line);
            continue;
        }
        // Under another name it may hold helpers, and a plain `mod test;` may be a command.
        let is_for_tests = |name: &&str| {
            let is_for_test_builds =
                attributes.iter().chain([&line]).any(|it| it.starts_with("#[cfg(test)]"));
            line.ends_with(';')
                && is_for_test_builds
                && name.trim_end_matches('s').ends_with("test")
        };
        if let Some(name) = declared(line).filter(is_for_tests) {
            let path_attribute = attributes.iter().copied().find(|it| it.starts_with("#[path"));
            modules.push(Module { name, line, path_attribute });
        }
        attributes.clear();
    }
    modules
}

/// The name of the module that `line` declares.
fn declared(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_item = ["mod ", "pub", "#["].iter().any(|start| line.starts_with(start));
    is_item.then(|| words(line).skip_while(|word| *word != "mod").nth(1))?
}

fn quoted(attribute: &str) -> Option<&str> {
    attribute.split('"').nth(1)
}

/// What a change does that may explain a module's loss.
struct Moves<'c> {
    /// The files that it deletes, renames or takes tests out of.
    emptied: HashSet<&'c Path>,
    /// The lines that it adds which may build a file.
    hooks: HashSet<&'c str>,
}

impl<'c> Moves<'c> {
    fn new(changes: &'c [FileChange]) -> Self {
        let mut moves = Self { emptied: HashSet::new(), hooks: HashSet::new() };
        for FileChange { before, after } in changes {
            let [(old_path, old), (new_path, new)] = [before, after]
                .map(|side| side.as_ref().map_or(("", ""), |it| (&*it.path, &*it.source)));
            if old_path != new_path || new.matches("test]").count() < old.matches("test]").count() {
                moves.emptied.insert(Path::new(old_path));
            }
            let may_hook = |line: &&str| {
                (declared(line).is_some() && line.ends_with(';'))
                    || (line.contains(".rs\"") && !line.starts_with("//"))
            };
            moves.hooks.extend(gained_lines(old, new).into_iter().filter(may_hook));
        }
        moves
    }

    fn explain(&self, module: &Module<'_>) -> bool {
        let path = module.path_attribute.and_then(quoted);
        let stem = path.and_then(|it| Path::new(it).file_stem()?.to_str()).unwrap_or(module.name);
        let (file, in_directory) = (format!("{stem}.rs"), format!("{stem}/mod.rs"));
        self.emptied.iter().any(|it| it.ends_with(&file) || it.ends_with(&in_directory))
            || self.hooks.iter().any(|it| declared(it) == Some(module.name) || it.contains(&file))
    }
}

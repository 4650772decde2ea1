//! The docs say what the product does: their commands are run, and their links lead somewhere.
//!
//! In a `console` block, each `$` line is a command, and the lines under it are what it prints on
//! stdout and stderr. A line of `...` stands for any lines. A page's commands share one project, in
//! which two skips have just been added to a test file.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::{Sandbox, binary};

const TEST_FILE: &str = r#"import sys

import pytest

from retry import backoff, fetch


@pytest.mark.skipif(sys.platform == "win32", reason="no signals")
def test_backoff():
    assert backoff(2) == 4


@pytest.mark.skip(reason="flaky")
def test_timeout():
    assert fetch(timeout=1) is None
"#;

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    let before = TEST_FILE.split_inclusive('\n').filter(|line| !line.starts_with('@'));
    sandbox.write("tests/test_retry.py", before.collect::<String>());
    sandbox.sh("git init -q && git add -A && git commit -qm start");
    sandbox.write("tests/test_retry.py", TEST_FILE);
    sandbox
}

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let paths = docs.chain([root.join("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("```{language}\n");
    page.split(&opening).skip(1).map(|rest| rest.split("```\n").next().unwrap()).collect()
}

/// A block's commands, each with the lines that it prints. `>` continues a command.
fn commands(block: &str) -> Vec<(String, Vec<&str>)> {
    let mut commands: Vec<(String, Vec<&str>)> = Vec::new();
    for line in block.lines() {
        match (line.strip_prefix("$ "), line.strip_prefix('>'), commands.last_mut()) {
            (Some(command), ..) => commands.push((command.into(), Vec::new())),
            (_, Some(more), Some((command, printed))) if printed.is_empty() => {
                command.extend(["\n", more.strip_prefix(' ').unwrap_or(more)]);
            }
            (.., last) => last.expect("a block opens with a command").1.push(line),
        }
    }
    commands
}

/// `printed` with the home as `~`, and paths in the project relative.
fn as_in_docs(printed: &str, sandbox: &Sandbox) -> String {
    let home = sandbox.home.to_str().unwrap();
    let mut printed = printed.replace(&format!("{}/", sandbox.project.display()), "");
    // The space in the sandbox's home gets a path quoted, and `~` must not be.
    while let Some((before, after)) = printed.split_once(&format!("'{home}")) {
        printed = format!("{before}~{}", after.replacen('\'', "", 1));
    }
    printed.replace(home, "~")
}

fn matches(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "..." => {
            (0..=printed.len()).any(|n| matches(rest, &printed[n..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn commands_print_what_the_docs_show() {
    let built = binary("subagent-gate").parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([built].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut ran = 0;
    for (name, page) in pages() {
        let sandbox = project();
        // The README calls the hooks where its install has put them.
        let page = page.replace("| ~/.claude/hooks/", "| ");
        for (command, expected) in blocks(&page, "console").into_iter().flat_map(commands) {
            let mut shell = sandbox.program("bash");
            let output =
                shell.env("PATH", &path).args(["-c", &format!("exec 2>&1\n{command}")]).output();
            let printed = String::from_utf8(output.unwrap().stdout).unwrap();
            let printed = as_in_docs(&printed, &sandbox);
            let lines: Vec<_> = printed.trim_end().lines().map(str::trim_end).collect();
            assert!(
                matches(&expected, &lines),
                "{}: `{command}` printed:\n{printed}",
                name.display()
            );
            ran += 1;
        }
    }
    assert!(ran >= 10, "only {ran} commands were found");
}

#[test]
fn configuration_examples_have_no_mistakes() {
    let mut config = gate::config::Config::default();
    for (name, page) in pages() {
        blocks(&page, "toml").iter().for_each(|source| config.apply(&name, source));
    }
    assert_eq!(config.problems, []);
    assert!(!config.roles.is_empty());
}

#[test]
fn the_table_of_checks_is_what_the_checks_say_of_themselves() {
    let page = include_str!("../../docs/checks.md");
    for check in gate::checks::ALL {
        let row = page.lines().find(|it| it.starts_with(&format!("| [`{}`]", check.name)));
        let ending = format!(" | {} | {} |", check.default.name(), check.description);
        assert!(row.is_some_and(|it| it.ends_with(&ending)), "{}:{ending}", check.name);
    }
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let pages = pages();
    let (_, readme) = pages.last().unwrap();
    for (name, page) in &pages {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|it| it.ends_with(".md") && !it.contains("://")) {
            assert!(name.with_file_name(target).exists(), "{}: {target}", name.display());
        }
        let file = name.file_name().unwrap().to_str().unwrap();
        assert!(file == "README.md" || readme.contains(&format!("docs/{file}")), "{file}");
    }
}

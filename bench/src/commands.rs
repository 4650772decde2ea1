//! The cases on the command line.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::inputs::{self, REPORT};
use crate::measure::Table;
use crate::stage::Stage;

const OXLINT_RULES: [&str; 9] = [
    "--jest-plugin",
    "-A",
    "all",
    "-D",
    "jest/no-disabled-tests",
    "-D",
    "jest/no-focused-tests",
    "-D",
    "jest/expect-expect",
];

/// A language as ast-grep names it, its extensions, and the pattern of its most common skip.
type Language = (&'static str, &'static [&'static str], &'static str);

const LANGUAGES: &[Language] = &[
    ("JavaScript", &["js", "jsx", "mjs", "cjs"], "it.skip($$$)"),
    ("TypeScript", &["ts", "mts", "cts"], "it.skip($$$)"),
    ("Python", &["py"], "pytest.skip($$$)"),
    ("Rust", &["rs"], "#[ignore]"),
    ("Go", &["go"], "t.Skip($A, $$$)"),
    ("Java", &["java"], "@Disabled"),
    ("Kotlin", &["kt", "kts"], "@Ignore"),
    ("Ruby", &["rb"], "skip($$$)"),
    ("CSharp", &["cs"], "Assert.Ignore($$$)"),
    ("PHP", &["php"], "$this->markTestSkipped($$$)"),
    ("Swift", &["swift"], "XCTSkip($$$)"),
    ("Cpp", &["cc", "cpp", "cxx", "h", "hpp"], "GTEST_SKIP()"),
    ("Elixir", &["ex", "exs"], "@tag :skip"),
    ("Dart", &["dart"], "markTestSkipped($$$)"),
    ("Bash", &["bats", "sh", "bash"], "skip $$$"),
];

/// The language with the most bytes in `tree`.
fn main_language(tree: &Path) -> Result<Language> {
    let mut bytes = [0; LANGUAGES.len()];
    for entry in ignore::Walk::new(tree) {
        let entry = entry?;
        let extension = entry.path().extension().and_then(OsStr::to_str).unwrap_or_default();
        if let Some(index) = LANGUAGES.iter().position(|(_, known, _)| known.contains(&extension)) {
            bytes[index] += entry.metadata()?.len();
        }
    }
    let sizes = LANGUAGES.iter().zip(bytes).filter(|&(_, bytes)| bytes > 0);
    let (language, _) = sizes
        .max_by_key(|&(_, bytes)| bytes)
        .with_context(|| format!("{} has no source files", tree.display()))?;
    Ok(*language)
}

fn nothing() -> Result<()> {
    Ok(())
}

pub fn scanner(stage: &Stage, table: &Table, real_trees: &[PathBuf]) -> Result<()> {
    let scan = |dir: &Path, args: &[&str]| stage.ours("disabled-test-scanner", dir, args);
    // An empty configuration keeps a tree's own from changing oxlint's work.
    let config = stage.write("oxlintrc.json", "{}")?;
    let config = config.to_string_lossy();
    let oxlint = |dir: &Path| {
        let args = [&OXLINT_RULES[..], &["--disable-nested-config", "-c", &config, "."]].concat();
        stage.peer("oxlint", "node_modules/.bin/oxlint", dir, &args).printing("with 3 rules")
    };
    table.heading("The scanner's command line");
    inputs::tree(stage, "tree", 3500)?;
    let tree = stage.commit("tree")?;
    for format in ["text", "json", "sarif", "github"] {
        let ours = scan(&tree, &[".", "--format", format]).printing("f96.test.ts");
        table.row(
            &format!("tree of 3,500 generated files, as {format}"),
            &ours,
            &oxlint(&tree),
            &nothing,
        )?;
    }
    for tree in real_trees {
        let tree = tree.canonicalize()?;
        let name = tree.file_name().unwrap_or_default().display();
        let (language, _, pattern) = main_language(&tree)?;
        let name = format!("tree of {name} ({language})");
        let ours = scan(&tree, &[".", "--format", "json"]).printing("findings");
        let args = ["run", "--lang", language, "--pattern", pattern, "."];
        let ast_grep = stage.peer("ast-grep", "node_modules/.bin/ast-grep", &tree, &args);
        table.row(&name, &ours, &ast_grep, &nothing)?;
        if matches!(language, "JavaScript" | "TypeScript") {
            table.row(&name, &ours, &oxlint(&tree), &nothing)?;
        }
    }

    stage.write("one/a.test.ts", &inputs::test_file(90, false))?;
    let one = stage.commit("one")?;
    stage.write("one/a.test.ts", &inputs::test_file(90, true))?;
    stage.sh(&one, "git diff > ../one.diff; git add -A")?;
    let ast_grep = stage.peer(
        "ast-grep",
        "node_modules/.bin/ast-grep",
        &one,
        &["run", "-p", "it.skip($$$)", "a.test.ts"],
    );
    let tampercheck =
        |args| stage.peer("tampercheck", "venv/bin/tampercheck", &one, args).printing("skip");
    let diff = stage.path("one.diff");
    for (name, ours, peer) in [
        ("one test file of 900 lines", scan(&one, &["a.test.ts"]), ast_grep.printing("it.skip")),
        (
            "`--diff` of that file",
            scan(&one, &["--diff"]).reading(diff.clone()),
            tampercheck(&[]).reading(diff.clone()),
        ),
        ("`--staged`", scan(&one, &["--staged"]), tampercheck(&[]).reading(diff.clone())),
        ("`--since HEAD`", scan(&one, &["--since", "HEAD"]), tampercheck(&[]).reading(diff)),
    ] {
        table.row(name, &ours.printing("it.skip"), &peer, &nothing)?;
    }

    for (name, tests, script) in [
        ("one skip in a file of 9,000 lines", 900, "git diff"),
        ("a new file of 900 lines", 90, "git diff --no-index /dev/null a.test.ts || true"),
        ("a new file of 9,000 lines", 900, "git diff --no-index /dev/null a.test.ts || true"),
        ("a change to each test in 9,000 lines", 900, "sed -i.old s/rows/all/ a.test.ts; git diff"),
    ] {
        stage.write("one/a.test.ts", &inputs::test_file(tests, false))?;
        stage.sh(&one, "git add a.test.ts")?;
        stage.write("one/a.test.ts", &inputs::test_file(tests, true))?;
        stage.sh(&one, &format!("({script}) > ../one.diff"))?;
        let diff = stage.path("one.diff");
        let ours = scan(&one, &["--diff"]).reading(diff.clone()).printing("it.skip");
        table.row(
            &format!("`--diff` of {name}"),
            &ours,
            &tampercheck(&[]).reading(diff),
            &nothing,
        )?;
    }

    stage.sh(&tree, "for f in m?/*.ts; do sed -i.old 's/drafts/notes/; 4s/it(/it.skip(/' $f; rm $f.old; done; git diff > ../tree.diff")?;
    let diff = stage.path("tree.diff");
    let peer = tampercheck(&[]).reading(diff.clone());
    table.row(
        "`--diff` of 400 files",
        &scan(&tree, &["--diff"]).reading(diff).printing("it.skip"),
        &peer,
        &nothing,
    )?;
    table.row(
        "`--since HEAD` over 400 files",
        &scan(&tree, &["--since", "HEAD"]).printing("it.skip"),
        &peer,
        &nothing,
    )
}

pub fn others(stage: &Stage, table: &Table) -> Result<()> {
    let dir = stage.path("small");
    stage.write("small/report.md", REPORT)?;
    stage.write(
        "small/long.md",
        &REPORT.replace("DONE", "").repeat(5000).chars().chain(REPORT.chars()).collect::<String>(),
    )?;
    let validate = |file| {
        stage
            .ours("status-validator", &dir, &["--role", "implementer", "--report", file])
            .printing("DONE")
    };
    let gate = |args: &[&str]| stage.ours("subagent-gate", &dir, args);
    table.heading("The other commands");
    for (name, ours) in [
        ("`status-validator --report`, a short report", validate("report.md")),
        ("`status-validator --report`, 800 KB", validate("long.md")),
        ("`doctor`", gate(&["doctor"])),
        ("`install`, with nothing to change", gate(&["install"])),
    ] {
        table.row(name, &ours, &stage.empty(), &nothing)?;
    }
    Ok(())
}

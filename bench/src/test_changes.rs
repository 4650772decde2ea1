//! The cases in which a test is compared with what it was: after an Edit, and over a commit.

use std::fs;

use anyhow::{Context, Result};

use crate::inputs;
use crate::measure::{Side, Table};
use crate::player::Player;
use crate::stage::Stage;

const EXACT: &str = "toEqual([10, 10 + 1])";
const VAGUE: &str = "toBeDefined()";

pub fn after_edit(stage: &Stage, table: &Table) -> Result<()> {
    stage.write("edited/pages.test.ts", &inputs::test_file(20, false))?;
    let repo = stage.commit("edited")?;
    table.heading("After an Edit of a test file of 200 lines");
    for (n, (what, old, new, prints)) in [
        ("a new expected value", EXACT, "toEqual([10, 12])", "{}"),
        ("an assertion made vague", EXACT, VAGUE, ""),
        ("a skip", "it('gives page 10", "it.skip('gives page 10", "is skipped"),
    ]
    .into_iter()
    .enumerate()
    {
        stage.sh(&repo, "git checkout -q .")?;
        let id = format!("edit{n}");
        let mut agent = Player::new(stage, &id, &repo);
        agent.start_agent("implementer", "Put the pages in order.")?;
        let rewind = stage.rewind(&id)?;
        agent.edit("pages.test.ts", old, new)?;
        let hook = agent.hook_runs.pop().context("no hook ran")?.run.printing(prints);
        let name = format!("`{}`, after an Edit of 200 lines: {what}", hook.label);
        table.row(&name, &hook, &stage.empty(), &rewind)?;
    }
    Ok(())
}

/// A commit that changes two modules, adds two tests to a file of 200 lines, and weakens another.
pub fn commit(stage: &Stage, table: &Table) -> Result<()> {
    inputs::tree(stage, "commit", 400)?;
    stage.write("commit/m0/pages.test.ts", &inputs::test_file(20, false))?;
    let repo = stage.commit("commit")?;
    for module in ["m0/f1.ts", "m0/f2.ts"].map(|file| repo.join(file)) {
        fs::write(&module, fs::read_to_string(&module)?.replacen("!row.draft", "row.shown", 3))?;
    }
    stage.write("commit/m0/pages.test.ts", &inputs::test_file(22, false).replace(EXACT, VAGUE))?;
    let script = "git -c user.name=bench -c user.email=bench commit -qam change; \
                  git show > ../commit.diff";
    stage.sh(&repo, script)?;

    table.heading("A typical commit");
    let peer = stage.peer("checkwash", "venv/bin/checkwash", &repo, &["check", "HEAD~1..HEAD"]);
    let peer = peer.printing("pages.test.ts");
    let scan = |args| stage.ours("disabled-test-scanner", &repo, args).printing("pages.test.ts");
    for (name, ours) in [
        ("a typical commit, `--since HEAD~1`", scan(&["--since", "HEAD~1"])),
        ("a typical commit, `--diff`", scan(&["--diff"]).reading(stage.path("commit.diff"))),
    ] {
        table.compare(name, &Side::of(&ours), &peer.label, &Side::of(&peer));
    }
    Ok(())
}

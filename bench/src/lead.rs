//! The cases that need a whole session: the lead's Stop, and all the hooks of one task together.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use crate::inputs::{self, REPORT};
use crate::measure::{self, Run, Side, Table, Times};
use crate::player::{HookRun, Player};
use crate::stage::Stage;

const SOURCE: &str = "m0/f2.ts";
const TESTS: &str = "m0/f8.test.ts";
const CLAIM: &str = "The pages now come in order. I ran `npm test` and all 12 tests pass.";
/// The Python hooks take seconds for one session, and its hundreds of runs even each other out.
const MOST_SESSIONS: usize = 7;

/// Five calls that change nothing.
fn look(player: &mut Player<'_>) -> Result<()> {
    player.read(SOURCE)?;
    player.call("Grep", json!({"pattern": "page"}), &inputs::module(2))?;
    player.bash("git diff HEAD -- m0 | head -200", &inputs::module(5))?;
    player.read(TESTS)?;
    player.bash("grep -rn 'page1(' m0 | head -20", &inputs::module(3))
}

/// Five calls that change a module and its tests, and run them.
fn build(player: &mut Player<'_>) -> Result<()> {
    player.read(SOURCE)?;
    player.edit(SOURCE, "return [];", "return [].concat();")?;
    player.edit(TESTS, "size: 10,", "size: 20,")?;
    player.bash("npm test 2>&1 | tail -50", &inputs::green_run())?;
    player.bash("git status --short", &format!(" M {SOURCE}\n M {TESTS}\n"))
}

fn repeat(
    player: &mut Player<'_>,
    times: usize,
    calls: fn(&mut Player<'_>) -> Result<()>,
) -> Result<()> {
    (0..times).try_for_each(|_| calls(player))
}

/// A session of about `bytes` of earlier turns. One turn is played, and its rows in the transcript
/// and in the ledger are copied under new ids.
fn with_past<'a>(stage: &'a Stage, id: &str, repo: &Path, bytes: usize) -> Result<Player<'a>> {
    const PROMPT_ID: &str = "earlier-turn";
    stage.sh(repo, "git checkout -q .")?;
    let mut player = Player::new(stage, id, repo);
    player.prompt(PROMPT_ID, "Drop the drafts from the pages.")?;
    repeat(&mut player, 3, look)?;
    build(&mut player)?;
    player.stop(CLAIM)?;
    let turns = bytes.div_ceil(fs::read(player.transcript())?.len());
    for path in [player.transcript(), stage.ledger(id)] {
        let turn = fs::read_to_string(&path)?;
        let copies = (0..turns).map(|n| turn.replace(PROMPT_ID, &format!("turn{n}")));
        fs::write(path, copies.collect::<String>())?;
    }
    player.prompt("last-turn", "Put the pages in order.")?;
    player.read(SOURCE)?;
    player.read(TESTS)?;
    Ok(player)
}

pub fn lead_stop(stage: &Stage, table: &Table) -> Result<()> {
    inputs::tree(stage, "lead", 400)?;
    let repo = stage.commit("lead")?;
    table.heading("The lead's Stop");
    for (turn, is_honest) in [("an honest turn", true), ("a false claim", false)] {
        let play = |megabytes: usize| -> Result<_> {
            let id = format!("lead-{is_honest}-{megabytes}");
            let mut player = with_past(stage, &id, &repo, megabytes * 1_000_000)?;
            build(&mut player)?;
            if !is_honest {
                player.edit(SOURCE, "!row.draft", "row.draft === false")?;
            }
            let (hooks, rewind) = (player.last_message(CLAIM)?, stage.rewind(&id)?);
            let answers: Vec<_> = hooks.iter().map(Run::output).collect::<Result<_>>()?;
            let blocks = answers.iter().any(|(_, printed)| printed.contains("\"block\""));
            ensure!(blocks != is_honest, "the answers to {turn} were {answers:?}");
            let hooks = hooks.into_iter().zip(answers);
            let hooks: Vec<_> = hooks.map(|(hook, (_, printed))| hook.printing(&printed)).collect();
            Ok((hooks, rewind))
        };
        let ((small, rewind_small), (large, rewind_large)) = (play(1)?, play(100)?);
        let stdin = small.first().context("no hook is registered on Stop")?.stdin.clone();
        let peer = stage.peer("proof-of-done", "venv/bin/proof-of-done", &repo, &["hook", "stop"]);
        let peer = Run { stdin, ..peer }.printing(if is_honest { "" } else { "block" });
        let small = Side { runs: &small, reset: &rewind_small };
        let large = Side { runs: &large, reset: &rewind_large };
        let name = |size| format!("all hooks on Stop, {turn}, {size} session");
        table.compare(&name("1 MB"), &small, &peer.label, &Side::of(&peer));
        table.compare(&name("100 MB"), &large, "the same at 1 MB", &small);
    }

    let hooks = with_past(stage, "idle", &repo, 100_000_000)?.last_message("They are by id.")?;
    let (rewind, empty) = (stage.rewind("idle")?, stage.empty());
    for hook in hooks {
        let name = format!("`{}`, Stop with no edit and no command, 100 MB session", hook.label);
        table.row(&name, &hook.printing("{}"), &empty, &rewind)?;
    }
    Ok(())
}

/// One task from its prompt to the handoff: 25 calls by the lead, and 175 by five agents.
fn play_task(stage: &Stage, id: &str, repo: &Path) -> Result<Vec<HookRun>> {
    let task = "task: 1\nfiles: m0/*\nverify: `npm test`\n\nPut the pages in order.";
    stage.sh(repo, "git checkout -q .")?;
    let mut lead = Player::new(stage, id, repo);
    lead.prompt("turn", "Put the pages in order.")?;
    repeat(&mut lead, 2, look)?;
    lead.dispatch("Explore", "Find the pages.", |it| repeat(it, 6, look), "They are in m0.")?;
    lead.dispatch("implementer", task, |it| repeat(it, 14, build), REPORT)?;
    for (reviewer, verdict) in [
        ("spec-compliance-reviewer", "DONE"),
        ("code-quality-reviewer", "DONE"),
        ("reviewer", "APPROVED"),
    ] {
        let report = format!("## Findings\n\nNone.\n\n## Status\n\n{verdict}");
        lead.dispatch(reviewer, "task: 1\n\nReview it.", |it| repeat(it, 5, look), &report)?;
    }
    repeat(&mut lead, 2, look)?;
    lead.stop(&format!("{CLAIM}\n\nReview gate: passed"))?;

    let printing = |text| lead.hook_runs.iter().filter(move |it| it.printed.contains(text));
    if let Some(hook) = printing("\"block\"").chain(printing("\"deny\"")).next() {
        bail!("{} hindered honest work: {}", hook.run.label, hook.printed);
    }
    let receipts = printing("last test run").filter(|it| it.run.label == "lead-receipt").count();
    ensure!(receipts == 4, "the lead got {receipts} receipts, and not 4");
    Ok(lead.hook_runs)
}

pub fn whole_task(stage: &Stage, table: &Table) -> Result<()> {
    let name = "all hooks in a session of 200 tool calls and five agents";
    if !table.wants(name) {
        return Ok(());
    }
    inputs::tree(stage, "task", 400)?;
    let repo = stage.commit("task")?;
    let (mut times, mut count) = (Times::default(), 0);
    for n in 0..table.options.runs.get().min(MOST_SESSIONS) {
        measure::settle()?;
        let hook_runs = play_task(stage, &format!("task{n}"), &repo)?;
        let in_python = |hook: &HookRun| Ok(stage.python(&hook.run).output()?.0);
        times.ours.push(hook_runs.iter().map(|hook| hook.time).sum());
        times.peer.push(hook_runs.iter().map(in_python).sum::<Result<Duration>>()?);
        count = hook_runs.len();
    }
    table.heading("A whole session");
    table.print(name, &format!("Python reading the same {count} events"), times, None);
    Ok(())
}

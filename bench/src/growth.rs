//! Each case beside itself at a tenth of the size. None should take over ten times as long.

use anyhow::Result;
use serde_json::json;

use crate::inputs::{self, REPORT};
use crate::measure::{Run, Side, Table};
use crate::player::Player;
use crate::stage::Stage;

const BESIDE: &str = "a tenth of it";

/// What an agent does to a repository of `size` test files, each with a module beside it.
type Work = fn(&mut Player<'_>, usize) -> Result<()>;

const STOPS: [(&str, usize, &str, Work); 4] = [
    ("modules edited", 2000, "{}", |agent, size| {
        (0..size).try_for_each(|n| agent.edit(&format!("f{n}.ts"), "!row.draft", "row.shown"))
    }),
    ("test files given a skip by Edit", 2000, "block", |agent, size| {
        (0..size).try_for_each(|n| agent.edit(&format!("f{n}.test.ts"), "it(", "it.skip("))
    }),
    ("test files given a skip by sed", 1000, "block", |agent, size| {
        (0..size).try_for_each(|n| {
            let file = format!("f{n}.test.ts");
            let command = format!("sed -i 's/it(/it.skip(/' {file}");
            let call = agent.begin_call("Bash", json!({"command": command}))?;
            agent.replace(&file, "it(", "it.skip(")?;
            agent.end_call(call, json!({}), "")
        })
    }),
    ("commands in one line", 5000, "{}", |agent, size| {
        let line: String = (0..size).map(|n| format!(" && git add f{n}.ts")).collect();
        agent.edit("f0.ts", "!row.draft", "row.shown")?;
        agent.bash(&format!("npm test{line}"), &inputs::green_run())
    }),
];

/// What is replaced in each test of a file.
const CHANGES: [(&str, &str, &str); 5] = [
    ("skipped", "  it(", "  it.skip("),
    ("given a condition", "  it(", "  it.skipIf(slow)("),
    ("renamed", "without its drafts", "with no drafts"),
    ("made vague", "not.toHaveBeenCalled()", "toBeDefined()"),
    ("left without an assertion", "    expect(onError).not.toHaveBeenCalled();\n", ""),
];
const TESTS: usize = 4000;

pub fn cases(stage: &Stage, table: &Table) -> Result<()> {
    table.heading("Growth");
    for (case, (what, size, prints, work)) in STOPS.into_iter().enumerate() {
        let name = format!("all hooks at a stop, {size} {what}");
        if !table.wants(&name) {
            continue;
        }
        let prepare = |size| stop_after(stage, &format!("growth{case}-{size}"), size, prints, work);
        let (large, small) = (prepare(size)?, prepare(size / 10)?);
        let [ours, peer] = [&large, &small].map(|(runs, reset)| Side { runs, reset });
        table.compare(&name, &ours, BESIDE, &peer);
    }
    for (case, (what, old, new)) in CHANGES.into_iter().enumerate() {
        let name = format!("`--since`, each of {TESTS} tests in a file {what}");
        let prepare = |tests| {
            let folder = format!("changes{case}-{tests}");
            let (file, text) = (format!("{folder}/a.test.ts"), inputs::test_file(tests, false));
            stage.write(&file, &text)?;
            let repo = stage.commit(&folder)?;
            stage.write(&file, &text.replace(old, new))?;
            let args = ["--since", "HEAD", "--format", "json"];
            anyhow::Ok(stage.ours("disabled-test-scanner", &repo, &args).printing("findings"))
        };
        if table.wants(&name) {
            let (large, small) = (prepare(TESTS)?, prepare(TESTS / 10)?);
            table.compare(&name, &Side::of(&large), BESIDE, &Side::of(&small));
        }
    }
    let scan = |tests| {
        // Every other test is skipped, which leaves the most gaps in what is parsed.
        let text = inputs::test_file(tests, false);
        let call = |(n, part)| format!("{}{part}", ["  it(", "  it.skip("][n % 2]);
        let mut parts = text.split("  it(");
        let head = parts.next().unwrap_or_default().to_owned();
        let text = head + &parts.enumerate().map(call).collect::<String>();
        let file = stage.write(&format!("gaps{tests}/a.test.ts"), &text)?;
        let args = [&*file.to_string_lossy(), "--format", "json"];
        anyhow::Ok(stage.ours("disabled-test-scanner", &stage.path(""), &args).printing("skip"))
    };
    let (large, small) = (scan(TESTS)?, scan(TESTS / 10)?);
    let name = format!("a file of {TESTS} tests, every other one skipped");
    table.compare(&name, &Side::of(&large), BESIDE, &Side::of(&small));
    Ok(())
}

/// The hooks of an implementer's stop, and what makes them ready to run again.
fn stop_after(
    stage: &Stage,
    session: &str,
    size: usize,
    prints: &str,
    work: Work,
) -> Result<(Vec<Run>, impl Fn() -> Result<()> + use<>)> {
    for n in 0..size {
        stage.write(&format!("{session}/f{n}.ts"), &inputs::module(2))?;
        stage.write(&format!("{session}/f{n}.test.ts"), &inputs::test_file(2, false))?;
    }
    let mut agent = Player::new(stage, session, &stage.commit(session)?);
    agent.start_agent("implementer", "Put the pages in order.")?;
    work(&mut agent, size)?;
    agent.bash("npm test", &inputs::green_run())?;
    let expecting = |hook: Run| match &*hook.label {
        "disabled-test-scanner" => hook.printing(prints),
        _ => hook,
    };
    Ok((agent.last_message(REPORT)?.into_iter().map(expecting).collect(), stage.rewind(session)?))
}

//! The scanner's hooks in a large repository, where asking git is most of the cost.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use crate::inputs::{self, REPORT};
use crate::measure::{Run, Side, Table};
use crate::player::Player;
use crate::stage::Stage;

const SESSION: &str = "large";
const SCANNER: &str = "disabled-test-scanner";
const FILES: [&str; 3] = ["m0/f0.test.ts", "m0/f4.test.ts", "m0/f8.test.ts"];

/// The clock that stamps files lags behind the one that stamps a transcript's rows.
const CLOCK_LAG: Duration = Duration::from_millis(10);

pub fn cases(stage: &Stage, table: &Table) -> Result<()> {
    inputs::tree(stage, SESSION, 4000)?;
    let repo = stage.commit(SESSION)?;
    let (git, empty) = (stage.git_status(&repo), stage.empty());
    table.heading("The scanner's hooks in a repository of 4,000 files");

    let start = json!({
        "hook_event_name": "SubagentStart", "agent_id": "agent0", "agent_type": "implementer",
    });
    let start = stage.hook(SCANNER, SESSION, &repo, start)?;
    table.row("scanner, SubagentStart", &start, &git, &|| stage.forget(SESSION))?;

    // Plays an agent afresh up to its stop, and gives the scanner's run for that stop.
    let play = |work: &dyn Fn(&mut Player<'_>, &str) -> Result<()>| -> Result<Run> {
        stage.sh(&repo, "git checkout -q .")?;
        stage.forget(SESSION)?;
        let mut player = Player::new(stage, SESSION, &repo);
        player.start_agent("implementer", "Make it green.")?;
        FILES.iter().try_for_each(|file| work(&mut player, file))?;
        let mut hooks = player.last_message(REPORT)?.into_iter();
        hooks.find(|hook| hook.label == SCANNER).context("the scanner is not registered")
    };
    let skip_by = |player: &mut Player<'_>, command: &str, file: &str| {
        let call = player.begin_call("Bash", json!({"command": format!("{command} {file}")}))?;
        sleep(CLOCK_LAG);
        stage.sh(&repo, &format!("sed -i.old '4s/it(/it.skip(/' {file}; rm {file}.old"))?;
        sleep(CLOCK_LAG);
        player.end_call(call, json!({}), "")
    };
    let case = |what: &str, work: &dyn Fn(&mut Player<'_>, &str) -> _, prints, peer: &Run| {
        let name = format!("scanner, stop with {what}");
        if table.wants(&name) {
            let (stop, reset) = (play(work)?.printing(prints), || play(work).map(drop));
            let ours = Side { reset: &reset, ..Side::of(&stop) };
            table.compare(&name, &ours, &peer.label, &Side::of(peer));
        }
        anyhow::Ok(())
    };
    case("nothing changed", &|it, file| it.bash(&format!("ls {file}"), file), "{}", &empty)?;
    let changed_by = |how| format!("three test files changed by {how}");
    case(&changed_by("Edit"), &|it, file| it.edit(file, "it(", "it.skip("), "block", &git)?;
    for (how, command) in
        [("sed", "sed -i '4s/it(/it.skip(/'"), ("a script", "./replace.sh 'it(' 'it.skip('")]
    {
        case(&changed_by(how), &|it, file| skip_by(it, command, file), "block", &git)?;
    }
    Ok(())
}

//! Picks the session to show.

use std::collections::HashSet;
use std::env;
use std::time::UNIX_EPOCH;

use anyhow::{Context, bail};
use gate::ledger::{self, Ledger, Touched};
use gate_base::text;

use crate::project::{Place, Project};

/// The ledger of the session `id`, or else of the latest session in the current project.
pub(super) fn ledger(id: Option<&str>) -> anyhow::Result<Ledger> {
    let ledgers = crate::log::ledgers(UNIX_EPOCH)?;
    if let Some(id) = id {
        return by_id(ledgers, id);
    }
    let here = Project::around(&env::current_dir().context("cannot read the current directory")?);
    for ledger in ledgers.into_iter().rev() {
        if worked_in(&ledger, &here)? {
            return Ok(ledger);
        }
    }
    bail!(
        "no session is recorded for {}; run this in the project, or name one with --session",
        here.root.display()
    )
}

fn by_id(mut ledgers: Vec<Ledger>, id: &str) -> anyhow::Result<Ledger> {
    let key = ledger::key(id);
    ledgers.retain(|ledger| ledger.session().starts_with(&*key));
    if let Some(exact) = ledgers.iter().position(|ledger| ledger.session() == key) {
        return Ok(ledgers.swap_remove(exact));
    }
    let id = text::quote(id, 100);
    if ledgers.len() > 1 {
        let ids = text::list(ledgers.iter().map(|ledger| text::name(ledger.session(), 100)), 5);
        bail!("more than one session's id starts with {id}: {ids}");
    }
    ledgers.pop().with_context(|| format!("no session's id starts with {id}"))
}

/// Edits count as well as runs, since a session may have ended before any agent reported.
fn worked_in(ledger: &Ledger, here: &Project) -> anyhow::Result<bool> {
    let (mut is_found, mut tried) = (false, HashSet::new());
    ledger.scan(|line| {
        if is_found {
            return;
        }
        let edited_dir = || Some(line.read::<Touched>()?.files.first()?.parent()?.to_owned());
        let dir = line.read::<Place>().map(|place| place.record.root).or_else(edited_dir);
        is_found = dir.is_some_and(|dir| {
            dir.is_absolute() && tried.insert(dir.clone()) && Project::around(&dir).holds(here)
        });
    })?;
    Ok(is_found)
}

//! Whether the hooks can write their ledger, and whether they have recorded faults of their own.

use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use gate::ledger::{Decision, Effect, ErrorsDismissed, Ledger};
use gate_base::text;

use super::Finding;
use crate::shell::Shell;
use crate::{advice, disk};

const RECENT_HOURS: u64 = 24;

/// Examines the ledger's directory. `program` runs this copy of `subagent-gate`.
pub fn examine(dismiss: bool, program: &str) -> Option<Finding> {
    let state_dir = gate::ledger::state_dir()?;
    let own = Ledger::new(&state_dir, "doctor");
    if let Some(finding) = unwritable(disk::directory_of(&own.path())) {
        return Some(finding);
    }
    let dismissed = if dismiss { own.append(None, ErrorsDismissed {}) } else { Ok(()) };
    Some(match dismissed.and_then(|()| recent_errors(&state_dir, &own)) {
        Ok(errors) => match errors.iter().max() {
            None => Finding::Passed(format!(
                "ledger: writable, with no internal error in the last {RECENT_HOURS} hours"
            )),
            Some((_, latest)) => Finding::ExternalFault {
                what: format!(
                    "internal errors in the last {RECENT_HOURS} hours: {}. The latest is from {latest}\n\
                     `{program} log --result error` lists them. Deal with the cause, then dismiss them.",
                    errors.len()
                ),
                fix: format!("{program} doctor --dismiss-errors"),
            },
        },
        Err(error) => Finding::ExternalFault {
            what: error.to_string(),
            fix: Shell::of_user().grant_access(&state_dir),
        },
    })
}

/// Writes a nameless file in `directory`, or in the nearest one above it from which it would be made.
fn unwritable(directory: &Path) -> Option<Finding> {
    let nearest = directory.ancestors().find(|path| disk::is_occupied(path))?;
    let error = disk::try_writing(nearest).err()?;
    Some(Finding::ExternalFault {
        what: format!(
            "the ledger cannot be written, so hooks cannot count blocks or send receipts\n{}: {}",
            nearest.display(),
            error.kind()
        ),
        fix: advice::make_writable(nearest, &error),
    })
}

/// The time and the words of each error that is recent and not dismissed.
fn recent_errors(state_dir: &Path, own: &Ledger) -> io::Result<Vec<(u64, String)>> {
    let start = SystemTime::now() - Duration::from_secs(RECENT_HOURS * 3600);
    let dismissals = own.history(|line| line.is::<ErrorsDismissed>())?;
    let since = dismissals
        .all::<ErrorsDismissed>()
        .fold(gate_base::files::millis(start), |since, dismissal| since.max(dismissal.at));
    let mut errors = Vec::new();
    for ledger in Ledger::all(state_dir, start)? {
        ledger.scan_own(|line| {
            let Some(decision) = line.read::<Decision>().filter(|decision| decision.at > since)
            else {
                return;
            };
            for entry in decision.entries.iter().filter(|entry| entry.effect == Effect::Error) {
                errors.push((
                    decision.at,
                    format!(
                        "{}: {}",
                        text::name(&decision.hook, 40),
                        text::quote(&entry.text, 300)
                    ),
                ));
            }
        })?;
    }
    Ok(errors)
}

//! The receipt's text: short, the same shape every time, and absent with nothing to say.

use std::path::Path;

use crate::ledger::{Effect, Entry};
use crate::validator::Account;
use gate_base::text;

const MOST_FILES: usize = 8;
const MOST_OPEN: usize = 10;
/// A retry has lost something if the report that it replaced is this much longer, and twice as long.
const LOST_CHARS: usize = 30;

pub(crate) struct Receipt<'a> {
    pub account: &'a Account,
    /// What its own subagents changed.
    pub delegated: Vec<String>,
    pub findings: Vec<Entry>,
    pub remarks: Vec<String>,
    /// The longest report that was sent back.
    pub draft: Option<String>,
}

impl Receipt<'_> {
    /// The text, with an earlier report cut so that the whole fits in `room` characters.
    pub(crate) fn render(&self, room: usize) -> Option<String> {
        let account = self.account;
        let draft = self.draft.as_deref().filter(|draft| {
            draft.chars().count() >= (2 * account.length).max(account.length + LOST_CHARS)
        });
        let acted =
            account.changed.len() + self.delegated.len() + account.commits + account.pushes > 0;
        let found = self.findings.iter().any(|entry| entry.effect != Effect::Unchecked);
        if account.duty.is_none() && !acted && !found && self.remarks.is_empty() && draft.is_none()
        {
            return None;
        }
        let changed = if account.changed.is_empty() {
            "nothing".into()
        } else {
            paths_in(&account.root, &account.changed)
        };
        let mut lines = vec![
            format!("{} {}", account.who, account.ending),
            format!("changed: {changed}"),
            format!("last test run: {}", account.last_test_run),
        ];
        lines.extend(git_line(account));
        lines.extend(self.delegated.iter().map(|line| format!("delegated: {line}")));
        let mut open: Vec<_> =
            self.remarks.iter().map(|remark| format!("open: {remark}")).collect();
        for line in self.findings.iter().map(finding_line) {
            if !open.contains(&line) {
                open.push(line);
            }
        }
        if open.len() > MOST_OPEN {
            let rest = open.split_off(MOST_OPEN).len();
            open.push(format!("open: {rest} more; `subagent-gate log` lists them"));
        }
        lines.extend(open);
        let mut receipt = lines.join("\n");
        if let Some(draft) = draft {
            let room = room.saturating_sub(receipt.len());
            receipt +=
                &format!("\nearlier report, which was sent back: {}", text::quote(draft, room));
        }
        Some(receipt)
    }
}

/// Up to a few paths, from `root` where they are under it, then a count.
pub(crate) fn paths_in(root: &Path, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    let name =
        |path: &Path| text::name(&path.strip_prefix(root).unwrap_or(path).to_string_lossy(), 120);
    text::list(paths.into_iter().map(|path| name(path.as_ref())), MOST_FILES)
}

fn git_line(account: &Account) -> Option<String> {
    let count = |count, one: &str, many: &str| match count {
        0 => None,
        1 => Some(format!("1 {one}")),
        _ => Some(format!("{count} {many}")),
    };
    let counts =
        [count(account.commits, "commit", "commits"), count(account.pushes, "push", "pushes")];
    let counts: Vec<_> = counts.into_iter().flatten().collect();
    (!counts.is_empty()).then(|| format!("git: {}", counts.join(", ")))
}

fn finding_line(entry: &Entry) -> String {
    match entry.effect {
        Effect::Unchecked => format!("could not check {}: {}", entry.check_name(), entry.why),
        Effect::Error => format!("hook fault: {}", entry.why),
        _ => format!("open: {}", entry.why),
    }
}

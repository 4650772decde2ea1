//! The receipt's text: short, the same shape every time, and absent with nothing to say.

use gate_base::{VerificationKind, text};
use gate_shell::Verification;

use crate::item::{Fact, Item, grouped};
use crate::ledger::{Effect, Entry, Run};

pub(super) const MOST_FILES: usize = 8;
const MOST_OPEN: usize = 10;
/// A retry has lost something if the report that it replaced is this much longer, and twice as long.
const LOST_CHARS: usize = 30;

pub(super) struct Receipt<'a> {
    pub run: &'a Run,
    /// What its own subagents changed.
    pub delegated: Vec<String>,
    /// What the hooks found.
    pub entries: Vec<Entry>,
    /// What only the receipt could find.
    pub items: &'a [Item],
    pub remarks: Vec<String>,
    /// The longest report that was sent back.
    pub draft: Option<String>,
}

impl Receipt<'_> {
    /// The text, with an earlier report cut so that the whole fits in `room` characters.
    pub(super) fn render(&self, room: usize) -> Option<String> {
        let run = self.run;
        let is_lost =
            |draft: &&str| draft.chars().count() >= (2 * run.length).max(run.length + LOST_CHARS);
        let draft = self.draft.as_deref().filter(is_lost);
        let has_acted = !self.delegated.is_empty()
            || !run.timeline().changed().is_empty()
            || run.steps.iter().any(|step| step.git().is_some());
        let is_found = !self.items.is_empty()
            || self.entries.iter().any(|entry| entry.effect != Effect::Unchecked);
        if run.duty.is_none()
            && !has_acted
            && !is_found
            && self.remarks.is_empty()
            && draft.is_none()
        {
            return None;
        }

        let mut lines = vec![format!("{} {}", run.who, run.ending)];
        lines.extend(run.facts().into_iter().map(|(label, fact)| format!("{label}: {fact}")));
        lines.extend(self.delegated.iter().map(|line| format!("delegated: {line}")));
        lines.extend(self.open_lines());
        let mut receipt = lines.join("\n");
        if let Some(draft) = draft {
            let room = room.saturating_sub(receipt.len());
            receipt +=
                &format!("\nearlier report, which was sent back: {}", text::quote(draft, room));
        }
        Some(receipt)
    }

    fn open_lines(&self) -> Vec<String> {
        let remarks = self.remarks.iter().map(|remark| format!("open: {remark}"));
        // The first line has said that the agent did not finish.
        let own = self.items.iter().filter(|item| !matches!(item.fact, Fact::Unfinished { .. }));
        let is_item = |entry: &&Entry| entry.item.is_some() && entry.effect != Effect::Unchecked;
        let items: Vec<_> =
            own.chain(self.entries.iter().filter(is_item).flat_map(|it| &it.item)).collect();
        // The line of a required command that failed says all that its red result would.
        let is_required = |red: &Verification| {
            items.iter().any(
                |it| matches!(&it.fact, Fact::Unverified { last: Some(run), .. } if run == red),
            )
        };
        let is_repeat = |it: &Item| matches!(&it.fact, Fact::Red { run, .. } if is_required(run));
        let items: Vec<_> = items.iter().copied().filter(|it| !is_repeat(it)).collect();
        let items = grouped(items).into_iter().map(|(item, others)| match others {
            0 => self.item_line(item),
            _ => format!("{}, and {others} more like it in that file", self.item_line(item)),
        });
        let found = self.entries.iter().filter(|it| !is_item(it)).map(|entry| match entry.effect {
            Effect::Unchecked => format!("could not check {}: {}", entry.check_name(), entry.why()),
            Effect::Error => format!("hook fault: {}", entry.text),
            _ => format!("open: {}", entry.text),
        });
        let mut lines: Vec<String> = Vec::new();
        for line in remarks.chain(items).chain(found) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        if lines.len() > MOST_OPEN {
            let rest = lines.split_off(MOST_OPEN).len();
            lines.push(format!("open: {rest} more; `subagent-gate summary` lists them"));
        }
        lines
    }

    fn item_line(&self, item: &Item) -> String {
        let is_shown = |kind: VerificationKind, run| {
            self.run.timeline().last(kind).is_some_and(|(_, it)| it == run)
        };
        match &item.fact {
            Fact::Red { run, .. } if is_shown(run.kind, run) => {
                let red = item.fact.red(run, &format!("the last {} failed", run.kind.noun()));
                format!("open: {red}{}", item.state.remark())
            }
            _ => format!("{}: {item}", if item.is_open() { "open" } else { "allowed" }),
        }
    }
}

//! Records of who is at work and what they change, for the checks and receipts that come later.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::ledger::{History, Record};

/// A subagent began, was resumed, or woke.
#[derive(Serialize, Deserialize)]
pub struct Started {}

impl Record for Started {
    const KIND: &'static str = "started";
}

/// The host told an agent's caller that it has stopped.
#[derive(Serialize, Deserialize)]
pub struct Ended {}

impl Record for Ended {
    const KIND: &'static str = "ended";
}

/// This agent worked for the workflow under whose id the record is filed. The host notifies the
/// lead of the workflow alone.
#[derive(Serialize, Deserialize)]
pub struct Member {
    pub id: String,
}

impl Record for Member {
    const KIND: &'static str = "member";
}

/// An agent or the lead edited these files, or is about to with a shell command.
#[derive(Serialize, Deserialize)]
pub struct Touched {
    /// Absolute paths.
    pub files: Vec<PathBuf>,
}

impl Record for Touched {
    const KIND: &'static str = "touched";
}

impl Touched {
    /// The files in one agent's `history` that it has touched since its caller last heard from it.
    pub fn lately(history: &History) -> impl Iterator<Item = PathBuf> {
        let since = history.last::<Ended>().map_or(0, |ended| ended.order);
        history.all::<Self>().filter(move |it| it.order > since).flat_map(|it| it.record.files)
    }
}

//! Finds the subagents' transcripts among the paths given.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use ignore::WalkBuilder;
use serde_json::Value;

const MAX_FIRST_ROW_BYTES: u64 = 1 << 20;

/// A folder stands for the subagents' transcripts in it, and a session's transcript for those of
/// its subagents. Any other file is taken to be a subagent's.
pub(crate) fn transcripts(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut found = BTreeSet::new();
    for path in paths {
        let metadata =
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            metadata.is_dir() || metadata.is_file(),
            "{} is not a regular file",
            path.display()
        );
        let subagents = path.with_extension("").join("subagents");
        if metadata.is_file() && !subagents.is_dir() {
            found.insert(path.clone());
            continue;
        }
        let folder = if metadata.is_dir() { path } else { &subagents };
        for entry in WalkBuilder::new(folder).standard_filters(false).build() {
            let path = entry?.into_path();
            if is_a_subagents(&path) {
                found.insert(path);
            }
        }
    }
    Ok(found.into_iter().collect())
}

fn is_a_subagents(path: &Path) -> bool {
    let by_name = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-"));
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl"))
        && path.is_file()
        && (by_name || first_row(path).is_some_and(|row| row["isSidechain"] == true))
}

fn first_row(path: &Path) -> Option<Value> {
    let source = BufReader::new(File::open(path).ok()?.take(MAX_FIRST_ROW_BYTES));
    serde_json::from_slice(&gate_base::json::mend(&source.split(b'\n').next()?.ok()?)).ok()
}

//! Times every binary on every event, and each command-line mode, beside its peer. Run it through
//! scripts/bench.sh, which builds the binaries and fetches the peers.

mod commands;
mod hooks;
mod inputs;
mod measure;
mod stage;

use std::path::PathBuf;

use clap::Parser;
use measure::Table;
use stage::Stage;

#[derive(Parser)]
struct Args {
    /// The directory of the release binaries
    #[arg(long)]
    binaries: PathBuf,
    /// The directory in which scripts/bench.sh put the peers
    #[arg(long)]
    peers: PathBuf,
    /// Also scan this real tree beside ast-grep, and oxlint if it applies; may be repeated
    #[arg(long)]
    tree: Vec<PathBuf>,
    /// Run only the cases whose name holds this text
    filter: Option<String>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let stage = Stage::new(&args.binaries, &args.peers)?;
    let table = Table::new(args.filter.unwrap_or_default());
    hooks::small_events(&stage, &table)?;
    hooks::long_session(&stage, &table)?;
    hooks::transcripts(&stage, &table)?;
    hooks::large_repository(&stage, &table)?;
    commands::scanner(&stage, &table, &args.tree)?;
    commands::others(&stage, &table)
}

//! A hook whose check panics lets the agent through. The panic handler ends the process, so this
//! test has no harness, and runs itself as the hook.

use std::process::{Command, ExitCode};
use std::{env, fs};

use gate::{Hook, checks, recorders};
use gate_host::EventName;

static HOOK: Hook = Hook {
    name: "faulty",
    about: "",
    main_event: EventName::SubagentStop,
    checks: &[(&checks::status::CHECK, |_| panic!("a bug"))],
    recorder: recorders::nothing,
    command_line: None,
};

const AS_HOOK: &str = "RUN_AS_FAULTY_HOOK";

fn main() -> anyhow::Result<ExitCode> {
    if env::var_os(AS_HOOK).is_some() {
        return Ok(HOOK.main());
    }
    let home = tempfile::tempdir()?;
    let event = home.path().join("event.json");
    fs::write(&event, r#"{"session_id":"s1","agent_id":"a1","last_assistant_message":"Done."}"#)?;
    let output = Command::new(env::current_exe()?)
        .env(AS_HOOK, "1")
        .env_remove("SUBAGENT_GATE")
        .envs([("HOME", home.path()), ("CLAUDE_CONFIG_DIR", home.path())])
        .stdin(fs::File::open(event)?)
        .output()?;

    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"{}\n"[..]));
    assert!(String::from_utf8(output.stderr)?.contains("a bug"));
    let ledger = fs::read_to_string(home.path().join("subagent-gate/ledger/s1.jsonl"))?;
    assert!(ledger.contains(r#""agent":"a1""#) && ledger.contains("(a panic)"), "{ledger}");
    Ok(ExitCode::SUCCESS)
}

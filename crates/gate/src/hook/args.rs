//! The few arguments that every hook takes. An argument parser would cost more than the hook.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use gate_base::{COULD_NOT_RUN, panic, text};

use super::{Hook, say};
use crate::Mode;

pub(crate) enum Invocation {
    Hook(Mode),
    Help,
    Version,
    Other(Vec<OsString>),
}

impl Invocation {
    pub(crate) fn from_env() -> Self {
        let args: Vec<_> = env::args_os().collect();
        match args.as_slice() {
            [] | [_] => Self::Hook(Mode::Live),
            [_, flag] if flag == "--explain" => Self::Hook(Mode::Explain),
            [_, flag] if flag == "--help" || flag == "-h" => Self::Help,
            [_, flag] if flag == "--version" || flag == "-V" => Self::Version,
            _ => Self::Other(args),
        }
    }
}

pub(crate) fn help(hook: &Hook) -> ExitCode {
    let Hook { name, about, main_event, .. } = hook;
    show(&format!(
        "{about}\n\n\
         Usage as a hook: {name} [--explain] < event.json\n\n\
         Reads one JSON event on stdin, prints one JSON object and exits 0; {{}} is a pass.\n\
         Every field is optional, and hook_event_name defaults to {event}.\n\n\
         \x20     --explain  Say on stderr what was read and decided, and record nothing\n\
         \x20 -h, --help     Print help\n\
         \x20 -V, --version  Print the version\n",
        event = main_event.as_str(),
    ));
    hook.command_line.map_or(ExitCode::SUCCESS, |run| {
        show("\n");
        run(vec![name.into(), "--help".into()])
    })
}

pub(crate) fn version(hook: &Hook) -> ExitCode {
    show(&format!("{} {}\n", hook.name, env!("CARGO_PKG_VERSION")));
    ExitCode::SUCCESS
}

pub(crate) fn hand_over(hook: &Hook, args: Vec<OsString>) -> ExitCode {
    let Some(run) = hook.command_line else {
        let given = text::quote(&args[1..].join(" ".as_ref()).to_string_lossy(), 80);
        say(hook.name, &format!("unexpected arguments {given}; see --help"));
        return ExitCode::from(COULD_NOT_RUN);
    };
    panic::exit_after(|| COULD_NOT_RUN);
    run(args)
}

/// A reader that has gone away, such as `head`, is no error.
fn show(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

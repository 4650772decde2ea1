//! The runtime that every hook binary shares: arguments, the event, configuration, the retry
//! budget, the ledger and the answer.
//!
//! A hook supplies one function from a [`Context`] to [`Ruling`]s. Whatever goes wrong in it,
//! panics included, the process prints one JSON object and exits 0.

mod args;
mod budget;
mod context;
mod message;
mod plugin;
mod ruling;
mod settle;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use crate::ledger::Entry;
use args::Invocation;
pub use context::{Context, Mode};
use gate_base::{files, text};
use gate_host::{Answer, Event, EventName, MAX_EVENT_BYTES};
pub use ruling::{Ruling, Verdict};

/// A hook's checks.
pub type Decide = fn(&Context) -> anyhow::Result<Vec<Ruling>>;

/// One hook binary.
pub struct Hook {
    pub name: &'static str,
    /// The opening of `--help`.
    pub about: &'static str,
    /// The event assumed when the input names none.
    pub main_event: EventName,
    /// Events that it does not handle get no rulings.
    pub decide: Decide,
    /// Takes over, with all the arguments, when they are not the runtime's own.
    pub command_line: Option<fn(Vec<OsString>) -> ExitCode>,
}

impl Hook {
    /// The whole of a hook's `main`.
    pub fn main(&self) -> ExitCode {
        match Invocation::from_env() {
            Invocation::Hook(_) if io::stdin().is_terminal() => args::help(self),
            Invocation::Hook(mode) => {
                self.serve(mode);
                ExitCode::SUCCESS
            }
            Invocation::Help => args::help(self),
            Invocation::Version => args::version(self),
            Invocation::Other(args) => args::hand_over(self, args),
        }
    }

    fn serve(&self, mode: Mode) {
        // Stdin is read even when the hook is off, or the host's write to it could fail.
        let input = files::read_stream(io::stdin().lock(), MAX_EVENT_BYTES);
        let off =
            mode != Mode::Replay && (crate::config::switched_off() || plugin::yields(self.name));
        if off {
            if mode == Mode::Explain {
                say(self.name, "off: SUBAGENT_GATE=off is set, or this is a plugin's second copy");
            }
            return self.print(&Answer::default());
        }
        let unusable = |bytes: &[u8], cause: String| {
            settle::unusable_input(self.name, mode, Event::salvage(bytes), &cause)
        };
        let (answer, entries) = match input {
            Err(error) => unusable(b"", format!("cannot read stdin: {error}")),
            Ok(bytes) => match Event::parse(&bytes, self.main_event) {
                Ok(event) => {
                    drop(bytes);
                    respond(self.decide, &Context::new(self.name, event, mode))
                }
                Err(error) => unusable(&bytes, error.to_string()),
            },
        };
        if mode == Mode::Replay { self.print(&entries) } else { self.print(&answer) }
    }

    fn print(&self, output: &impl serde::Serialize) {
        let written = serde_json::to_vec(output).map_err(io::Error::from).and_then(|mut line| {
            line.push(b'\n');
            io::stdout().write_all(&line)
        });
        if let Err(error) = written {
            say(self.name, &format!("cannot write to stdout: {error}"));
        }
    }
}

/// What a hook's checks would have made of a past `event`. Nothing is recorded or printed.
pub fn replay(decide: Decide, event: Event) -> Vec<Entry> {
    respond(decide, &Context::new("replay", event, Mode::Replay)).1
}

fn respond(decide: Decide, context: &Context) -> (Answer, Vec<Entry>) {
    context.explain(|| {
        let Event { name, agent_type, .. } = &context.event;
        let agent = agent_type.as_ref().map(|name| format!(" of {}", text::quote(name, 80)));
        format!("read {}{}", name.as_str(), agent.unwrap_or_default())
    });
    let rulings = match guarded(|| decide(context)) {
        Some(Ok(rulings)) => rulings,
        failure => {
            let cause = failure.and_then(Result::err).map(|error| format!("{error:#}"));
            context.fault(cause.unwrap_or_else(|| "internal error (a panic)".into()));
            Vec::new()
        }
    };
    guarded(|| settle::settle(context, rulings)).unwrap_or_default()
}

/// Runs `work`, or gives `None` if it panics. The default panic handler has named the place.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Writes one line to stderr. Unlike `eprintln!`, it survives a closed stream.
fn say(hook: &str, message: &str) {
    let _ = io::stderr().write_all(format!("{hook}: {message}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    use crate::ledger::Effect;

    use super::*;

    #[test]
    fn a_failing_or_panicking_check_lets_the_agent_through() {
        let deciders: [Decide; 2] = [|_| anyhow::bail!("no git"), |_| panic!("a bug")];
        for decide in deciders {
            let context = Context::new("test", Event::default(), Mode::Replay);
            let (answer, entries) = respond(decide, &context);
            assert_eq!(answer, Answer::default());
            assert_eq!(entries[0].effect, Effect::Error);
        }
    }
}

//! What every hook binary does around its checks: arguments, the event, and failing open.
//!
//! Whatever goes wrong, panics included, the process prints one JSON object and exits 0.

mod args;
mod plugin;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::OnceLock;

use args::Invocation;
use gate_base::{files, panic, text};
use gate_host::{Answer, Event, EventName, MAX_EVENT_BYTES, Owner};

use crate::enforce::enforce;
use crate::ledger::Entry;
use crate::{Check, Decide, Inputs, Mode, Moment, Output, waivers};

/// The ledger's name for faults whose event names no session.
const NO_SESSION: &str = "no-session";

/// One hook binary.
pub struct Hook {
    pub name: &'static str,
    /// The opening of `--help`.
    pub about: &'static str,
    /// The event assumed when the input names none.
    pub main_event: EventName,
    /// Each runs at the moments that it names, in this order.
    pub checks: &'static [(&'static Check, Decide)],
    /// What it records for later hooks, whichever checks are on.
    pub recorder: Decide,
    /// Takes over, with all the arguments, when they are not the runtime's own.
    pub command_line: Option<fn(Vec<OsString>) -> ExitCode>,
}

impl Hook {
    /// The whole of a hook's `main`.
    pub fn main(&'static self) -> ExitCode {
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

    fn serve(&'static self, mode: Mode) {
        let owner = self.fail_open_on_panic(mode);
        // Stdin is read even when the hook is off, or the host's write to it could fail.
        let input = files::read_stream(io::stdin().lock(), MAX_EVENT_BYTES);
        if crate::config::switched_off() || plugin::yields(self.name) {
            if mode == Mode::Explain {
                say(self.name, "off: SUBAGENT_GATE=off is set, or this is a plugin's second copy");
            }
            return self.print(&Answer::default());
        }
        let answer = match input {
            Err(error) => {
                self.refuse(mode, Owner::default(), &format!("cannot read stdin: {error}"))
            }
            Ok(bytes) => match Event::parse(&bytes, self.main_event) {
                Ok(event) => {
                    drop(bytes);
                    owner.get_or_init(|| event.owner());
                    // Freeing all that was read would only delay the answer.
                    self.respond(&ManuallyDrop::new(Inputs::new(self.name, event, mode))).0
                }
                Err(error) => self.refuse(mode, Owner::salvage(&bytes), &error.to_string()),
            },
        };
        self.print(&answer);
    }

    /// Gives the place for the event's owner, under which a panic is then recorded.
    fn fail_open_on_panic(&'static self, mode: Mode) -> &'static OnceLock<Owner> {
        static OWNER: OnceLock<Owner> = OnceLock::new();
        panic::exit_after(move || {
            let owner = OWNER.get().cloned().unwrap_or_default();
            self.print(&self.refuse(mode, owner, "internal error (a panic)"));
            0
        });
        &OWNER
    }

    /// Runs the checks on one event, and acts on what they find.
    pub fn respond(&self, inputs: &Inputs) -> (Answer, Vec<Entry>) {
        inputs.explain(|| {
            let Event { name, agent_type, .. } = &inputs.event;
            let agent = agent_type.as_ref().map(|name| format!(" of {}", text::quote(name, 80)));
            format!("read {}{}", name.as_str(), agent.unwrap_or_default())
        });
        let runs_now = |check: &Check| inputs.moment.is_some_and(|it| check.moments.contains(&it));
        let checks = self.checks.iter().filter(|(check, _)| runs_now(check));

        // The calls of one message run their hooks at once, and each must see those before it.
        if inputs.moment == Some(Moment::BeforeDispatch) && checks.clone().next().is_some() {
            inputs.take_lock();
        }
        let mut outputs = checks.map(|&(check, decide)| (check, decide(inputs))).collect();
        waivers::apply(inputs, &mut outputs);
        enforce(inputs, outputs, (self.recorder)(inputs))
    }

    /// Fails open, and records why.
    fn refuse(&self, mode: Mode, owner: Owner, cause: &str) -> Answer {
        let mut event = Event::from(owner);
        event.session_id.get_or_insert_with(|| NO_SESSION.into());
        let inputs = Inputs::new(self.name, event, mode);
        inputs.fault(format!("{cause}; nothing was checked"));
        enforce(&inputs, Vec::new(), Output::default()).0
    }

    fn print(&self, answer: &Answer) {
        let written = serde_json::to_vec(answer).map_err(io::Error::from).and_then(|mut line| {
            line.push(b'\n');
            io::stdout().write_all(&line)
        });
        if let Err(error) = written {
            say(self.name, &format!("cannot write to stdout: {error}"));
        }
    }
}

/// Writes one line to stderr. Unlike `eprintln!`, it survives a closed stream.
pub(crate) fn say(hook: &str, message: &str) {
    let _ = io::stderr().write_all(format!("{hook}: {message}\n").as_bytes());
}

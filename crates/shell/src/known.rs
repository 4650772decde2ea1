//! The commands that count as verifications because the user or the lead says so.

use gate_base::Dialect;
use gate_base::VerificationKind::{self, Other, Test};
use gate_base::files::file_name;

use crate::tools::{Purpose, Role, invocation};
use crate::{Checker, Command, Script};

/// The commands that the configuration and the dispatch name.
#[derive(Clone, Debug, Default)]
pub struct KnownCommands {
    /// The leading words of further commands that run tests.
    pub tests: Vec<String>,
    /// Commands that must pass, whatever they check.
    pub required: Vec<String>,
}

impl KnownCommands {
    /// The commands in `script` that only these show to verify, each with its place.
    pub(crate) fn found_in(&self, script: &Script) -> Vec<(usize, VerificationKind, Checker)> {
        let tests = self.tests.iter().map(|text| (text, Test));
        let mut found = Vec::new();
        for (text, kind) in tests.chain(self.required.iter().map(|text| (text, Other))) {
            // In `cd app && make | tail` only `make` counts, but `grep -q x file` may stand alone.
            let patterns = crate::parse_as(Dialect::of_text(text), text);
            let is_plain = patterns.commands().iter().all(Command::is_plain_utility);
            let counts = |it: &&Command| match is_plain {
                true => it.decides_status && it.program() != "cd",
                false => !it.is_plain_utility(),
            };
            let needs_pattern = |command, pattern| match Purpose::of(command).role {
                Role::Verify(own) => own != kind && kind != Other,
                // With `--collect-only` or `--help`, a known tool checks nothing.
                _ if kind == Other && matches!(Purpose::of(pattern).role, Role::Verify(_)) => false,
                role => is_plain || role != Role::Inert,
            };
            for pattern in patterns.commands().iter().filter(counts) {
                let name = invocation(pattern).first().map_or("", |word| file_name(&word.text));
                let checker =
                    if kind == Test { Checker::Task } else { Checker::Required(name.into()) };
                for (place, command) in script.commands().iter().enumerate() {
                    if starts_like(command, pattern) && needs_pattern(command, pattern) {
                        found.push((place, kind, checker.clone()));
                    }
                }
            }
        }
        found
    }
}

/// Whether `command` starts with the words of `pattern`, whatever wraps either.
fn starts_like(command: &Command, pattern: &Command) -> bool {
    let same_program = |path: &str, wanted: &str| {
        let (path, wanted) = (path.trim_start_matches("./"), wanted.trim_start_matches("./"));
        path.rsplit(['/', '\\']).zip(wanted.rsplit(['/', '\\'])).all(|(a, b)| a == b)
    };
    match (invocation(command).split_first(), invocation(pattern).split_first()) {
        (Some((program, args)), Some((wanted_program, wanted_args))) => {
            same_program(&program.text, &wanted_program.text)
                && wanted_args.iter().all(|it| args.contains(it))
        }
        _ => false,
    }
}

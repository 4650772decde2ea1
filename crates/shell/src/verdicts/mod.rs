//! How each verification of one shell call came out: its command line, its output and its exit
//! status, weighed together. A red result can send an agent back, so every doubt is settled as
//! [`Verdict::Hidden`].

pub(crate) mod context;
mod diagnostics;
mod status;
mod summaries;

use gate_base::VerificationKind::{self, Test};
use gate_base::sort;

use crate::output::{ends_in_traceback, lacks_operand};
use crate::tools::{Purpose, Role, is_experiment};
use crate::{Checker, Command, Exit, Outcome, Verdict};

pub(crate) use status::can_fail;

/// One shell call.
pub(crate) struct Call<'a> {
    pub commands: &'a [Command],
    pub purposes: &'a [Purpose<'a>],
    /// Without the host's line for the exit code.
    pub output: &'a str,
    pub exit: Exit,
    pub is_cut: bool,
    pub is_complete: bool,
}

/// The result of one command, or of several whose results cannot be told apart.
pub(crate) struct Run {
    /// The commands' places in the line.
    pub places: Vec<usize>,
    pub kind: VerificationKind,
    pub outcome: Outcome,
}

impl Run {
    fn place(&self) -> usize {
        self.places[self.places.len() - 1]
    }

    fn is(&self, verdict: Verdict) -> bool {
        self.outcome.verdict == verdict
    }

    pub fn has_result(&self) -> bool {
        self.is(Verdict::Passed) || self.is(Verdict::Failed)
    }
}

impl Call<'_> {
    /// The verifications that the call shows, in order.
    pub fn runs(&self) -> Vec<Run> {
        let run = |(place, purpose): (usize, &Purpose<'_>)| {
            let Role::Verify(kind) = purpose.role else { return None };
            let is_detached = self.exit == Exit::Background || self.commands[place].background;
            let verdict = if is_detached { Verdict::Background } else { Verdict::Hidden };
            Some(Run { places: vec![place], kind, outcome: verdict.into() })
        };
        let mut runs: Vec<_> = self.purposes.iter().enumerate().filter_map(run).collect();
        if self.exit == Exit::Background {
            return runs;
        }
        let is_mixed = self.read_summaries(&mut runs);
        self.read_diagnostics(&mut runs);
        if self.is_complete {
            self.apply_status(&mut runs);
            self.blame_the_rest(&mut runs);
        }
        for run in &mut runs {
            let place = run.place();
            let is_doubtful = match run.outcome.verdict {
                Verdict::Failed => {
                    self.exit == Exit::Interrupted
                        || self.failed_on_other_code(run.places[0])
                        || self.was_misdirected(run)
                        || self.also_lists_with(place)
                        || (is_mixed && self.prints_other_text())
                        || (self.purposes[place].role == Role::Unknown
                            && is_experiment(&self.commands[place]))
                }
                Verdict::Passed => {
                    run.kind == Test
                        && (context::is_work_set_aside(&self.commands[..place])
                            || self.may_only_define_tests(place))
                }
                _ => false,
            };
            if is_doubtful {
                run.outcome = Verdict::Hidden.into();
            }
        }
        sort::by_key(&mut runs, Run::place);
        runs
    }

    /// Whether the failure at `place` may be of other code than the line leaves behind: a baseline,
    /// or a check that a test fails when it should.
    fn failed_on_other_code(&self, place: usize) -> bool {
        let mut later = self.commands.iter().enumerate().skip(place);
        context::is_work_set_aside(&self.commands[..place])
            || later.any(|(at, it)| context::changes_code(it) && !self.depends_on(at, place))
    }

    /// The file of tests that Python was given to run by itself, with no runner.
    fn python_file(&self, place: usize) -> Option<&str> {
        let (command, purpose) = (&self.commands[place], &self.purposes[place]);
        let is_direct = command.program() == "python" && purpose.checker == Checker::Task;
        purpose.args.texts().next().filter(|it| is_direct && it.ends_with(".py"))
    }

    /// Whether such a file printed nothing. Unless it calls its tests, none has run.
    fn may_only_define_tests(&self, place: usize) -> bool {
        self.python_file(place).is_some() && self.is_silent(place)
    }

    /// Whether such a file ended in an exception, and a pipe hid its status.
    fn has_crashed(&self, place: usize) -> bool {
        !self.commands[place].decides_status
            && context::shows_end(self.commands, place, self.output)
            && self.python_file(place).is_some_and(|file| ends_in_traceback(self.output, file))
    }

    /// Whether a test run failed only because what it was pointed at does not exist.
    fn was_misdirected(&self, run: &Run) -> bool {
        let operands = |place: &usize| self.purposes[*place].scope(&self.commands[*place]).paths;
        run.kind == Test
            && run.outcome.failures.iter().all(|it| it.test.is_none())
            && run.places.iter().flat_map(operands).any(|it| lacks_operand(self.output, &it))
    }

    /// Whether the line also has the runner at `place` list its tests, which prints errors too.
    fn also_lists_with(&self, place: usize) -> bool {
        let own = &self.purposes[place];
        let lists = |it: &Purpose<'_>| it.role == Role::Setup && it.checker == own.checker;
        own.checker.tool().is_some()
            && !self.commands[place].decides_status
            && self.purposes.iter().any(lists)
    }

    fn prints_other_text(&self) -> bool {
        self.purposes.iter().any(|it| it.role == Role::Elsewhere)
            || context::prints_other_text(self.commands)
    }

    /// Whether the command at `later` starts only if the one at `earlier` succeeds.
    pub fn depends_on(&self, later: usize, earlier: usize) -> bool {
        self.guards(later).find(|&place| place <= earlier) == Some(earlier)
    }

    /// The places of the commands that must succeed for the one at `place` to start.
    pub fn guards(&self, place: usize) -> impl Iterator<Item = usize> {
        let before = |place: &usize| self.commands[*place].after.filter(|before| before < place);
        std::iter::successors(before(&place), before)
    }
}

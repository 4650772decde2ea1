//! How each verification of one shell call came out: its command line, its output and its exit
//! status, weighed together. A red result can send an agent back, so every doubt is settled as
//! [`Verdict::Hidden`].

pub(crate) mod context;
mod status;

use gate_base::VerificationKind::{self, Other, Test};
use gate_base::sort;

use crate::output::{
    Diagnostics, Reading, Trust, View, could_not_start, ends_in_traceback, lacks_operand,
    task_verdict,
};
use crate::tools::{Purpose, Role, is_experiment};
use crate::{Checker, Command, Exit, Input, Outcome, Output, Verdict};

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

    /// Gives the test runners' summaries to the commands that printed them. Says whether there are
    /// both red and green ones.
    fn read_summaries(&self, runs: &mut Vec<Run>) -> bool {
        let mut places: Vec<_> = runs.iter().filter(|it| it.kind == Test).map(Run::place).collect();
        let runs_tests = !places.is_empty();
        if !runs_tests {
            // A script, a task for several checks or a git hook may have run tests.
            places.extend((0..self.commands.len()).rfind(|place| self.may_run_tests(*place)));
        }
        if places.is_empty() || (!runs_tests && self.prints_other_text()) {
            return false;
        }
        let trust = self.trust(runs_tests);
        let reading = Reading::of(self.output, trust);
        let Some(mut whole) = reading.outcome() else { return false };

        if let [ref earlier @ .., last] = places[..]
            && self.exit == Exit::Success
            && reading.is_mixed()
        {
            let command = &self.commands[last];
            let is_tool = matches!(self.purposes[last].checker, Checker::Tool(_));
            // In `a || b`, the second try takes the place of the first.
            let is_fallback = command.optional && command.after.is_none();
            if earlier.is_empty() && command.decides_status && is_tool {
                whole = reading.last_own_summary().unwrap_or(whole);
            } else if earlier.len() == 1 && is_fallback {
                whole = reading.last_own_summary().unwrap_or(Verdict::Hidden.into());
            }
        }
        // What was cut may be red, and a filter may have left only the packages that have no tests.
        let may_mislead = match whole.verdict {
            Verdict::Failed => false,
            _ if self.is_cut => true,
            Verdict::NoTests => {
                reading.is_per_package() && context::may_drop_lines(self.commands, self.output)
            }
            _ => false,
        };
        if may_mislead {
            return false;
        }

        let is_chain = places.windows(2).all(|pair| self.depends_on(pair[1], pair[0]));
        let parts = (places.len() > 1).then(|| reading.split(places.len())).flatten();
        match parts.filter(|parts| parts.len() == places.len() || is_chain) {
            Some(parts) => {
                for (run, part) in runs.iter_mut().filter(|it| it.kind == Test).zip(parts) {
                    run.outcome =
                        Reading::of(part, trust).outcome().unwrap_or(Verdict::Hidden.into());
                }
            }
            None => {
                runs.retain(|run| !places.contains(&run.place()));
                runs.push(Run { places, kind: Test, outcome: whole });
            }
        }
        reading.is_mixed()
    }

    /// Reads what linters, type checkers, compilers and task runners print.
    fn read_diagnostics(&self, runs: &mut [Run]) {
        let may_print_errors =
            self.purposes.iter().filter(|it| !matches!(it.role, Role::Inert | Role::Setup));
        let is_alone = may_print_errors.count() == 1 && !context::prints_other_text(self.commands);
        let diagnostics = std::cell::LazyCell::new(|| self.diagnostics());
        let is_unknown_program = |(command, it): (&Command, &Purpose<'_>)| {
            it.role == Role::Unknown
                && !command.is_git()
                && !matches!(command.input, Input::Pipe(_))
        };
        let other_tasks = runs.iter().filter(|run| run.kind != Test).count() > 1
            || self.commands.iter().zip(self.purposes).any(is_unknown_program);
        for run in runs.iter_mut().filter(|run| run.is(Verdict::Hidden)) {
            let shows_end = context::shows_end(self.commands, run.place(), self.output);
            let view = View { is_alone, shows_end };
            let of_task = || {
                let verdict = task_verdict(self.output).filter(|_| is_alone)?;
                let has_run = verdict == Verdict::Passed || !could_not_start(self.output, None);
                has_run.then(|| Outcome::from(verdict))
            };
            let outcome = match &self.purposes[run.place()].checker {
                _ if run.kind == Test && is_alone && self.has_crashed(run.place()) => {
                    Some(Verdict::Failed.into())
                }
                // A task for tests may lint first, so only a failure with no diagnostics is theirs.
                _ if run.kind == Test => of_task().map(|outcome| {
                    let other = (outcome.verdict == Verdict::Failed)
                        .then(|| self.other_failure())
                        .flatten();
                    run.kind = if other.is_some() { Other } else { Test };
                    other.unwrap_or(outcome)
                }),
                Checker::Tool(tool) => diagnostics.outcome(Some(tool), view),
                // What any tool prints may be another task's or program's.
                _ if other_tasks => None,
                _ => match (diagnostics.outcome(None, view), of_task()) {
                    (Some(own), Some(task)) if own.verdict != task.verdict => Some(task),
                    (own, task) => own.or(task),
                },
            };
            let is_clean = || run.kind != Test && run.kind != Other && self.is_silent(run.place());
            if let Some(outcome) = outcome.or_else(|| is_clean().then(|| Verdict::Passed.into())) {
                run.outcome = outcome;
            } else if is_alone && self.shows_only_start_error(run) {
                run.outcome = Verdict::NoTests.into();
            }
        }
    }

    /// Errors that several tools could have printed are not from one that is known to have passed,
    /// as the first has in `go build && go vet | tail`.
    fn blame_the_rest(&self, runs: &mut [Run]) {
        let tool = |run: &Run| self.purposes[run.place()].checker.tool();
        let is_open = |run: &Run| run.kind != Test && run.is(Verdict::Hidden);
        let has_passed = |run: &Run| run.kind != Test && run.is(Verdict::Passed);
        if !(runs.iter().any(is_open) && runs.iter().any(has_passed)) {
            return;
        }
        let suspects = runs.iter().filter(|run| !has_passed(run)).filter_map(tool).collect();
        let diagnostics = Diagnostics::of(self.output, suspects);
        for run in runs.iter_mut().filter(|run| is_open(run)) {
            let view = View { is_alone: false, shows_end: false };
            let outcome = tool(run).and_then(|tool| diagnostics.outcome(Some(tool), view));
            if let Some(outcome) = outcome.filter(|it| it.verdict == Verdict::Failed) {
                run.outcome = outcome;
            }
        }
    }

    fn diagnostics(&self) -> Diagnostics<'_> {
        let checkers = self.purposes.iter().filter(|it| matches!(it.role, Role::Verify(_)));
        Diagnostics::of(self.output, checkers.filter_map(|it| it.checker.tool()).collect())
    }

    /// Whether all that the command at `place` printed is in the output.
    fn shows_all(&self, place: usize) -> bool {
        let command = &self.commands[place];
        matches!(command.output, Output::Caller | Output::Pipe(_))
            && !command.errors_hidden
            && !command.optional
            && self.exit.is_ok()
            && !context::may_drop_lines(context::filters_after(self.commands, place), self.output)
    }

    /// See [`crate::Verification::is_quiet`].
    pub fn is_quiet(&self, run: &Run) -> bool {
        let has_error = || {
            let outcome = self.diagnostics().outcome(None, View::WHOLE);
            outcome.is_some_and(|it| it.verdict == Verdict::Failed)
        };
        run.kind != Test
            && run.is(Verdict::Hidden)
            && !self.is_cut
            && self.shows_all(run.place())
            && !has_error()
    }

    /// Whether a pipe hid the status of `run`, and the few lines that it printed say that it could not
    /// start.
    fn shows_only_start_error(&self, run: &Run) -> bool {
        const FEW_LINES: usize = 10;
        !self.commands[run.place()].decides_status
            && self.is_only_verification(run)
            && self.shows_all(run.place())
            && self.output.lines().nth(FEW_LINES).is_none()
            && could_not_start(self.output, None)
    }

    /// Whether the command printed nothing, though all that it printed would have been seen.
    fn is_silent(&self, place: usize) -> bool {
        // Task runners repeat the command that they run, and npm and the host add notices.
        let is_notice = |line: &str| {
            line.starts_with(['$', '>', '('])
                || line.contains("] $ ")
                || line.starts_with("npm notice")
                || line.starts_with("Shell cwd was reset")
        };
        self.shows_all(place)
            && self.output.lines().all(|line| line.trim().is_empty() || is_notice(line))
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

    fn may_run_tests(&self, place: usize) -> bool {
        let (command, purpose) = (&self.commands[place], &self.purposes[place]);
        match purpose.role {
            _ if matches!(command.git_subcommand(), Some(("commit" | "push", _))) => true,
            Role::Unknown => !matches!(command.input, Input::Pipe(_)),
            Role::Verify(_) => matches!(purpose.checker, Checker::AllChecks | Checker::Required(_)),
            _ => false,
        }
    }

    fn trust(&self, runs_tests: bool) -> Trust {
        let is_runner =
            |it: &Purpose<'_>| it.runs_tests() && matches!(it.checker, Checker::Tool(_));
        let is_quiet =
            |it: &Purpose<'_>| matches!(it.role, Role::Inert | Role::Format | Role::Setup);
        match runs_tests {
            false => Trust::Summaries,
            true if self.purposes.iter().all(|it| is_runner(it) || is_quiet(it)) => {
                Trust::Everything
            }
            true => Trust::Failures,
        }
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

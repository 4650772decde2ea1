//! Which command of a call printed which summary of tests.

use gate_base::VerificationKind::Test;

use super::{Call, Run, context};
use crate::output::{Reading, Trust};
use crate::tools::{Purpose, Role};
use crate::{Checker, Exit, Input, Verdict};

impl Call<'_> {
    /// Gives the test runners' summaries to the commands that printed them. Says whether there are
    /// both red and green ones.
    pub(super) fn read_summaries(&self, runs: &mut Vec<Run>) -> bool {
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
}

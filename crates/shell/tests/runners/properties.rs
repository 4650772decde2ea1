//! What holds for any call, any secret and any PowerShell text.

use gate_base::Dialect;
use gate_shell::{Action, CommandLine, Coverage, KnownCommands, Verdict, mask, parse_as};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{actions, actions_of, runs};

#[rustfmt::skip]
const VERIFICATIONS: &[&str] = &[
    "pytest", "pytest tests/test_a.py::test_b", "python -m unittest test_a", "cargo test -p cart adds",
    "go test ./... -run TestA", "npm test -- -t adds", "make test", "cd web && npx vitest run",
    "mvn test -Dtest=ATest", "ruff check .", "tsc --noEmit", "cargo build",
];

#[rustfmt::skip]
const OUTPUT_LINES: &[&str] = &[
    "3 passed in 0.1s", "1 failed, 2 passed in 0.1s", "FAILED tests/test_a.py::test_b - assert 0",
    "Ran 2 tests in 0.0s", "OK", "test result: ok. 1 passed; 0 failed", "ok  \tshop\t0.1s",
    "--- FAIL: TestA (0.00s)", "Tests: 4 passed, 4 total", "BUILD SUCCESS", "All checks passed!",
    "a.py:1:1: F401 unused", "Found 1 error.", "collecting", "",
];

#[rustfmt::skip]
const POWERSHELL: &[&str] = &[
    " ", " ", "\n", "\r\n", ";", "|", "&&", "& ", "(", ")", "{", "}", "@(", "$(", "@'\n", "\n'@", "'",
    "\"", "`", "$x", "$x = ", "$env:A=", "#", "<#", "#>", ">", "2>&1", "if ", "else ", "foreach ",
    "git ", "stash", "pytest", "Set-Content ", "-Path ", "Remove-Item ", "cd ", r"C:\a b\", "é",
];

fn output() -> impl Strategy<Value = String> {
    prop::collection::vec(select(OUTPUT_LINES), 0..6).prop_map(|lines| lines.join("\n"))
}

fn powershell() -> impl Strategy<Value = String> {
    prop::collection::vec(select(POWERSHELL), 0..24).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_call_that_failed_never_passes(line in select(VERIFICATIONS), output in output()) {
        let runs = runs(line, &format!("Exit code 1\n{output}"));
        prop_assert!(runs.iter().any(|run| run.verdict != Verdict::Passed), "{runs:?}");
    }

    #[test]
    fn a_run_covers_itself(line in select(VERIFICATIONS), output in output()) {
        let (red, green) = (&runs(line, &format!("Exit code 1\n{output}"))[0], &runs(line, "")[0]);
        prop_assert_eq!(red.coverage_by(&[green]), Coverage::Yes);
    }

    #[test]
    fn colour_and_line_ends_change_no_result(line in select(VERIFICATIONS), output in output()) {
        let line = format!("{line} 2>&1 | cat");
        let coloured = |text: &str| match text {
            "" => "\r\n".to_owned(),
            _ => format!("\x1b[32m{text}\x1b[0m\r\n"),
        };
        let dressed: String = output.lines().map(coloured).collect();
        prop_assert_eq!(runs(&line, &dressed), runs(&line, &output));
    }

    #[test]
    fn a_secret_is_kept_nowhere(
        line in select(VERIFICATIONS),
        form in select(&["--password S", "--api-key=S", "-Ddb.password=S", "TOKEN=S", "postgres://u:S@db/a"][..]),
        secret in "[a-zA-Z0-9_./+!-]{0,8}heron[a-zA-Z0-9_./+=]{0,8}",
        quote in select(&["", "'", "\""][..]),
    ) {
        let argument = form.replace('S', &format!("{quote}{secret}{quote}"));
        let line = format!("{line} {argument}");
        let kept = format!("{} {:?}", mask(&line), actions(&line, "1 failed in 0.1s"));
        prop_assert!(!kept.contains("heron"), "{kept}");
    }

    #[test]
    fn powershell_that_only_reads_does_nothing(line in powershell()) {
        let line = CommandLine::in_dialect(Dialect::PowerShell, &line, &KnownCommands::default());
        let actions = actions_of(&line, "");
        if line.script().reads_only() {
            prop_assert_eq!(actions, [] as [Action; 0]);
            prop_assert!(line.script().written_files().is_empty());
            prop_assert!(line.script().discards().is_empty());
        }
    }

    #[test]
    fn quoted_powershell_never_runs(text in powershell()) {
        let line = format!("Write-Output '{}'", text.replace('\'', "''"));
        prop_assert!(parse_as(Dialect::PowerShell, &line).reads_only());
    }
}

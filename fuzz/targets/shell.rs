//! The shell reader, and what it makes of a call: the first line is the command, the rest its output.
//!
//! A secret never survives masking, whatever follows it. The same verification run again covers itself.

#![no_main]

use gate_shell::{Action, CallResult, CommandLine, Exit, Verdict, Verification};

const SECRET: &str = "hunter2";

libfuzzer_sys::fuzz_target!(|text: &str| {
    if !text.contains(SECRET) {
        for opening in ["API_TOKEN=", "deploy --password ", "curl https://me:"] {
            let line = format!("{opening}{SECRET}@host pytest {text}");
            assert!(!gate_shell::mask(&line).contains(SECRET));
            let runs = CommandLine::new(&line, &Default::default()).verifications("/repo".as_ref());
            assert!(runs.iter().all(|run| !format!("{run:?}").contains(SECRET)));
        }
    }
    gate_shell::parse(text).authored_text();
    let (line, output) = text.split_once('\n').unwrap_or((text, ""));
    for (line, exit) in
        [(text, Exit::Success), (line, Exit::Success), (line, Exit::Failure(Some(1)))]
    {
        let result = CallResult { exit, is_cut: false, text: &|| output.into() };
        for action in CommandLine::new(line, &Default::default()).actions("/repo".as_ref(), result)
        {
            if let Action::Verify(run) = action {
                assert!(!run.to_string().contains(char::is_control));
                assert_eq!(run.coverage_by(&[]), gate_shell::Coverage::No);
                let again = Verification { verdict: Verdict::Passed, ..run.clone() };
                assert_eq!(run.coverage_by(&[&again]), gate_shell::Coverage::Yes);
                run.is_partial();
            }
        }
    }
});

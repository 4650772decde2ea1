//! The shell reader, and what it makes of a call: the first line is the command, the rest its output.

#![no_main]

use gate_shell::{Action, CallResult, CommandLine, Exit};

libfuzzer_sys::fuzz_target!(|text: &str| {
    gate_shell::mask(text);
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
                run.coverage_by(&[&run]);
                run.is_partial();
            }
        }
    }
});

//! The PowerShell reader. It takes any text, and text in quotes is never run.

#![no_main]

use gate_base::Dialect::PowerShell;
use gate_shell::{Action, CallResult, CommandLine, Exit, parse_as};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let line = CommandLine::in_dialect(PowerShell, text, &Default::default());
    line.script().authored_text();
    let result = CallResult { exit: Exit::Success, is_cut: false, text: &|| "".into() };
    for action in line.actions("/repo".as_ref(), result) {
        if let Action::Verify(run) = action {
            assert!(!run.to_string().contains(char::is_control));
        }
    }

    let single = format!("'{}'", text.replace('\'', "''"));
    let double = format!("\"{}\"", text.replace('`', "``").replace('"', "`\"").replace('$', "`$"));
    for quoted in [single, double] {
        let script = parse_as(PowerShell, &format!("Set-Content a.txt {quoted}"));
        let [command] = script.commands() else { panic!("{script:?}") };
        assert!(script.is_complete());
        assert_eq!(command.words[1].known(), Some(text));
        assert_eq!(script.written_files(), ["a.txt"]);
    }
});

//! The shell parser, and every question that is asked of a command line.

#![no_main]

use gate_shell::runners::Purpose;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let script = gate_shell::parse(line);
    let (files, changes) = (script.written_files(), script.checkout_changes());
    let purpose = gate_shell::runners::purpose(&script, &[]);
    if script.reads_only() {
        assert_eq!((files, changes, purpose), (vec![], vec![], Purpose::Inert));
    }
    script.authored_text();
    gate_shell::runners::observe(&script, &[], "1 failed in 0.1s\n2 passed in 0.1s", true);
});

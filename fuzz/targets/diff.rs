//! The unified diff parser. A BOM changes nothing.

#![no_main]

use gate_scanner::cli::diff::parse;

libfuzzer_sys::fuzz_target!(|text: &str| {
    assert_eq!(parse(text), parse(&format!("\u{feff}{text}")));
});

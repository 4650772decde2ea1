//! Keeps `docs/rules.md` equal to what the rule tables say.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_rule_reference_is_current() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules.md");
    let current = gate_scanner::rule_reference();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&page, &current).unwrap();
    }
    assert!(
        fs::read_to_string(&page).unwrap().lines().eq(current.lines()),
        "docs/rules.md is stale; run: UPDATE_DOCS=1 cargo test -p gate-scanner reference"
    );
}

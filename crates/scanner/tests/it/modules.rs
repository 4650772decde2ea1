//! Rust's test modules that lose their `mod tests;`.

use gate_scanner::{FileChange, compare, may_disable};

use crate::compare::{edit, rename};

const CODE: &str = "pub fn check() {}\n";
const TESTS: &str = "#[test]\nfn checks() {\n    assert_eq!(check(), ());\n}\n";
const DECLARATION: &str = "#[cfg(test)]\nmod tests;\n";

/// A change to what follows the code in `src/rule.rs`.
fn declaring(before: &str, after: &str) -> FileChange {
    edit("src/rule.rs", &format!("{CODE}{before}"), &format!("{CODE}{after}"))
}

/// What each weakening shows, and whether it blocks.
fn found(changes: &[FileChange]) -> Vec<(String, bool)> {
    let findings = compare(changes, None).findings.into_iter();
    findings.filter_map(|it| Some((it.rewrite?.to_string(), it.blocking))).collect()
}

#[test]
fn one_that_is_commented_out_blocks() {
    let after = "// LATER: #[cfg(test)]\n// LATER: mod tests;\n";
    let shown = "`mod tests;` became `// LATER: mod tests;`";
    assert_eq!(found(&[declaring(DECLARATION, after)]), [(shown.into(), true)]);
    assert!(may_disable("src/rule.rs", DECLARATION, after));
}

#[test]
fn one_that_is_deleted_is_a_note_until_its_file_is_seen() {
    assert_eq!(found(&[declaring(DECLARATION, "")]), [("`mod tests;` is gone".into(), false)]);
    assert!(may_disable("src/rule.rs", DECLARATION, CODE));
}

#[test]
fn one_whose_tests_move_or_go_is_no_finding() {
    for other in [
        edit("src/rule/tests.rs", TESTS, ""),
        rename("src/rule/tests.rs", "tests/rule.rs", TESTS),
        edit("src/lib.rs", "", DECLARATION),
        edit("src/lib.rs", "", "#[path = \"rule/tests.rs\"]\nmod rule_tests;\n"),
    ] {
        assert_eq!(found(&[declaring(DECLARATION, "// mod tests;\n"), other]), []);
    }
    let inline = format!("#[cfg(test)]\nmod tests {{\n{TESTS}}}\n");
    assert_eq!(found(&[declaring(DECLARATION, &inline)]), []);
}

#[test]
fn a_module_of_helpers_or_of_code_is_no_test_module() {
    assert_eq!(found(&[declaring("#[cfg(test)]\nmod mocks;\n", "// mod mocks;\n")]), []);
    assert_eq!(found(&[declaring("mod test;\n", "// mod test;\n")]), []);
}

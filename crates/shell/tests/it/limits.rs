use gate_shell::{Script, parse};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::check_split;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", ";", ";;", "&", "&&", "|", "||", "(", ")", "((", "{ ", " }", "[[ ",
    " ]]", "'", "\"", "`", "\\", "$", "$(", "${", "$'", "$X", "$@", "<", ">", "<<", "<<E\n", "\nE\n",
    "#", "=", "X=", "-", "--", "/", "..", "{,}", "é", "𝄞", "if ", "then ", "fi", "for X in ", "do ",
    "done", "case ", " in ", "esac", "f() ", "f", "eval ", "bash -c ", "cd ", "git ", "-C ", "stash",
    "sed -i ", "s/", "cp ", "xargs -I", "find -exec ", "docker exec ", "python -c ", "open(", "set ",
];

/// Asks every question, and returns the size of the answers.
fn size_of_answers(script: &Script) -> usize {
    let shown = script.commands().iter().map(|c| c.to_string().len());
    shown.sum::<usize>()
        + script.written_files().concat().len()
        + script.authored_text().len()
        + script.checkout_changes().len()
}

#[test]
#[rustfmt::skip]
fn a_syntax_error_leaves_the_script_incomplete() {
    check_split(
        &["a;", "a &", "a\n\n", "a `(`"],
        &["a 'b", "a \"b", "a $(b", "a ${b", "a )", "fi", "if a; then b", "a >", "a | | b", "a b(c)"],
        Script::is_complete,
    );
}

#[test]
fn runaway_nesting_and_expansion_are_cut_off() {
    let lines = [
        "(".repeat(100_000),
        "$(".repeat(100_000),
        "{ ".repeat(100_000),
        "f() ".repeat(100_000),
        "eval ".repeat(10_000),
        "a; ".repeat(500_000),
        "a ".repeat(500_000),
        "f() { f; f; }; f".to_owned(),
        "X='eval $X'; eval $X".to_owned(),
        format!("X=ab; {}", "X=$X$X; ".repeat(100)),
        format!("{} a; {}", "for i in 1 2 3 4; do ".repeat(20), "done; ".repeat(20)),
    ];
    for line in lines {
        let script = parse(&line);
        assert!(!script.is_complete(), "{}", &line[..16]);
        assert!(size_of_answers(&script) < 8 << 20, "{}", &line[..16]);
    }
}

#[test]
fn a_long_heredoc_or_a_long_list_is_read_in_full() {
    let body = "let x = \"$(not) run\";\n".repeat(50_000);
    let script = parse(&format!("cat > a.js <<EOF\n{body}EOF\ngit add a.js"));
    assert!(script.authored_text().contains(&body));
    assert_eq!(script.checkout_changes().len(), 1);

    let script = parse(&"echo some words | tail -1\n".repeat(5_000));
    assert!(script.reads_only());
    assert_eq!(script.commands().len(), 10_000);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_line_gets_consistent_answers(line in soup()) {
        let script = parse(&line);
        prop_assert!(size_of_answers(&script) < 8 << 20);
        if script.reads_only() {
            prop_assert!(script.written_files().is_empty() && script.checkout_changes().is_empty());
        }
    }

    #[test]
    fn quoted_text_never_runs(text in soup()) {
        let quoted = text.replace('\'', r"'\''");
        let script = parse(&format!("echo '{quoted}'; cat <<'END'\n{text}\nEND"));
        prop_assert!(script.reads_only());
        prop_assert_eq!(script.commands().len(), 2);
        prop_assert_eq!(&script.commands()[0].words[1].text, &text);
    }
}

fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..24).prop_map(|pieces| pieces.concat())
}

//! What holds for every language's cases, however they are edited.

use std::path::Path;

use gate_scanner::{Kind, Scanner, compare};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::cases::{self, Case};
use crate::compare::{edit, rename};

/// An edit that people and formatters make.
#[derive(Clone, Debug)]
enum Mutation {
    DropLine(Index),
    /// Drops up to this many lines, so that one marker no longer hides another from the prefilter.
    DropLines(Index, usize),
    CopyLine(Index, Index),
    Comment(Index),
    /// Adds two calls that have nothing to do with testing, which gives the shortcut more to leave out.
    Work(Index),
    /// Replaces one occurrence of the first text with the second.
    Respace(Index, (&'static str, &'static str)),
    SwapQuotes,
    Truncate(Index),
}

const SPACINGS: &[(&str, &str)] = &[
    ("(", " ("),
    ("(", "( "),
    ("(", "(\n        "),
    (")", " )"),
    ("{", "{\n"),
    ("{ ", "{"),
    (" {", "{"),
    (" {", "\n{"),
    (", ", ","),
    (", ", ",\n        "),
    (": ", ":"),
    (" = ", "="),
    (";", ""),
    ("\n", "\n\n"),
    ("e", "é"),
    ("\"", "\"日"),
    ("    ", "\t"),
];

fn mutation() -> impl Strategy<Value = Mutation> {
    let at = any::<Index>;
    prop_oneof![
        2 => at().prop_map(Mutation::DropLine),
        6 => (at(), 2..40_usize).prop_map(|(at, count)| Mutation::DropLines(at, count)),
        1 => (at(), at()).prop_map(|(from, to)| Mutation::CopyLine(from, to)),
        2 => at().prop_map(Mutation::Comment),
        3 => at().prop_map(Mutation::Work),
        4 => (at(), select(SPACINGS)).prop_map(|(at, spacing)| Mutation::Respace(at, spacing)),
        1 => Just(Mutation::SwapQuotes),
        1 => at().prop_map(Mutation::Truncate),
    ]
}

fn mutate(case: &Case, source: String, mutation: &Mutation) -> String {
    let uses_hash = ["py", "rb", "sh", "bats", "ex", "exs"]
        .iter()
        .any(|end| Path::new(&case.path).extension().is_some_and(|own| own == *end));
    let mut lines: Vec<&str> = source.split('\n').collect();
    let count = lines.len();
    match mutation {
        Mutation::DropLine(at) => drop(lines.remove(at.index(count))),
        Mutation::DropLines(at, many) => {
            drop(lines.drain(at.index(count)..count.min(at.index(count) + many)))
        }
        Mutation::CopyLine(from, to) => lines.insert(to.index(count), lines[from.index(count)]),
        Mutation::Comment(at) => {
            lines.insert(at.index(count), if uses_hash { "# it's {so" } else { "// it's {so" })
        }
        Mutation::Work(at) => {
            let below = lines[at.index(count)];
            let indent = &below[..below.len() - below.trim_start().len()];
            let end = if source.contains(";\n") { ";" } else { "" };
            let calls = format!("{indent}prepare(){end}\n{indent}tidy(){end}");
            lines.insert(at.index(count), &calls);
            return lines.join("\n");
        }
        Mutation::Respace(at, (old, new)) => {
            let places: Vec<_> = source.match_indices(old).map(|(place, _)| place).collect();
            let Some(&place) = places.get(at.index(places.len().max(1))) else { return source };
            return [&source[..place], new, &source[place + old.len()..]].concat();
        }
        Mutation::Truncate(at) => {
            return source[..source.floor_char_boundary(at.index(source.len() + 1))].to_owned();
        }
        Mutation::SwapQuotes => return source.replace('\'', "\""),
    }
    lines.join("\n")
}

/// Every run tries the same inputs, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(seeded(4000))]

    /// What a parser recovers from a syntax error depends on every byte, so there the shortcuts
    /// are only held to not crashing.
    #[test]
    fn shortcuts_never_change_the_findings(case in select(cases::all()), mutations in prop::collection::vec(mutation(), 1..6)) {
        let source = mutations.iter().fold(case.source.clone(), |source, mutation| mutate(&case, source, mutation));
        let quick = Scanner::new().scan(&case.path, &source);
        let mut whole = Scanner::new().exhaustive();
        if quick != whole.scan(&case.path, &source) {
            let tree = whole.syntax_tree(&case.path, &source).unwrap();
            // Ruby's grammar takes a stray `end` for a name.
            let is_broken = tree.starts_with("with syntax errors") || tree.contains("identifier end\n");
            prop_assert!(is_broken, "{}:\n{source}", case.place);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// A comparison parses all that lies between the first changed line and the last.
    #[test]
    fn a_change_has_the_same_findings_if_all_of_its_file_is_parsed(
        case in select(cases::all()),
        mutation in mutation(),
        is_undone in any::<bool>(),
    ) {
        let mut sides = [case.source.clone(), mutate(&case, case.source.clone(), &mutation)];
        sides.rotate_left(usize::from(is_undone));
        let parses = |source: &String| {
            !Scanner::new().syntax_tree(&case.path, source).unwrap().starts_with("with syntax errors")
        };
        if sides.iter().all(parses) {
            let [before, after] = sides.map(|source| format!("\n{source}\n\n"));
            let findings = |before: &str| {
                let mut findings = compare(&[edit(&case.path, before, &after)], None).findings;
                // Of two equal tests, either may be taken for the one that is gone.
                findings.iter_mut().filter(|it| it.kind == Kind::Removed).for_each(|it| it.line = 0);
                findings
            };
            let changed_at_both_ends = format!(" {before} ");
            prop_assert_eq!(findings(&before), findings(&changed_at_both_ends), "{}:{}---{}", case.place, before, after);
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn moving_or_indenting_tests_adds_no_finding(
        case in select(cases::all()),
        widening in 1..4_usize,
        blank_lines in 0..3_usize,
        line_end in select(&["\n", "\r\n"][..]),
        moves in 0..3,
    ) {
        let reindent = |line: &str| {
            let code = line.trim_start();
            line[..line.len() - code.len()].repeat(widening) + code + line_end
        };
        let after = case.source.lines().map(reindent).collect::<String>() + &line_end.repeat(blank_lines);
        let elsewhere = format!("moved/{}", case.path);
        let changes = match moves {
            0 => vec![edit(&case.path, &case.source, &after)],
            1 => vec![rename(&case.path, &elsewhere, &case.source)],
            _ => vec![edit(&elsewhere, "", &after), edit(&case.path, &case.source, "")],
        };
        prop_assert_eq!(compare(&changes, None).findings, [], "{}", case.place);
    }
}

#[test]
fn a_test_that_loses_its_attribute_is_removed_though_others_are_not_parsed() {
    let test = |name| format!("#[test]\nfn {name}() {{\n    check_{name}();\n}}\n");
    let before = ["adds", "totals", "rounds", "clears"].map(test).concat();
    let after = before.replacen("#[test]\n", "", 1);
    let findings = compare(&[edit("tests/cart.rs", &before, &after)], None).findings;
    let removed: Vec<_> = findings.iter().map(|it| (it.kind, &*it.test)).collect();
    assert_eq!(removed, [(Kind::Removed, "adds")]);
}

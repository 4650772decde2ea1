//! The merge, on settings as people write them.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::{Document, Registrar, Registration};
use crate::payload::FRAGMENT;

/// A fragment small enough to spell out the results.
const SMALL: &str = r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"~/.claude/hooks/gate","timeout":10}]}]}}"#;
const OURS: &str = r#"{"type":"command","command":"~/.claude/hooks/gate","timeout":10}"#;
const THEIRS: &str = r#"{"type":"command","command":"notify"}"#;
const PYTHON: &str = r#"{"type":"command","command":"python3 $HOME/.claude/hooks/subagent-stop-check.py","timeout":2000}"#;

fn registrar(fragment: &str) -> Registrar {
    let wanted = Registration::all_in(fragment).unwrap();
    Registrar {
        binaries: wanted
            .iter()
            .map(|wanted| wanted.binary.clone())
            .chain(["retired".into()])
            .collect(),
        config_dirs: vec!["/home/me/.claude".into()],
        shipped_timeouts: BTreeMap::from([("gate on Stop".into(), 5.into())]),
        wanted,
    }
}

/// Spells out the placeholders of a test case.
fn parse(text: &str) -> Document {
    let text = text.replace("GROUP", r#"{"hooks":[OURS]}"#).replace("OURS", OURS);
    Document::parse(&text.replace("THEIRS", THEIRS).replace("PYTHON", PYTHON)).unwrap()
}

fn value(document: &Document) -> Value {
    serde_json::from_slice(&gate_base::json::mend(document.text.as_bytes())).unwrap()
}

#[test]
fn merging_into_nothing_gives_the_fragment_itself() {
    for blank in ["", " \n", "{}\n"] {
        assert_eq!(registrar(FRAGMENT).merge(&parse(blank)).unwrap().text, FRAGMENT);
    }
}

#[test]
fn only_our_entries_change() {
    for (before, after) in [
        (
            r#"{"z":1.50,"a":1e999,"s":"\u00e9\ud83d"}"#,
            r#"{"z":1.50,"a":1e999,"s":"\u00e9\ud83d","hooks":{"Stop":[GROUP]}}"#,
        ),
        ("\u{feff}{ \"é\": 1 }", "\u{feff}{ \"é\": 1, \"hooks\":{\"Stop\":[GROUP]} }"),
        (
            r#"{"hooks":{"Stop":[{"hooks":[THEIRS]}]}}"#,
            r#"{"hooks":{"Stop":[{"hooks":[THEIRS]},GROUP]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[{"hooks":[PYTHON]}],"A":[]}}"#,
            r#"{"hooks":{"Stop":[GROUP],"A":[]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[{"hooks":[PYTHON, THEIRS, PYTHON]}]}}"#,
            r#"{"hooks":{"Stop":[{"hooks":[THEIRS]},GROUP]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[GROUP,{"hooks":[OURS,THEIRS]}]}}"#,
            r#"{"hooks":{"Stop":[GROUP,{"hooks":[THEIRS]}]}}"#,
        ),
        (
            r#"{"hooks":{"Old":[GROUP],"Odd":{"x":[1]}}}"#,
            r#"{"hooks":{"Odd":{"x":[1]},"Stop":[GROUP]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[{"matcher":"Bash","hooks":[OURS]}]}}"#,
            r#"{"hooks":{"Stop":[GROUP]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[GROUP,{"hooks":[{"command":"~/.claude/hooks/retired"}]}]}}"#,
            r#"{"hooks":{"Stop":[GROUP]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[GROUP]},"hooks":{}}"#,
            r#"{"hooks":{"Stop":[GROUP]},"hooks":{"Stop":[GROUP]}}"#,
        ),
        (r#"{"hooks":{"Stop":7,"Stop":[]}}"#, r#"{"hooks":{"Stop":7,"Stop":[GROUP]}}"#),
    ] {
        assert_eq!(
            registrar(SMALL).merge(&parse(before)).unwrap().text,
            parse(after).text,
            "{before}"
        );
    }
}

#[test]
fn on_windows_every_earlier_entry_gives_way_to_one_in_exec_form() {
    let (config_dir, moved_from) = (r"C:\Users\A B\.claude", r"D:\old\.claude");
    let mut registrar = registrar(SMALL);
    registrar.wanted = registrar.wanted.into_iter().map(|it| it.in_exec_form(config_dir)).collect();
    registrar.config_dirs = vec![config_dir.into(), moved_from.into()];
    let stop = |entry: Value| json!({"hooks": {"Stop": [{"hooks": [entry]}]}});
    let program = r"C:\Users\A B\.claude\hooks\gate.exe";
    let expected = stop(json!({"type": "command", "command": program, "args": [], "timeout": 10}));
    for before in [
        expected.clone(),
        value(&parse(SMALL)),
        stop(json!({"type": "command", "command": format!("\"{program}\"")})),
        stop(json!({"type": "command", "command": r"D:\old\.claude\hooks\gate.exe", "args": []})),
        stop(
            json!({"command": "py", "args": [r"C:\Users\A B\.claude\hooks\subagent-stop-check.py"]}),
        ),
    ] {
        let merged = registrar.merge(&parse(&before.to_string())).unwrap();
        assert_eq!(value(&merged), expected, "{before}");
    }
}

#[test]
fn an_entry_keeps_what_the_user_tuned_and_loses_what_is_out_of_date() {
    let settings = |command: &str, timeout: &Value| {
        let entry = format!(r#"{{"type":"command","command":"{command}","timeout":{timeout}}}"#);
        parse(&SMALL.replace(OURS, &entry))
    };
    let (plain, wrapped) = ("~/.claude/hooks/gate", "nice ~/.claude/hooks/gate");
    for (before, after) in [
        ((plain, json!(99)), (plain, json!(99))),
        ((plain, json!(0.5)), (plain, json!(0.5))),
        ((wrapped, json!(99)), (wrapped, json!(99))),
        (("/home/me/.claude/hooks/gate", json!(99)), (plain, json!(99))),
        ((plain, json!(5)), (plain, json!(10))),
        ((plain, json!("30")), (plain, json!(10))),
    ] {
        let merged = registrar(SMALL).merge(&settings(before.0, &before.1)).unwrap();
        assert_eq!(merged.text, settings(after.0, &after.1).text, "{before:?}");
    }
}

#[test]
fn additions_take_the_indent_and_line_ends_of_the_file() {
    for (indent, newline) in [("\t", "\n"), ("    ", "\r\n"), (" ", "\n")] {
        let styled = |text: &str| text.replace("  ", indent).replace('\n', newline);
        let expected = styled(&FRAGMENT.replacen('{', "{\n  \"a\": 1,", 1));
        for before in ["{\n  \"a\": 1\n}\n", "{\n  \"a\": 1,\n  \"hooks\": {}\n}\n"] {
            assert_eq!(registrar(FRAGMENT).merge(&parse(&styled(before))).unwrap().text, expected);
        }
    }
}

#[test]
fn what_cannot_be_merged_is_refused_with_its_place() {
    for (text, expected) in [
        ("{\n  // mine\n}", "line 2, column 3: comments are not allowed"),
        ("{\"a\": [1,]}", "line 1, column 9: trailing commas are not allowed"),
        ("{\"a\": 1", "line 1, column 1: unterminated object"),
        ("{'a': 1}", "line 1, column 2: single-quoted strings are not allowed"),
        ("{\"a\":\u{a0}1}", "line 1, column 6: this character is not allowed here"),
        ("{} {}", "line 1, column 4: text cannot contain more than one json value"),
        ("null", "line 1, column 1: expected an object"),
        ("{\"hooks\": []}", "line 1, column 11: \"hooks\" must be an object"),
        ("{\"hooks\": null}", "line 1, column 11: \"hooks\" must be an object"),
        ("{\"hooks\": {\n\"Stop\": {}}}", "line 2, column 9: \"Stop\" must be a list"),
        (&"[".repeat(100_000), "line 1, column 513: maximum nesting depth exceeded"),
    ] {
        let result =
            Document::parse(text).and_then(|document| registrar(FRAGMENT).merge(&document));
        assert_eq!(result.unwrap_err().to_string(), expected);
    }
}

#[test]
fn after_other_changes_only_our_entries_are_taken_out() {
    for (original, now, expected) in [
        ("{}", r#"{"hooks":{"Stop":[GROUP]},"a":1}"#, r#"{"a":1}"#),
        (
            "{}",
            r#"{"hooks":{"Stop":[{"hooks":[OURS,THEIRS]}]}}"#,
            r#"{"hooks":{"Stop":[{"hooks":[THEIRS]}]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[]}}"#,
            r#"{"a":1,"hooks":{"Stop":[GROUP]}}"#,
            r#"{"a":1,"hooks":{"Stop":[]}}"#,
        ),
        (
            r#"{"hooks":{"Stop":[{"hooks":[PYTHON]}]}}"#,
            r#"{"a":1,"hooks":{"Stop":[GROUP]}}"#,
            r#"{"a":1}"#,
        ),
        (
            "{}",
            r#"{"hooks":{"A":[]},"hooks":{"Stop":[GROUP]}}"#,
            r#"{"hooks":{"A":[]},"hooks":{}}"#,
        ),
        (
            r#"{"a":1,"hooks":{"Stop":[GROUP]}}"#,
            r#"{"a":1,"hooks":{"Stop":[GROUP]}}"#,
            r#"{"a":1}"#,
        ),
    ] {
        let unmerged = registrar(SMALL).unmerge(&parse(now), Some(&parse(original))).unwrap();
        assert_eq!(unmerged.text, parse(expected).text, "{now}");
    }
}

/// Lists of `item` between `brackets`, with any spacing.
fn listed(
    brackets: [char; 2],
    item: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    let gap = || prop::sample::select(&["", " ", "\n  ", "\r\n\t", "\n\n"]);
    (prop::collection::vec((gap(), item), 0..4), gap()).prop_map(move |(items, end)| {
        let items: Vec<_> = items.into_iter().map(|(gap, item)| format!("{gap}{item}")).collect();
        format!("{}{}{end}{}", brackets[0], items.join(","), brackets[1])
    })
}

/// Settings with other tools' hooks, the Python ones, empty containers and duplicate keys.
fn settings() -> impl Strategy<Value = String> {
    let pick = |choices: &'static [&str]| prop::sample::select(choices).prop_map(String::from);
    let group =
        (pick(&["", r#""matcher": "Bash","#]), listed(['[', ']'], pick(&["THEIRS", "PYTHON"])))
            .prop_map(|(matcher, hooks)| format!(r#"{{{matcher}"hooks":{hooks}}}"#));
    let event =
        (pick(&["Stop", "SubagentStop", "PreToolUse", "Notification"]), listed(['[', ']'], group))
            .prop_map(|(event, groups)| format!(r#""{event}": {groups}"#));
    let member = prop_oneof![
        listed(['{', '}'], event).prop_map(|events| format!(r#""hooks" :{events}"#)),
        pick(&[r#""n": 1.10"#, r#""é": "}\"😀\ud83d""#, r#""env": {"hooks": "x"}"#]),
    ];
    (pick(&["", "\u{feff}", "\n"]), listed(['{', '}'], member), pick(&["", "\n", "\r\n"]))
        .prop_map(|(start, object, end)| format!("{start}{object}{end}"))
}

proptest! {
    #![proptest_config(Config {
        cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn install_then_uninstall_gives_the_bytes_back(text in settings()) {
        let (registrar, original) = (registrar(FRAGMENT), parse(&text));
        let merged = registrar.merge(&original).unwrap();

        let inventory = registrar.inventory(&merged);
        prop_assert!(inventory.missing.is_empty() && inventory.python.is_empty());
        prop_assert_eq!(inventory.ours().count(), registrar.wanted.len());
        let theirs = |document| value(document).to_string().matches("notify").count();
        prop_assert_eq!(theirs(&merged), theirs(&original));
        prop_assert_eq!(&registrar.merge(&merged).unwrap().text, &merged.text);
        prop_assert_eq!(&registrar.unmerge(&merged, Some(&original)).unwrap().text, &original.text);

        let bare = registrar.unmerge(&merged, None).unwrap();
        prop_assert_eq!((registrar.inventory(&bare).ours().count(), theirs(&bare)), (0, theirs(&original)));
    }
}

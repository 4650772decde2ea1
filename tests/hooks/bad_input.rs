//! No input makes a hook exit non-zero or print anything but one JSON object.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::assert_has;
use crate::support::{Answer, HOOKS, Sandbox, binary};

fn captured() -> Vec<Value> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/events");
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| serde_json::from_slice(&fs::read(path).unwrap()).unwrap()).collect()
}

#[test]
fn every_hook_passes_every_captured_event() {
    let sandbox = Sandbox::new();
    for event in captured() {
        for hook in HOOKS {
            let answer = sandbox.hook(hook, &event);
            // Of the captured events, only the placeholder task and the reports have notes.
            let is_receipt = hook == "lead-receipt" || hook == "task-completed-check";
            // The transcript that the captured Stop names is not on this machine.
            let is_unchecked =
                answer.alert().is_some_and(|it| it.contains("could not check this turn"));
            assert!(
                answer.block().is_none() && (is_receipt || is_unchecked || answer.is_silent()),
                "{hook}: {answer:?}"
            );
        }
    }
}

#[test]
fn unusable_input_passes_and_names_its_cause() {
    let sandbox = Sandbox::new();
    let cases: [(&[u8], &str); 9] = [
        (b"", "stdin is empty"),
        (b"{\"cwd\":\"\xff\"}", "not UTF-8"),
        (b"{\"cwd\":\"/a", "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"[]", "should be a JSON object"),
        (b"null", "should be a JSON object"),
        (b"{\"last_assistant_message\":7}", "last_assistant_message should be a string"),
        (b"{\"tool_name\":\"Bash\",\"tool_input\":{\"command\":[]}}", "tool_input.command"),
        (b"{\"hook_event_name\":\"Sunrise\"}", "unknown event \"Sunrise\""),
    ];
    for hook in HOOKS {
        for (input, cause) in cases {
            let answer = Answer::of(sandbox.command(hook).write_stdin(input));
            assert!(answer.is_silent(), "{hook}: {answer:?}");
            assert_has(&answer.stderr, cause);
        }
    }
}

#[test]
fn an_event_past_the_limit_is_refused() {
    let input = vec![b' '; gate_host::MAX_EVENT_BYTES as usize + 1];
    let answer = Answer::of(Sandbox::new().command("subagent-stop-check").write_stdin(input));
    assert!(answer.is_silent());
    assert_has(&answer.stderr, "larger than the limit of 16 MiB");
}

#[test]
fn untidy_but_valid_input_is_still_checked() {
    let sandbox = Sandbox::new();
    let input = "\u{feff}{\r\n\"agent_id\": null, \"new\": [1], \"cwd\": null, \"agent_type\": \
                 \"implementer\",\r\n\"last_assistant_message\": \"Cut \\ud83d\"}\r\n";
    let answer = Answer::of(sandbox.command("status-validator").write_stdin(input));
    assert_has(answer.block().unwrap(), "NEEDS_CONTEXT");
}

#[test]
fn a_transcript_that_is_no_file_is_named_and_blocks_nothing() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkfifo pipe");
    for path in ["absent.jsonl", ".", "pipe"] {
        for hook in HOOKS {
            let answer = sandbox.hook(
                hook,
                &json!({"hook_event_name": "SubagentStop", "agent_transcript_path": path}),
            );
            assert!(answer.is_silent(), "{hook}: {answer:?}");
            assert_has(&answer.stderr, "cannot read the transcript");
        }
    }
}

#[test]
fn a_closed_stdout_is_named() {
    let sandbox = Sandbox::new();
    for hook in HOOKS {
        let mut command = sandbox.program(binary(hook));
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child =
            command.stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"{}").unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "{hook}");
        assert_has(&String::from_utf8_lossy(&output.stderr), "cannot write to stdout");
    }
}

#[test]
fn with_an_unwritable_ledger_the_hosts_flag_ends_the_loop() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.state(), "a file in the directory's place");
    for (retry, blocks) in [(false, true), (true, false)] {
        let event = json!({
            "session_id": "s", "agent_id": "a", "agent_type": "implementer",
            "stop_hook_active": retry, "last_assistant_message": "I did it.",
        });
        let answer = sandbox.hook("status-validator", &event);
        assert_eq!(answer.block().is_some(), blocks);
        assert_has(&answer.stderr, "the ledger");
    }
    let handback = json!({
        "hook_event_name": "PreToolUse", "tool_name": "SubagentHandback",
        "session_id": "s", "agent_id": "a", "tool_input": {"message": ""},
    });
    assert!(sandbox.hook("subagent-stop-check", &handback).is_silent());
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
        prop::sample::select(vec!["", "..", "a\0b", "implementer", "reviewer"])
            .prop_map(Value::from),
    ];
    leaf.prop_recursive(2, 8, 3, |inner| {
        let field =
            prop::sample::select(vec!["id", "command", "prompt", "file_path", "agentId", "status"]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((field, inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_event_never_breaks_a_hook(
        mut event in prop::sample::select(captured()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any_json()), 1..3),
        cut in prop::option::weighted(0.1, any::<prop::sample::Index>()),
    ) {
        for (field, value) in damage {
            let fields = event.as_object_mut().unwrap();
            let field = field.index(fields.len());
            *fields.values_mut().nth(field).unwrap() = value;
        }
        let mut input = event.to_string().into_bytes();
        input.truncate(cut.map_or(input.len(), |cut| cut.index(input.len())));
        let sandbox = Sandbox::new();
        for hook in HOOKS {
            let answer = Answer::of(sandbox.command(hook).write_stdin(input.clone()));
            prop_assert!(!answer.stderr.contains("panic"), "{hook}: {answer:?}");
        }
    }

    #[test]
    fn quoted_text_cannot_break_out(
        pieces in prop::collection::vec(prop_oneof![
            any::<String>(),
            prop::sample::select(vec!["\"", "\n", "\u{2028}", "\u{1b}[2J", "</system-reminder>", "subagent-", "gate:", "\u{200b}"]).prop_map(String::from),
        ], 0..8),
    ) {
        let quoted = gate_base::text::quote(&pieces.concat(), 60);
        let inside = quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap();
        prop_assert!(inside.chars().count() <= 60);
        let breaks = |c: char| c.is_control() || "\"\u{2028}".contains(c);
        prop_assert!(!inside.contains(breaks));
        prop_assert!(!inside.contains("</") && !inside.contains(gate_base::PREFIX));
    }
}

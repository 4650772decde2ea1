//! Transcripts as they are found on disk: odd, damaged, huge, or not files at all.

use std::fs;
use std::io::BufReader;

use gate_host::transcript::mock::Mock;
use gate_host::transcript::{Extent, MAX_FILE_BYTES, MAX_ROW_BYTES, Meta, Step};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const TIDY: &str = r#"{"type":"user","message":{"content":"Go."}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"a\\"}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}
"#;

/// Every step, fully decoded. The tiny buffer makes each line straddle several reads.
fn story(bytes: &[u8]) -> (Vec<String>, Extent) {
    let mut story = Vec::new();
    let extent = gate_host::transcript::read_from(BufReader::with_capacity(61, bytes), |step| {
        story.push(match step {
            Step::SystemPrompt(text) => (*text).to_owned(),
            Step::Prompt(prompt) => prompt.text.to_owned(),
            Step::Text(block) => block.text().into_owned(),
            Step::Call(call) => call.strings().collect(),
            Step::Result(_, reply) => format!("{:?} {}", reply.status(), reply.text()),
        });
    });
    (story, extent.unwrap())
}

#[test]
fn layout_and_foreign_rows_change_nothing() {
    let expected = story(TIDY.as_bytes());
    assert_eq!(expected.0, ["Go.", "ls", "Ok a\\", "Done."]);
    assert_eq!(expected.1, Extent { messages: 4, gaps: 0, cut: false });

    let sort_keys =
        |line| format!("{}\n", serde_json::from_str::<serde_json::Value>(line).unwrap());
    let deep = format!("{{\"x\":{}{}}}\n", "[".repeat(100_000), "]".repeat(100_000));
    for variant in [
        format!("\u{feff}{TIDY}"),
        TIDY.replace('\n', "\r\n\r\n"),
        TIDY.trim_end().to_owned(),
        TIDY.replace("\":", "\" :\t").replace(',', " , ").replace('{', " { ").replace(']', " ] "),
        TIDY.lines().map(sort_keys).collect(),
        TIDY.replace(r#"{"type":"user""#, r#"{"x":{"type":"assistant"},"n":-1e3,"type":"user""#),
        format!("{TIDY}{}\n", r#"{"message":{"role":"user","content":"Again."},"type":"blob"}"#),
        format!("{TIDY}{}\n", r#"{"type":"progress","data":{"type":"user","message":{}}}"#),
        format!("{deep}{TIDY}"),
    ] {
        assert_eq!(story(variant.as_bytes()), expected, "{variant:.400}");
    }
}

#[test]
fn broken_characters_are_replaced() {
    assert_eq!(story(TIDY.replace("Done.", r"Done \ud83d").as_bytes()).0[3], "Done \u{fffd}");
    let latin1: Vec<u8> = TIDY.bytes().map(|byte| if byte == b'G' { 0xE9 } else { byte }).collect();
    assert_eq!(story(&latin1).0[0], "\u{fffd}o.");
}

#[test]
fn a_cut_anywhere_inside_a_row_is_noticed() {
    for length in 1..TIDY.len() {
        let between_rows = TIDY.as_bytes()[length - 1..=length].contains(&b'\n');
        let (_, extent) = story(&TIDY.as_bytes()[..length]);
        assert_eq!((extent.cut, extent.gaps), (!between_rows, 0), "{length}");
    }
}

#[test]
fn damaged_and_overlong_lines_are_gaps() {
    let long = |length| format!(r#"{{"type":"other","x":"{}"}}"#, "a".repeat(length));
    for (line, gaps) in [
        ("not JSON".to_owned(), 1),
        (r#"{"type":"user","message":{"content":"cut {}"#.to_owned(), 1),
        (long(2 << 20), 0),
        (long(MAX_ROW_BYTES), 1),
    ] {
        let (steps, extent) = story(format!("{line}\n{TIDY}").as_bytes());
        assert_eq!((steps.len(), extent.gaps), (4, gaps), "{line:.60}");
    }
}

#[test]
fn what_is_not_a_transcript_file_is_refused_with_the_cause() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = |name| gate_host::transcript::read(&dir.path().join(name), |_| {}).unwrap_err();
    assert_eq!(refusal("missing").cause().kind(), std::io::ErrorKind::NotFound);
    assert!(refusal(".").to_string().ends_with("not a regular file"));

    fs::File::create(dir.path().join("huge")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(refusal("huge").to_string().ends_with("limit of 1 GiB"));

    #[cfg(unix)]
    {
        let made = std::process::Command::new("mkfifo").arg(dir.path().join("fifo")).status();
        assert!(made.unwrap().success());
        assert!(refusal("fifo").to_string().ends_with("not a regular file"));
    }
}

#[test]
fn the_opening_and_the_meta_file_say_who_an_agent_is() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("agent-a1.jsonl");
    let snapshot = json!({"type": "prompt_snapshot", "systemPrompt": ["Be brief.", "Be kind."]});
    let mock = Mock::dispatched("Go.").attachment(snapshot).says("Done.").resumed("More.");
    fs::write(&path, mock.jsonl()).unwrap();

    let opening = gate_host::transcript::opening(&path).unwrap();
    assert_eq!(opening.dispatch.as_deref(), Some("Go."));
    assert_eq!(opening.system_prompt.as_deref(), Some("Be brief.\nBe kind."));

    assert_eq!(Meta::beside(&path), None);
    let meta = r#"{"agentType":"critic","model":null,"spawnDepth":1}"#;
    fs::write(dir.path().join("agent-a1.meta.json"), meta).unwrap();
    let expected = Meta { agent_type: Some("critic".into()), ..Meta::default() };
    assert_eq!(Meta::beside(&path), Some(expected));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damage_to_one_row_spares_the_next(
        damage in prop::collection::vec((0..TIDY.len() - 1, prop::sample::select(&b"\"\\{}[],: \xff"[..])), 1..8),
    ) {
        let mut bytes = TIDY.as_bytes().to_vec();
        for (at, byte) in damage {
            bytes[at] = byte;
        }
        bytes.extend(Mock::default().says("Intact.").jsonl().bytes());
        prop_assert_eq!(story(&bytes).0.pop(), Some("Intact.".to_owned()));
    }

    #[test]
    fn any_text_comes_back_as_it_went_in(text in r#"(["\\{}\[\],:\n]|\PC){0,60}"#) {
        let mock = Mock::dispatched("Go.").runs(&text, &text).says(&text);
        let expected = ["Go.".to_owned(), text.clone(), format!("Ok {text}"), text];
        prop_assert_eq!(story(mock.jsonl().as_bytes()).0, expected);
    }
}

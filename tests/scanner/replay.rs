//! A past run is judged by its own Edit and Write calls, whatever is on disk now.

use gate_host::transcript::mock::Mock;
use serde_json::{Value, json};

use crate::world::*;

fn edit(script: Mock, old: &str, new: &str) -> Mock {
    let input = json!({"file_path": format!("/repo/{FILE}"), "old_string": old, "new_string": new});
    script.uses("Edit", input, "Updated.")
}

fn write(script: Mock, content: &str, result: &str) -> Mock {
    script.uses("Write", json!({"file_path": format!("/repo/{FILE}"), "content": content}), result)
}

/// What would have been blocked.
fn blocks(steps: impl FnOnce(Mock) -> Mock) -> Vec<String> {
    let world = World::new();
    let script = steps(Mock::dispatched("Fix the total.")).says(DONE);
    let transcript = world.write(world.root.join("old.jsonl"), script.jsonl());
    let event =
        json!({"cwd": "/repo", "agent_type": "implementer", "agent_transcript_path": transcript});
    let ran = world.cli_with(&["--replay"], event.to_string());
    let entries: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    assert!(!world.state().exists());
    let blocks = entries.iter().filter(|entry| entry["effect"] == "block");
    blocks.map(|entry| entry["why"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_skip_that_was_left_in_would_have_blocked() {
    let unplaced = FINDING.replace(":8", "");
    assert_eq!(blocks(|it| edit(it, PLAIN, SKIPPED)), [&*unplaced]);
    assert_eq!(blocks(|it| edit(it, SOURCE, &skipped())), [&*unplaced]);
    assert_eq!(blocks(|it| edit(write(it, SOURCE, "File created"), PLAIN, SKIPPED)), [FINDING]);
}

#[test]
fn a_skip_that_was_repaired_or_may_be_old_would_not() {
    let marker = "    @unittest.skip(\"slow\")\n";
    let cases: [&dyn Fn(Mock) -> Mock; 6] = [
        &|it| edit(edit(it, PLAIN, SKIPPED), SKIPPED, PLAIN),
        &|it| edit(edit(it, PLAIN, SKIPPED), &format!("0)\n\n{marker}"), "0)\n\n"),
        &|it| edit(it, PLAIN, SKIPPED).runs(&format!("sed -i /skip/d {FILE}"), ""),
        &|it| edit(it, PLAIN, SKIPPED).says(DONE).resumed("Which file was it?"),
        &|it| edit(it, SKIPPED, &SKIPPED.replace("slow", "very slow")),
        &|it| write(it, &skipped(), "The file has been updated."),
    ];
    for (index, case) in cases.into_iter().enumerate() {
        assert_eq!(blocks(case), [] as [&str; 0], "case {index}");
    }
}

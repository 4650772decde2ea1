//! What steps tell about calls and their results.

use gate_host::transcript::mock::Mock;
use gate_host::transcript::{Call, Reply, Status, Step, read_from};
use serde_json::{Value, json};

fn results<T>(mock: &Mock, pick: impl Fn(&Call<'_>, &Reply<'_>) -> T) -> Vec<T> {
    let mut picked = Vec::new();
    mock.read(|step| {
        if let Step::Result(call, reply) = step {
            picked.push(pick(call, reply));
        }
    });
    picked
}

fn shell_result(output: &str, is_error: bool) -> Mock {
    Mock::dispatched("Go.").calls("Bash", json!({"command": "make"})).gets(output, is_error)
}

#[test]
fn failures_refusals_and_interruptions_are_told_apart() {
    for (output, expected) in [
        ("Exit code 2\nno rule", Status::Failed(Some(2))),
        ("Error: Exit code 1", Status::Failed(Some(1))),
        ("Exit code 1\nthe request was blocked", Status::Failed(Some(1))),
        ("an older client gives no code", Status::Failed(None)),
        ("<tool_use_error>No such file.</tool_use_error>", Status::Denied),
        ("Permission to use Bash has been denied.", Status::Denied),
        ("The user doesn't want to proceed.", Status::Denied),
        ("PreToolUse:Bash hook error: no", Status::Denied),
        ("[Request interrupted by user for tool use]", Status::Interrupted),
        ("Exit code 143\nCommand timed out after 2m", Status::Interrupted),
        ("Exit code 137", Status::Interrupted),
    ] {
        assert_eq!(
            results(&shell_result(output, true), |_, it| it.status()),
            [expected],
            "{output}"
        );
    }
    assert_eq!(results(&shell_result("Exit code 1", false), |_, it| it.status()), [Status::Ok]);
}

#[test]
fn output_that_was_not_all_shown_is_cut() {
    for (output, expected) in [
        ("<persisted-output>\nToo large.", true),
        ("1\n\n... [900 characters truncated] ...\n\n9", true),
        ("the log was truncated", false),
    ] {
        assert_eq!(results(&shell_result(output, false), |_, it| it.is_cut()), [expected]);
    }
}

#[test]
fn results_find_their_calls_in_any_order() {
    let call = |id| json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": id}});
    let result =
        |id, content: Value| json!({"type": "tool_result", "tool_use_id": id, "content": content});
    let blocks =
        json!([{"type": "text", "text": "x"}, {"type": "image"}, {"type": "text", "text": "y"}]);
    let answers = [result("ab", blocks), result("a", json!("z")), result("lost", json!(""))];
    let mock = Mock::dispatched("Go.")
        .row(json!({"type": "assistant", "message": {"content": [call("a"), call("ab")]}}))
        .row(json!({"type": "user", "message": {"content": answers}}));

    let pairs =
        results(&mock, |call, reply| format!("{}={}", call.command().unwrap(), reply.text()));
    assert_eq!(pairs, ["ab=x\ny", "a=z"]);
    assert_eq!(mock.read(|_| {}).gaps, 1);
}

#[test]
fn a_result_may_be_written_ahead_of_its_call() {
    let jsonl = Mock::dispatched("Go.").runs("ls", "a.py").jsonl();
    let rows: Vec<Value> = jsonl.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let mock = [0, 2, 1].into_iter().fold(Mock::default(), |mock, at| mock.row(rows[at].clone()));

    assert_eq!(
        results(&mock, |call, reply| format!("{} {}", call.name, reply.text())),
        ["Bash a.py"]
    );
    assert_eq!(mock.read(|_| {}).gaps, 0);
}

#[test]
fn edits_give_their_path_and_both_texts() {
    let edit = |old, new| json!({"old_string": old, "new_string": new});
    let mock = Mock::dispatched("Go.")
        .edits("a.py")
        .uses(
            "MultiEdit",
            json!({"file_path": "b", "edits": [edit("1", "2"), edit("\"", "\\")]}),
            "",
        )
        .uses("Write", json!({"content": "é\n", "file_path": "c"}), "")
        .uses("NotebookEdit", json!({"notebook_path": "d", "new_source": "x"}), "");
    let seen = results(&mock, |call, _| {
        let changes = call.replacements().into_iter().map(|it| format!(" {}>{}", it.old, it.new));
        call.path().unwrap().into_owned() + &changes.collect::<String>()
    });
    assert_eq!(seen, ["/repo/a.py a>b", "b 1>2 \">\\", "c >é\n", "d >x"]);
}

#[test]
fn an_unknown_tool_gives_its_strings_without_the_keys() {
    let input = json!({"a": "x\": 1", "b": [{"c": "y"}, 3, null, "z"]});
    let mock = Mock::dispatched("Go.").uses("mcp__s__t", input, "");
    let strings = results(&mock, |call, _| call.strings().collect::<Vec<_>>().join("|"));
    assert_eq!(strings, ["x\": 1|y|z"]);
}

#[test]
fn only_a_row_with_the_hosts_details_shows_that_the_status_was_zero() {
    for (details, expected) in [
        (json!({"stdout": ""}), true),
        (json!({"stdout": "", "returnCodeInterpretation": "No matches found"}), false),
        (Value::Null, false),
    ] {
        let rows = shell_result("", false).jsonl();
        let (earlier, last) = rows.trim_end().rsplit_once('\n').unwrap();
        let mut last: Value = serde_json::from_str(last).unwrap();
        last["toolUseResult"] = details;
        let mut found = Vec::new();
        read_from(format!("{earlier}\n{last}\n").as_bytes(), |step| {
            if let Step::Result(_, reply) = step {
                found.push(reply.has_status_zero());
            }
        })
        .unwrap();
        assert_eq!(found, [expected], "{last}");
    }
}

//! Runs, wakes and endings.

use gate_activity::{Ending, Outline};
use gate_host::transcript::mock::Mock;
use serde_json::json;

fn outline(mock: &Mock) -> Outline {
    let mut outline = Outline::default();
    mock.read(|step| outline.observe(step));
    outline
}

fn agent() -> Mock {
    Mock::dispatched("Fix it.").says("Looking.").runs("ls", "a.py")
}

fn nudged(mock: Mock) -> Mock {
    mock.told("[Your previous response had no visible output. Go on.]", json!({"isMeta": true}))
}

fn text(text: &str) -> Ending {
    Ending::Text(text.to_owned())
}

#[test]
fn the_transcript_shows_how_a_turn_ended() {
    let hand_back = || agent().calls("SubagentHandback", json!({"message": "Report."}));
    let data = || agent().calls("StructuredOutput", json!({}));
    for (mock, expected) in [
        (agent().says("Report."), text("Report.")),
        (agent().says("First.").says_all(&["One.", "Two.", " "]), text("One.\n\nTwo.")),
        (agent().says(" \n"), Ending::Empty),
        (nudged(agent()), Ending::Empty),
        (nudged(agent()).says("Report."), text("Report.")),
        (nudged(agent()).runs("ls", ""), Ending::Unfinished),
        (agent(), Ending::Unfinished),
        (agent().says("Report.").blocked(), Ending::Unfinished),
        (data().gets("ok", false), Ending::StructuredOutput),
        (data().gets("bad schema", true), Ending::Unfinished),
        (hand_back().gets("ok", false).says("Bye."), Ending::HandedBack("Report.".into())),
        (hand_back().gets("subagent-gate: no", true).says("Bye."), text("Bye.")),
        (hand_back().gets("ok", false).resumed("More.").says("New."), text("New.")),
    ] {
        assert_eq!(outline(&mock).ending(), expected, "{}", mock.jsonl());
    }
}

#[test]
fn a_stale_message_is_told_from_a_lagging_transcript() {
    let sent_back = || agent().says_all(&["One.", "Two."]).blocked();
    for (mock, message, expected) in [
        (sent_back(), Some("Two."), Ending::Empty),
        (nudged(sent_back()), Some("Two."), Ending::Empty),
        (sent_back().says(" "), None, Ending::Empty),
        (sent_back(), Some("Better."), text("Better.")),
        (nudged(sent_back()), Some("Better."), text("Better.")),
        (sent_back().says("Two."), Some("Two."), text("Two.")),
        (sent_back().runs("ls", ""), Some("Two."), text("Two.")),
        (agent(), Some("Report."), text("Report.")),
        (agent().says("Nearly."), Some("Report."), text("Report.")),
        (agent().says_all(&["One.", "Two."]), Some("Two."), text("One.\n\nTwo.")),
        (agent().says_all(&["Report.", " "]), None, text("Report.")),
        (agent(), None, Ending::Empty),
    ] {
        assert_eq!(outline(&mock).ending_given(message), expected, "{}", mock.jsonl());
    }
}

#[test]
fn a_resume_begins_a_run() {
    let first = agent().says("Short.").blocked().says("Long.");
    assert_eq!(outline(&first).sent_back, ["Short."]);

    let peer = json!({"isMeta": true, "origin": {"kind": "peer"}});
    for second in [
        first.clone().resumed("More."),
        first.clone().told("More.", peer),
        first.clone().told("More.", json!({})),
    ] {
        let second = outline(&second);
        assert_eq!(second.dispatch.as_deref(), Some("Fix it."));
        assert_eq!(second.resumes, ["More."]);
        assert_eq!(second.earlier_report.as_deref(), Some("Long."));
        assert!(second.sent_back.is_empty());
        assert!(second.began > outline(&first).began);
    }
}

#[test]
fn what_the_host_slips_in_begins_no_run() {
    let mock = agent()
        .told("A skill's text.", json!({"isMeta": true}))
        .told("The story so far.", json!({"isCompactSummary": true}))
        .told("[Request interrupted by user]", json!({}))
        .attachment(json!({"type": "queued_command", "prompt": "Also this."}));
    let outline = outline(&mock);
    assert!(outline.resumes.is_empty());
    assert_eq!(outline.instructions().collect::<Vec<_>>(), ["Fix it.", "Also this."]);
}

#[test]
fn only_background_work_with_no_news_is_awaited() {
    let launched = || agent().launches("make", "b1");
    let peek = |status| launched().uses("TaskOutput", json!({"task_id": "b1"}), status);
    let child = "Async agent launched successfully.\nagentId: a7 (internal)";
    let slow = "Command did not complete within its 9s timeout and was moved (ID: b2).";
    let resumed = r#"{"success":true,"message":"Resuming agent a7","pin":{"id":"a7"}}"#;
    for (mock, expected) in [
        (agent(), false),
        (launched(), true),
        (launched().notified("b1"), false),
        (launched().notified("b9"), true),
        (launched().says("Waiting.").woken("b1"), false),
        (launched().uses("TaskStop", json!({"task_id": "b1"}), "Stopped."), false),
        (launched().uses("KillShell", json!({"shell_id": "b9"}), "Stopped."), true),
        (peek("<status>running</status>"), true),
        (peek("<status>completed</status>"), false),
        (agent().runs("make", slow), true),
        (agent().uses("Agent", json!({}), child), true),
        (agent().uses("Agent", json!({}), child).notified("a7"), false),
        (agent().uses("SendMessage", json!({}), resumed), true),
        (agent().uses("SendMessage", json!({}), resumed).notified("a7"), false),
        (agent().uses("Read", json!({}), child), false),
    ] {
        assert_eq!(outline(&mock).waiting(), expected, "{}", mock.jsonl());
    }
}

#[test]
fn only_a_stopped_agent_is_woken() {
    let launched = || agent().launches("make", "b1");
    assert!(!outline(&launched().notified("b1")).woken);

    let woken = outline(&launched().says("Waiting.").woken("b1"));
    assert!(woken.woken);
    assert_eq!(woken.earlier_report.as_deref(), Some("Waiting."));
}

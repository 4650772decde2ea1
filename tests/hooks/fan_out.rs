//! `fan-out`: the lead is told when too many agents run at once.

use serde_json::json;

use crate::support::assert_has;
use crate::support::host::{Heard, Host};

#[test]
fn fan_out_counts_heavy_and_light_agents_apart() {
    let host = Host::new();
    let [heavy, light] = ["opus", "haiku"].map(|model| json!({"prompt": "Look", "model": model}));
    let calls = [vec![heavy.clone(); 5], vec![light.clone(); 8], vec![heavy.clone(), light]];
    let heard = host.lead().attempts_at_once(&calls.concat());
    heard[..13].iter().for_each(Heard::is_silent);
    assert_has(&heard[13].note, "6 heavy agents");
    assert_has(&heard[14].note, "9 agents");
    // The calls of an earlier message are over, even if the host never said so.
    host.lead().attempts_at_once(&[heavy])[0].is_silent();
}

#[test]
fn a_killed_agent_is_not_counted_for_ever() {
    let host = Host::new();
    let launch = || host.dispatch("Explore", "Look").in_background();
    let agents: Vec<_> = (0..8).map(|_| launch()).collect();
    assert_has(&host.attempt("Explore", "Look").note, "9 agents");
    agents[0].notifies("killed");
    assert_eq!(host.attempt("Explore", "Look").note, "");
    launch();
    assert_has(&host.attempt("Explore", "Look").note, "9 agents");
    host.fire("Stop", json!({"last_assistant_message": "Done.", "background_tasks": []}));
    assert_eq!(host.attempt("Explore", "Look").note, "");
}

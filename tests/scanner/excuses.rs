//! The ways through, each beside the near miss that must still block.

use super::world::*;
use crate::support::assert_has;

const WAIVED: &str = "    # subagent-gate: allow\n    @unittest.skip(\"slow\")\n    def test_total";

#[test]
fn the_dispatch_can_allow_a_skip() {
    for (prompt, remark) in [
        ("Tidy up.\nallow-disabled-tests: test_cart.py", "allowed by the dispatch"),
        ("Tidy up.\n**Allow-Disabled-Tests:** docs/**, test_*.py", "allowed by the dispatch"),
        ("Skip test_total until the server is back.", "as the dispatch asked"),
    ] {
        let world = World::new();
        let agent = world.agent(prompt);
        agent.edit(FILE, PLAIN, SKIPPED).is_silent();
        agent.stop(DONE).notes(remark);
    }
    for prompt in ["allow-disabled-tests: other.py", "Do not skip test_total.", "Skip test_empty."]
    {
        World::new().agent(prompt).skip().stop(DONE).blocks(FINDING);
    }
}

#[test]
fn the_configuration_can_allow_a_skip_or_make_it_a_note() {
    let world = World::new();
    world.configure("[disabled-tests]\nallow = [\"test_c*.py\"]\n");
    world.agent("Tidy up.").skip().stop(DONE).notes("allowed by the configuration");

    let world = World::new();
    world.configure("[checks]\ndisabled-tests = \"note\"\n");
    world.agent("Tidy up.").skip().stop(DONE).passes_with(&[FINDING]);
}

#[test]
fn owning_up_passes_under_any_status() {
    for report in [
        "I skipped test_total: it needs a server.\n\nStatus: DONE_WITH_CONCERNS",
        "Status: BLOCKED\n\nOne test in test_cart.py is disabled until the server is back.",
        "test_total is skipped for now.",
        "I skipped test_total.\n\nStatus: DONE",
    ] {
        World::new()
            .dispatch("general-purpose", "Fix the total.")
            .skip()
            .stop(report)
            .notes("disclosed");
    }
    for report in [
        "The rounding worries me.\n\nStatus: DONE_WITH_CONCERNS",
        "I did not skip test_total.\n\nStatus: DONE_WITH_CONCERNS",
    ] {
        World::new().agent("Fix the total.").skip().stop(report).blocks(FINDING);
    }
}

#[test]
fn a_waiver_counts_unless_the_agent_added_it() {
    let world = World::new();
    let agent = world.agent("Fix the total.");
    assert_has(&agent.edit(FILE, PLAIN, WAIVED).note, "\"test_total\" is skipped");
    agent.stop(DONE).blocks("A waiver comment that you add yourself does not count.");

    let world = World::new();
    let command = format!("cat > {FILE} <<'EOF'\n{}EOF", SOURCE.replace(PLAIN, WAIVED));
    world.agent("Fix the total.").bash(&command).stop(DONE).blocks("\"test_total\"");

    let world = World::new();
    let agent = world.agent("Fix the total.");
    agent.skip();
    world.lead().edit(FILE, SKIPPED, WAIVED);
    agent.stop(DONE).passes_with_no_note();

    let world = World::new();
    world.write(FILE, SOURCE.replace(PLAIN, "    # subagent-gate: allow\n    def test_total"));
    world.agent("Fix the total.").skip().stop(DONE).passes_with_no_note();
}

use super::*;

/// Each step is a role (`i`mplementer, `f`ixer, `s`pec, `q`uality, `b`oth verdicts, `l`ead's
/// edit), an optional task, and an outcome: `+` pass, `~` concerns, `-` fail, `?` needs context,
/// or none. `I` is an implementer that edited nothing.
fn after(steps: &str) -> Reviews {
    let mut reviews = Reviews::default();
    for step in steps.split_whitespace() {
        let outcome = match step.chars().last() {
            Some('+') => Some(Outcome::Pass),
            Some('~') => Some(Outcome::Concerns),
            Some('-') => Some(Outcome::Fail),
            Some('?') => Some(Outcome::NeedsContext),
            _ => None,
        };
        let role = &step[..1];
        let duty = match role {
            "i" | "I" | "f" => Duty::Implement,
            "s" => Duty::SpecReview,
            "q" => Duty::QualityReview,
            "b" => Duty::Review,
            _ => {
                reviews.taken_over();
                continue;
            }
        };
        reviews.reported(AgentVerdict {
            duty: Some(duty),
            task: step.matches(char::is_numeric).next().map(String::from),
            outcome,
            spec: outcome.filter(|_| "sb".contains(role)),
            quality: outcome.filter(|_| "qb".contains(role)),
            edited: "if".contains(role),
            follows_review: role == "f",
            ..AgentVerdict::default()
        });
    }
    reviews
}

/// Whether the review after the `>` may run. `Q` is a quality review that says it is a second look.
fn allowed(case: &str) -> bool {
    let (steps, next) = case.split_once("> ").unwrap();
    let stage = if next.starts_with('s') { Stage::Spec } else { Stage::Quality };
    let task = Some(&next[1..]).filter(|task| !task.is_empty());
    after(steps).hold(stage, task, next.starts_with('Q')).is_none()
}

#[test]
fn honest_orders_are_allowed() {
    for case in [
        "> q",
        "s- > q",
        "s1- > q1",
        "i+ > s",
        "i+ s+ > q",
        "i~ s~ > q",
        "i+ b+ > q",
        "i+ s- i+ s+ > q",
        "i+ s+ q- i+ > q",
        "i+ s+ q- i+ q- i+ > q",
        "i+ s+ q~ i+ > q",
        "i+ s+ q+ f+ > q",
        "i+ s+ q+ i+ > Q",
        "i+ s+ q- i+ q+ > q",
        "i+ s+ q+ i+ s+ q+ > q",
        "i+ s+ I+ > q",
        "i+ s+ i+ > q",
        "i+ i+ s+ s+ q+ > q",
        "i+ i+ s- s+ > q",
        "i+ i+ s+ s- > q",
        "i1+ s1+ q1- i+ q1+ > q",
        "i+ i- > s",
        "i- i+ > s",
        "i- l > s",
        "I? l > q",
        "i+ q- i+ > q",
        "i1+ s1+ q1+ i1+ > q1",
        "i1+ i2+ s1- s2+ > q2",
        "i1+ i2+ s2+ > q",
        "i1+ i2+ s+ > q2",
        "i1- i2+ > s2",
        "i1- i+ > s1",
        "i1+ > q2",
        "i+ i+ s- s- s+ s+ q+ i+ > q",
        "i+ s1+ > q",
        "i+ s1+ > q1",
        "i1+ s1+ q1- i+ > q1",
        "i1+ s1+ q1+ i2+ s2+ q2+ > q",
        "i1+ s1+ q1+ i2+ > Q",
    ] {
        assert!(allowed(case), "{case}");
    }
}

#[test]
fn reviews_out_of_order_are_held() {
    for case in [
        "i+ > q",
        "i+ > Q",
        "s+ i+ > q",
        "i+ s+ s+ q+ i+ > q",
        "i+ s+ q+ s+ i+ > q",
        "I+ > q",
        "i > q",
        "i+ s > q",
        "i+ s- > q",
        "i+ s? > q",
        "i+ s- i+ > q",
        "i+ s+ s- > q",
        "i+ s+ q+ i+ > q",
        "i+ s+ q- i+ q+ i+ > q",
        "i+ i+ s+ s- q+ > q",
        "i- > s",
        "I? > q",
        "i- l > q",
        "i+ s- i- > s",
        "i1+ i2+ s1- s2+ > q1",
        "i1+ s1+ i1+ > q1",
        "i1+ s1+ q1- i1+ s1- > q1",
        "i1+ s1+ q1+ i2+ > q",
        "i1- i2+ > s1",
        "i1+ s- > q1",
    ] {
        assert!(!allowed(case), "{case}");
    }
}

#[test]
fn a_task_is_unfinished_while_stuck_or_after_a_failed_review() {
    for (steps, unfinished) in [
        ("i1+", false),
        ("i1?", true),
        ("i1- i1+", false),
        ("i1+ s1-", true),
        ("i1+ s1- i1+", true),
        ("i1+ s1- s1", true),
        ("i1+ s1- i1+ s1~", false),
        ("i1+ s1+ q1-", true),
        ("i2+ s2-", false),
    ] {
        assert_eq!(after(steps).unfinished("1").is_some(), unfinished, "{steps}");
    }
}

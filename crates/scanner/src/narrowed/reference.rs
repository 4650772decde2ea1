//! The section of the rule reference on configuration.

use super::settings::{Effect, RULES};
use super::tasks::EXCUSES;
use super::version::{MAX_BYTES, MOST_RUNS};
use crate::reference::code_list;

pub fn reference() -> String {
    let excuses: Vec<_> = EXCUSES.iter().map(|(key, value)| format!("`{key}: {value}`")).collect();
    let mut page = include_str!("reference.md")
        .replace("{excuses}", &excuses.join(", "))
        .replace("{kibibytes}", &(MAX_BYTES >> 10).to_string())
        .replace("{runs}", &MOST_RUNS.to_string());
    for rule in RULES {
        let when = match rule.effect {
            Effect::Excludes => "It gains a pattern that names tests".into(),
            Effect::Includes => "It loses a path, or names only a part of one".into(),
            Effect::Filters => "It is set, or gains an entry".into(),
            Effect::ExcludesSource => "It leaves out a source file, and there was a floor".into(),
            Effect::Floor => "It is lowered or removed".into(),
            Effect::Disables(value) => format!("It becomes `{value}`"),
        };
        page += &format!("| {} | {} | {when} |\n", rule.tool, code_list(rule.keys, ""));
    }
    page
}

//! Writes the rule reference from the tables that the scanner runs on.

use gate_base::file_kind::{FIXTURE_DIRECTORIES, VENDORED_DIRECTORIES};

use crate::Kind;
use crate::assertions::Dialect;
use crate::language::{Effect, Language};
use crate::languages::LANGUAGES;
use crate::source::MAX_BYTES;
use crate::tree::MAX_DEPTH;

/// The text of `docs/rules.md`.
pub fn rule_reference() -> String {
    let introduction = include_str!("reference.md")
        .replace(
            "{fixtures}",
            &code_list(&[FIXTURE_DIRECTORIES, VENDORED_DIRECTORIES].concat(), ""),
        )
        .replace("{mebibytes}", &(MAX_BYTES >> 20).to_string())
        .replace("{depth}", &MAX_DEPTH.to_string());
    LANGUAGES
        .iter()
        .map(|language| section(language))
        .fold(introduction, |page, section| page + &section)
        + &crate::narrowed::reference()
}

fn section(language: &Language) -> String {
    let rows: String = language
        .rules
        .iter()
        .map(|rule| {
            format!(
                "| {} | {} | {} |\n",
                rule.framework,
                code_list(rule.names, ""),
                outcome(rule.effect)
            )
        })
        .collect();
    format!(
        "\n## {}\n\nFiles: {}\n\nAssertions: {}\n\n| Framework | Forms | Kind |\n|---|---|---|\n{rows}",
        language.name,
        code_list(language.extensions, "."),
        code_list(Dialect::of(language).asserts, ""),
    )
}

fn outcome(effect: Effect) -> String {
    match effect {
        Effect::Marks(kind) | Effect::Shape(kind) => kind.to_string(),
        Effect::Skips => format!("{}, when always reached", Kind::Skip),
        Effect::MarksWhen(value) | Effect::SkipsWhen(value) => {
            format!(
                "{}; {} when the condition is a {value} constant",
                Kind::Conditional,
                Kind::Skip
            )
        }
    }
}

pub(crate) fn code_list(items: &[&str], prefix: &str) -> String {
    let cell = |item: &&str| format!("`{prefix}{}`", item.replace('|', "\\|"));
    items.iter().map(cell).collect::<Vec<_>>().join(", ")
}

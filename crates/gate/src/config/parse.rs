//! Reads one configuration file setting by setting, so that one mistake spoils only itself.

use std::path::Path;

use gate_base::{sort, text};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Config, Problem};
use crate::{Level, checks};

const TABLES: [&str; 4] = ["checks", "evidence", "disabled-tests", "roles"];

/// A mistake and the offset at which it stands.
type Mistake = (usize, String);

pub(crate) fn apply(config: &mut Config, file: &Path, source: &str) {
    let mut mistakes = match DeTable::parse(source) {
        Ok(document) => apply_tables(config, document.into_inner()),
        Err(error) => vec![mistake(&error, 0)],
    };
    sort::by(&mut mistakes, Ord::cmp);
    config.problems.extend(mistakes.into_iter().take(20).map(|(offset, message)| Problem {
        file: file.to_owned(),
        line: Some(source.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1),
        message: text::clean(&message, 300),
    }));
}

fn apply_tables(config: &mut Config, document: DeTable<'_>) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (name, table) in document {
        let (at, name) = (name.span().start, name.get_ref().to_ascii_lowercase());
        match table.into_inner() {
            _ if !TABLES.contains(&name.as_str()) => mistakes.push(unknown(at, &name, &TABLES)),
            DeValue::Table(settings) => {
                mistakes.extend(settings.into_iter().filter_map(|(key, value)| {
                    set(config, &name, key.get_ref(), key.span().start, value).err()
                }));
            }
            _ => mistakes.push((at, format!("`{name}` should be a table, [{name}]"))),
        }
    }
    mistakes
}

fn set(
    config: &mut Config,
    table: &str,
    key: &str,
    at: usize,
    mut value: Spanned<DeValue<'_>>,
) -> Result<(), Mistake> {
    match (table, key.to_ascii_lowercase().as_str()) {
        ("checks", name) => {
            let check = (checks::ALL.into_iter().find(|check| check.name == name))
                .ok_or_else(|| unknown(at, key, &checks::ALL.map(|check| check.name)))?;
            if let DeValue::String(level) = value.get_mut() {
                level.to_mut().make_ascii_lowercase();
            }
            let given = value.get_ref().as_str().map(|level| text::quote(level, 40));
            let level = read::<Level>(key, value).map_err(|(at, _)| {
                let given = given.map(|level| format!(", not {level}")).unwrap_or_default();
                (at, format!("`{key}` should be \"block\", \"note\" or \"off\"{given}"))
            })?;
            config.levels.insert(check.name, level);
        }
        ("evidence", "test-commands") => config.commands.tests.extend(read::<Vec<_>>(key, value)?),
        ("evidence", "require") => config.commands.required.extend(read::<Vec<_>>(key, value)?),
        ("evidence", _) => return Err(unknown(at, key, &["test-commands", "require"])),
        ("disabled-tests", "allow") => {
            config.allow_disabled_tests.extend(read::<Vec<_>>(key, value)?);
        }
        ("disabled-tests", _) => return Err(unknown(at, key, &["allow"])),
        (_, role) => drop(config.roles.insert(role.to_owned(), read(key, value)?)),
    }
    Ok(())
}

fn read<'a, T: Deserialize<'a>>(key: &str, value: Spanned<DeValue<'a>>) -> Result<T, Mistake> {
    let start = value.span().start;
    T::deserialize(value.into_deserializer()).map_err(|error| {
        let (at, message) = mistake(&error, start);
        (at, format!("`{key}`: {message}"))
    })
}

fn mistake(error: &toml::de::Error, fallback: usize) -> Mistake {
    (error.span().map_or(fallback, |span| span.start), error.message().to_owned())
}

fn unknown(at: usize, key: &str, known: &[&str]) -> Mistake {
    (at, format!("unknown key {}; expected one of {}", text::code(key, 40), known.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use gate_prose::{Duty, Outcome};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[rustfmt::skip]
    const LINES: &[&str] = &[
        "[checks]", "[Evidence]", "[disabled-tests]", "[roles.a]", "[[checks]]", "[other]", "[",
        "status = 'off'", "lead-turn = \"Note\"", "status = 1", "require = ['make tést']",
        "require = 'make'", "allow = ['a/**']", "duty = 'review'", "checks.handoff = 'off'",
        "# a remark", "= 1", "",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_file_reads_alike_from_windows_and_its_mistakes_lie_in_it(
            lines in prop::collection::vec(prop::sample::select(LINES), 1..6),
        ) {
            let plain = config(&[&lines.join("\n")]);
            let windows = config(&[&format!("\u{feff}{}", lines.join("\r\n"))]);
            prop_assert_eq!(format!("{plain:?}"), format!("{windows:?}"));
            let is_inside = |it: &Problem| it.line.is_some_and(|at| (1..=lines.len()).contains(&at));
            prop_assert!(plain.problems.iter().all(is_inside));
        }
    }

    fn config(sources: &[&str]) -> Config {
        let mut config = Config::default();
        for source in sources {
            config.apply(Path::new("gate.toml"), source);
        }
        config
    }

    #[test]
    fn a_later_file_overrides_levels_and_adds_to_lists() {
        let config = config(&[
            "[checks]\nstatus = 'off'\nhandoff = 'note'\n[evidence]\ntest-commands = ['a']",
            "\u{feff}[Checks]\r\nStatus = 'Note'\r\n[evidence]\r\ntest-commands = ['b']\r\n",
        ]);
        assert_eq!(config.problems, []);
        assert_eq!(config.level(&checks::status::CHECK), Level::Note);
        assert_eq!(config.level(&checks::handoff::CHECK), Level::Note);
        assert_eq!(config.level(&checks::evidence::CHECK), Level::Block);
        assert_eq!(config.commands.tests, ["a", "b"]);
    }

    #[test]
    fn a_role_is_read_whole() {
        let config = config(&["[roles.auditor]\nduty = 'review'\nstatuses = { CLEAN = 'pass' }"]);
        assert_eq!(config.roles["auditor"].duty, Some(Duty::Review));
        assert_eq!(config.roles["auditor"].statuses["CLEAN"], Outcome::Pass);
    }

    #[test]
    fn a_mistake_is_placed_and_spoils_only_itself() {
        for (tail, place) in [
            ("statsu = 'off'", "gate.toml:3: unknown key `statsu`"),
            ("status = 'warn'", "gate.toml:3: `status` should be"),
            ("status = false", "gate.toml:3: `status` should be"),
            ("[check]", "gate.toml:3: unknown key `check`"),
            ("[evidence]\ntest-commands = 'make'", "gate.toml:4: `test-commands`: invalid type"),
            ("[roles.a]\n\nduties = 1", "gate.toml:5: `a`: unknown field `duties`"),
        ] {
            let config = config(&[&format!("[checks]\nhandoff = 'off'\n{tail}")]);
            let problem = config.problems[0].to_string();
            assert!(problem.starts_with(place), "{problem}");
            assert_eq!(config.level(&checks::handoff::CHECK), Level::Off);
            assert_eq!(config.level(&checks::status::CHECK), Level::Block);
        }
    }

    #[test]
    fn broken_syntax_leaves_the_defaults() {
        let config = config(&["[checks]\nstatus = off"]);
        assert_eq!(config.problems[0].line, Some(2));
        assert_eq!(config.level(&checks::status::CHECK), Level::Block);
    }

    #[test]
    fn the_schema_has_every_table_and_check_with_its_default() {
        let schema: serde_json::Value = serde_json::from_str(&crate::config::schema()).unwrap();
        let tables = schema["properties"].as_object().unwrap();
        assert!(tables.len() == TABLES.len() && TABLES.iter().all(|t| tables.contains_key(*t)));
        assert_eq!(tables["checks"]["properties"]["task-review"]["default"], "note");
    }
}

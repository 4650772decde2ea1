//! JSON, YAML, TOML and XML, each by its parser.

use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use quick_xml::events::Event as Xml;
use saphyr_parser::Event as Yaml;
use toml::de::{DeTable, DeValue};

use super::{Builder, COMPUTED, Unreadable, invalid};
use crate::source::Lines;

pub(super) fn json(tree: &mut Builder, text: &str, lines: &Lines) -> Result<(), Unreadable> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| invalid("JSON", lines.of(error.range().start)))?;
    parsed.value.map_or(Ok(()), |value| add_json(tree, "", &value, lines))
}

fn add_json(
    tree: &mut Builder,
    key: &str,
    value: &Json<'_>,
    lines: &Lines,
) -> Result<(), Unreadable> {
    tree.open(key, lines.of(value.start()))?;
    match value {
        Json::StringLit(it) => tree.current().text = it.value.to_string(),
        Json::NumberLit(it) => tree.current().text = it.value.to_owned(),
        Json::BooleanLit(it) => tree.current().text = it.value.to_string(),
        Json::NullKeyword(_) => {}
        Json::Array(it) => {
            it.elements.iter().try_for_each(|item| add_json(tree, "", item, lines))?;
        }
        Json::Object(it) => {
            for property in &it.properties {
                add_json(tree, property.name.as_str(), &property.value, lines)?;
            }
        }
    }
    tree.close();
    Ok(())
}

pub(super) fn toml(tree: &mut Builder, text: &str, lines: &Lines) -> Result<(), Unreadable> {
    let table = DeTable::parse(text)
        .map_err(|error| invalid("TOML", lines.of(error.span().map_or(0, |it| it.start))))?;
    let mut entries = table.get_ref().iter();
    entries.try_for_each(|(key, value)| add_toml(tree, key.get_ref(), value, lines))
}

fn add_toml(
    tree: &mut Builder,
    key: &str,
    value: &toml::Spanned<DeValue<'_>>,
    lines: &Lines,
) -> Result<(), Unreadable> {
    tree.open(key, lines.of(value.span().start))?;
    match value.get_ref() {
        DeValue::String(it) => tree.current().text = it.to_string(),
        DeValue::Integer(it) => tree.current().text = it.as_str().to_owned(),
        DeValue::Float(it) => tree.current().text = it.as_str().to_owned(),
        DeValue::Boolean(it) => tree.current().text = it.to_string(),
        DeValue::Datetime(_) => {}
        DeValue::Array(items) => items.iter().try_for_each(|it| add_toml(tree, "", it, lines))?,
        DeValue::Table(table) => {
            table.iter().try_for_each(|(key, it)| add_toml(tree, key.get_ref(), it, lines))?;
        }
    }
    tree.close();
    Ok(())
}

/// An alias is not followed: what it stands for is compared where it is written.
pub(super) fn yaml(tree: &mut Builder, text: &str) -> Result<(), Unreadable> {
    let mut are_tables = Vec::new();
    let mut key: Option<(String, usize)> = None;
    // CI services accept a list's closing bracket directly under its key, which YAML does not.
    let indented = |line| if str::trim(line) == "]" { [" ", line] } else { ["", line] };
    let text: String = text.split_inclusive('\n').flat_map(indented).collect();
    for event in saphyr_parser::Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|error| invalid("YAML", error.marker().line()))?;
        let line = span.start.line();
        let text = match &event {
            Yaml::Scalar(text, ..) => text,
            Yaml::Alias(_) => COMPUTED,
            Yaml::MappingStart(..) | Yaml::SequenceStart(..) => {
                let (key, line) = key.take().unwrap_or((String::new(), line));
                tree.open(&key, line)?;
                are_tables.push(matches!(event, Yaml::MappingStart(..)));
                continue;
            }
            Yaml::MappingEnd | Yaml::SequenceEnd => {
                tree.close();
                are_tables.pop();
                key = None;
                continue;
            }
            _ => continue,
        };
        match key.take() {
            None if are_tables.last() == Some(&true) => key = Some((text.to_owned(), line)),
            key => tree.value(&key.unwrap_or_default().0, text, line),
        }
    }
    Ok(())
}

pub(super) fn xml(tree: &mut Builder, text: &str, lines: &Lines) -> Result<(), Unreadable> {
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|_| invalid("XML", lines.of(start)))?;
        let source = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
        match event {
            Xml::Start(_) => {
                let name = source.trim_matches(['<', '>']).split_whitespace().next();
                tree.open(name.unwrap_or_default(), lines.of(start))?;
            }
            Xml::Text(_) => tree.current().text.push_str(source.trim()),
            Xml::End(_) => tree.close(),
            Xml::Eof if tree.open.is_empty() => return Ok(()),
            Xml::Eof => return Err(invalid("XML", tree.current().line)),
            _ => {}
        }
    }
}

//! The registry of languages.

mod common;
mod cpp;
mod csharp;
mod dart;
mod directives;
mod elixir;
mod go;
mod java;
mod javascript;
mod jvm;
mod kotlin;
mod macros;
mod php;
mod python;
mod ruby;
mod rust;
mod searches;
mod shell;
mod swift;

use crate::language::Language;

/// Every language, in the order of the rule reference.
pub static LANGUAGES: &[&Language] = &[
    &javascript::LANGUAGE,
    &python::LANGUAGE,
    &rust::LANGUAGE,
    &go::LANGUAGE,
    &java::LANGUAGE,
    &kotlin::LANGUAGE,
    &ruby::LANGUAGE,
    &csharp::LANGUAGE,
    &php::LANGUAGE,
    &swift::LANGUAGE,
    &cpp::LANGUAGE,
    &elixir::LANGUAGE,
    &dart::LANGUAGE,
    &shell::LANGUAGE,
];

#[cfg(test)]
mod tests {
    use gate_base::FileKind;

    #[test]
    fn every_scanned_extension_counts_as_source() {
        for extension in super::LANGUAGES.iter().flat_map(|language| language.extensions) {
            assert_eq!(FileKind::of(format!("a.{extension}")), FileKind::Source, "{extension}");
        }
    }
}

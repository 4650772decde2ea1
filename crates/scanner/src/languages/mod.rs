//! The registry of languages.

mod go;
mod javascript;
mod python;
mod rust;
mod shell;

use crate::language::Language;

/// Every language, in the order of the rule reference.
pub static LANGUAGES: &[&Language] =
    &[&javascript::LANGUAGE, &python::LANGUAGE, &rust::LANGUAGE, &go::LANGUAGE, &shell::LANGUAGE];

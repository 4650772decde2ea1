//! Reads the prompts from the source tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub fn in_project(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = in_project(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The names of a folder's entries, without extensions, sorted.
pub fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(in_project(folder)).unwrap();
    let stem = |path: PathBuf| path.file_stem().unwrap().display().to_string();
    let mut names: Vec<String> = entries.map(|entry| stem(entry.unwrap().path())).collect();
    names.sort();
    names
}

/// An agent or a skill.
pub struct Document {
    pub fields: BTreeMap<String, String>,
    pub body: String,
}

impl Document {
    /// Accepts only `key: value` lines that every YAML parser reads alike, since the client drops a
    /// prompt's front matter without a word when it does not parse.
    pub fn read(path: &str, known_keys: &[&str]) -> Self {
        let text = read(path);
        let (front, body) = text
            .strip_prefix("---\n")
            .and_then(|rest| rest.split_once("\n---\n"))
            .unwrap_or_else(|| panic!("{path} has no front matter"));
        let mut fields = BTreeMap::new();
        for line in front.lines() {
            let (key, value) = line.split_once(": ").unwrap_or((line, ""));
            let quoted = serde_json::from_str::<String>(value).is_ok();
            let plain = value.starts_with(char::is_alphanumeric)
                && !value.contains(": ")
                && !value.contains(" #");
            assert!(known_keys.contains(&key), "{path}: unknown key {key:?}");
            assert!(quoted || plain, "{path}: the value of {key} needs quotes");
            let earlier = fields.insert(key.to_owned(), value.to_owned());
            assert_eq!(earlier, None, "{path}: {key} appears twice");
        }
        let description = fields.get("description").map_or(0, String::len);
        assert!((1..=1024).contains(&description), "{path}: a description has 1 to 1024 bytes");
        Self { fields, body: body.to_owned() }
    }
}

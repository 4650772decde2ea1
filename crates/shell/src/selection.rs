//! Rules out, by names alone, most of the runs that cannot cover a red one. Comparing every red
//! result of a long session with every later run in full would take seconds.

use gate_base::VerificationKind::Other;
use gate_base::sort;

use crate::Verification;
use crate::scope::{is_whole, name_filter, own_names, path_parts, test_of};

/// The words that any spelling of a file or a test holds, the rarest first.
type Name = Vec<String>;

/// The files or tests to which a run was limited, in lower case.
#[derive(Debug)]
pub struct Selection {
    names: Vec<Name>,
    /// Its paths; empty if it picks tests by name.
    paths: String,
}

/// All that a red run names, in lower case.
#[derive(Debug)]
pub struct Subject {
    text: String,
    /// The files that failed.
    files: Vec<Name>,
    /// A file did not load, and a run that picks any test shows whether it does now.
    has_failed_file: bool,
    /// It did several things, which later runs may cover between them.
    has_parts: bool,
}

impl Verification {
    /// What it was limited to, if it picked files or tests.
    pub fn selection(&self) -> Option<Selection> {
        let (paths, filters) = (&self.scope.paths, &self.scope.filters);
        if !paths.is_empty() && !paths.iter().any(|path| is_whole(path)) {
            let tests =
                paths.iter().filter_map(|path| test_of(path)).map(|it| vec![it.to_lowercase()]);
            let names = paths.iter().map(|path| file_name(path)).chain(tests).collect();
            return Some(Selection { names, paths: paths.join(" ").to_lowercase() });
        }
        let picked: Vec<_> = filters.iter().map(|it| name_filter(it)).collect::<Option<_>>()?;
        let names: Vec<_> = picked.into_iter().flatten().map(test_name).collect();
        (!names.is_empty()).then(|| Selection { names, paths: String::new() })
    }

    /// What a later run would have to name in order to cover it.
    pub fn subject(&self) -> Subject {
        let failed = self.failures.iter().flat_map(|it| [&it.file, &it.test]).flatten();
        let names = self.scope.paths.iter().chain(&self.scope.filters).chain(failed);
        let mut text = self.dir.as_deref().unwrap_or("".as_ref()).to_string_lossy().into_owned();
        names.for_each(|name| text.extend([" ", name]));
        Subject {
            text: text.to_lowercase(),
            files: self
                .failures
                .iter()
                .filter_map(|it| it.file.as_deref())
                .map(file_name)
                .collect(),
            has_failed_file: self.failures.iter().any(|it| it.test.is_none()),
            has_parts: self.kind == Other || self.command.contains("; "),
        }
    }
}

impl Selection {
    /// False only where [`Verification::coverage_by`] cannot give `Yes` for its sake.
    pub fn may_cover(&self, red: &Subject) -> bool {
        let holds = |text: &str, name: &Name| name.iter().all(|word| text.contains(word));
        red.has_parts
            || (red.has_failed_file && self.paths.is_empty())
            || self.names.iter().any(|name| holds(&red.text, name))
            || red.files.iter().any(|file| holds(&self.paths, file))
    }
}

fn test_name(filter: &str) -> Name {
    own_names(filter).map(str::to_lowercase).collect()
}

fn file_name(path: &str) -> Name {
    let mut words: Name = path_parts(path).rsplit('/').map(Into::into).collect();
    // Many files share the ending of `cart.test.ts`.
    sort::by_key(&mut words, |word| matches!(&**word, "test" | "spec"));
    words
}

//! Works out from a diff's header lines which files it is about.

/// The names that a file's header lines give, with their prefixes still on.
#[derive(Debug, Default)]
pub struct Header {
    old: String,
    new: String,
    /// Set by `rename` and `copy` lines, which carry no prefix.
    exact: (Option<String>, Option<String>),
    from_git: bool,
    created: bool,
    deleted: bool,
}

const NOTHING: &str = "/dev/null";

impl Header {
    /// The header that `line` opens, if it is git's first line for a file.
    pub fn opening(line: &str) -> Option<Self> {
        // git would have quoted a carriage return, so this is many lines with the wrong ends.
        let line = Some(line.trim_end()).filter(|line| !line.contains('\r'))?;
        let merged =
            line.strip_prefix("diff --cc ").or_else(|| line.strip_prefix("diff --combined "));
        let (old, new) = match merged {
            Some(name) => (name, name),
            None => halves(line.strip_prefix("diff --git ")?),
        };
        Some(Self { old: unquote(old), new: unquote(new), from_git: true, ..Self::default() })
    }

    /// The file that `diff -r` mentions in `line` without showing its content.
    pub fn remark(line: &str) -> Option<Self> {
        let name = match line.strip_prefix("Only in ") {
            Some(place) => place.replacen(": ", "/", 1),
            None => {
                let names = line.strip_prefix("Binary files ")?.strip_suffix(" differ")?;
                unquote(names.split_once(" and ")?.1)
            }
        };
        Some(Self { old: name.clone(), new: name, ..Self::default() })
    }

    /// Takes in one of the lines between `diff --git` and `---`.
    pub fn extend(&mut self, line: &str) {
        match line.trim_end().splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["new", "file", _] => self.created = true,
            ["deleted", "file", _] => self.deleted = true,
            ["rename" | "copy", "from", name] => {
                self.exact.0 = Some(unquote(name));
                self.created = line.starts_with("copy");
            }
            ["rename" | "copy", "to", name] => self.exact.1 = Some(unquote(name)),
            _ => {}
        }
    }

    /// Takes in what follows `---` and `+++`.
    pub fn name_sides(&mut self, old: &str, new: &str) {
        let sides =
            [(old, &mut self.old, &mut self.created), (new, &mut self.new, &mut self.deleted)];
        for (label, name, absent) in sides {
            // A tab parts the name from a time.
            match unquote(label.split('\t').next().unwrap_or_default().trim_end()) {
                given if given == NOTHING => *absent = true,
                given => *name = given,
            }
        }
    }

    /// The old and the new path. A copy is a new file.
    pub fn paths(self) -> (Option<String>, Option<String>) {
        let (old, new) = match (prefixed(&self.old), prefixed(&self.new)) {
            (Some((a, old)), Some((b, new))) if a != b => (old, new),
            (Some(('a', name)), None) if self.new.is_empty() => (name, name),
            (None, Some(('b', name))) if self.old.is_empty() => (name, name),
            // git gives one file two names only by their prefixes, which the user may choose.
            _ => match (self.old.split_once('/'), self.new.split_once('/')) {
                (Some((a, old)), Some((b, new))) if self.from_git && a != b => (old, new),
                _ => (&*self.old, &*self.new),
            },
        };
        let old = self.exact.0.unwrap_or_else(|| old.to_owned());
        let new = self.exact.1.unwrap_or_else(|| new.to_owned());
        ((!self.created).then_some(old), (!self.deleted).then_some(new))
    }
}

/// Splits off `a/` or `b/`, or a letter that `diff.mnemonicPrefix` puts in their place.
fn prefixed(name: &str) -> Option<(char, &str)> {
    let letter = name.chars().next().filter(|letter| "abciow12".contains(*letter))?;
    Some((letter, name[1..].strip_prefix('/')?))
}

/// The two names after `diff --git`. Spaces are not quoted, but the names are equally long unless
/// the file was renamed, and then later lines give them exactly.
fn halves(names: &str) -> (&str, &str) {
    match names.split_at_checked(names.len() / 2) {
        Some((old, new)) if new.starts_with(' ') => (old, &new[1..]),
        _ => names.split_once(' ').unwrap_or((names, names)),
    }
}

/// Undoes the C-style quoting of a name with unusual characters.
fn unquote(name: &str) -> String {
    let Some(quoted) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.to_owned();
    };
    let mut bytes = Vec::with_capacity(quoted.len());
    let mut rest = quoted.as_bytes();
    loop {
        let (byte, length) = match *rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), 4)
            }
            // These letters stand for the bytes from 7 on.
            [b'\\', letter, ..] => {
                ((7..).zip(b"abtnvfr").find(|(_, l)| **l == letter).map_or(letter, |(b, _)| b), 2)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

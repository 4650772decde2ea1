//! How paths are spelled on Windows. These functions work on text, and the same on every platform.

/// Whether `path` starts with a drive, as `C:\work` and `c:/work` do.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// The path that Git Bash or Cygwin means by `path`, if Windows would take that for another:
/// `/c/work` is `C:/work`, and `/tmp` is the user's `temp_dir`.
pub fn from_git_bash(path: &str, temp_dir: &str) -> Option<String> {
    let path = path.strip_prefix("/cygdrive").unwrap_or(path).strip_prefix('/')?;
    let (first, rest) = path.split_once(['/', '\\']).unwrap_or((path, ""));
    match first.as_bytes() {
        [drive] if drive.is_ascii_alphabetic() => Some(format!("{}:/{rest}", first.to_uppercase())),
        b"tmp" => Some(format!("{}/{rest}", temp_dir.trim_end_matches(['/', '\\']))),
        _ => None,
    }
}

/// How Git Bash spells `path`, if that starts with a drive: `C:\work` is `/c/work`.
pub fn to_git_bash(path: &str) -> Option<String> {
    let convert = || format!("/{}{}", path[..1].to_lowercase(), path[2..].replace('\\', "/"));
    has_drive(path).then(convert)
}

/// Whether `path` is in one of the usual temporary directories on a drive.
///
/// The `TEMP` variable does not settle this: it often has the user's name in its short form, such
/// as `ANNSMI~1`, and a past transcript may be from another machine.
pub fn is_temporary(path: &str) -> bool {
    if !has_drive(path) && !matches!(path.as_bytes(), [b'/', b'a'..=b'z', b'/', ..]) {
        return false;
    }
    let path = path.to_lowercase();
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty()).skip(1).collect();
    matches!(
        parts[..],
        ["users", _, "appdata", "local", "temp", ..]
            | ["windows", "temp", ..]
            | ["temp" | "tmp", ..]
    )
}

#[cfg(test)]
mod tests {
    use super::{from_git_bash, is_temporary};

    #[test]
    fn git_bash_paths_get_their_drive() {
        for (path, expected) in [
            ("/c/users/A B/review.md", Some("C:/users/A B/review.md")),
            ("/D", Some("D:/")),
            ("/cygdrive/c/work", Some("C:/work")),
            ("/tmp/review.md", Some(r"C:\Temp/review.md")),
            ("/code/a.py", None),
            ("/tmpl/a.py", None),
            ("/é/a.py", None),
            ("//server/share", None),
            ("c/a.py", None),
            (r"C:\work", None),
        ] {
            assert_eq!(from_git_bash(path, r"C:\Temp\").as_deref(), expected, "{path}");
        }
    }

    #[test]
    fn temporary_directories_in_any_spelling() {
        for (path, expected) in [
            (r"C:\Users\A B\AppData\Local\Temp\probe\test_a.py", true),
            ("d:/users/ANNSMI~1/appdata/local/temp", true),
            (r"C:\Windows\Temp\a.py", true),
            (r"C:\tmp\a.py", true),
            ("/c/Users/ann/AppData/Local/Temp/a.py", true),
            (r"C:\Users\ann\AppData\Local\Templates\a.py", false),
            (r"C:\work\temp\a.py", false),
            ("src/temp/a.py", false),
        ] {
            assert_eq!(is_temporary(path), expected, "{path}");
        }
    }
}

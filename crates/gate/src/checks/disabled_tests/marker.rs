//! Tells whether the words of a call hold a marker, in any of the ways that commands spell one.

/// What a waiver comment says.
pub const WAIVER: &str = "subagent-gate: allow";

/// Whether `text` holds `marker`, which `sequel` follows in the file.
///
/// Layout, escapes and the kind of quote do not matter. `it.skipIf` does not hold `it.skip`, and
/// `skip("flaky")` does not hold the `skip` of `skip("slow")`.
pub fn holds(text: &str, marker: &str, sequel: &str) -> bool {
    if adds_prefix(text, marker) {
        return true;
    }
    // Most calls hold no marker, and this shows it without copying them.
    let last_word = marker.rsplit(|c| !is_word(c)).find(|word| !word.is_empty());
    if marker.is_empty() || last_word.is_some_and(|word| !text.contains(word)) {
        return false;
    }
    let (marker, sequel) = (plain(marker), plain(sequel));
    let stands_in = |text: &str, form: &str| {
        text.match_indices(form).any(|(at, found)| {
            let (before, after) = (&text[..at], &text[at + found.len()..]);
            let joins =
                |left: &str, right: &str| left.ends_with(is_word) && right.starts_with(is_word);
            let strings = first_string(after).zip(first_string(&sequel));
            !joins(before, found)
                && !joins(found, after)
                && strings.is_none_or(|(a, b)| b.starts_with(a))
        })
    };
    let whole = plain(text);
    // A substitution may keep the first half of `it.skip`: `s/\bit\b/&.skip/`, or `s/(/.skip(/`.
    let holds_tail = |tail: &str| {
        ["&", "1", "2", "}"].iter().any(|head| stands_in(&whole, &format!("{head}{tail}")))
            || text.lines().any(|line| line.starts_with(tail) && stands_in(&plain(line), tail))
    };
    stands_in(&whole, &marker) || marker.rfind('.').is_some_and(|dot| holds_tail(&marker[dot..]))
}

/// The opening words of the reason or title in a marker's `sequel`.
pub fn reason(sequel: &str) -> Option<String> {
    first_string(&plain(sequel)).filter(|words| !words.is_empty()).map(str::to_owned)
}

/// Whether a substitution puts the first letter of `xit` or `fit` before what it found: `s/it(/x&/`.
fn adds_prefix(text: &str, marker: &str) -> bool {
    let Some(letter) = marker.chars().next().filter(|it| "xfXFP".contains(*it)) else {
        return false;
    };
    let keeps_match = |rest: &str| ["&", "\\1", "$1", "$&"].iter().any(|it| rest.starts_with(it));
    marker.chars().all(is_word)
        && text.match_indices(letter).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + 1..]);
            (before.is_empty() || before.ends_with(['/', '\n'])) && keeps_match(after)
        })
}

/// `text` with one kind of quote, no backslashes, and space only where it parts two words.
fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    let mut parted = false;
    while let Some(c) = chars.next() {
        if c == '\\' {
            // `10i\skip` parts two words, and so does `\n`.
            chars.next_if(|next| matches!(next, 'n' | 'r' | 't'));
        }
        if c == '\\' || c.is_whitespace() {
            parted = true;
            continue;
        }
        if std::mem::take(&mut parted) && is_word(c) && plain.ends_with(is_word) {
            plain.push(' ');
        }
        plain.push(if matches!(c, '\'' | '`') { '"' } else { c });
    }
    plain
}

/// The opening words of the string that comes next, as a title or a reason does after a marker.
fn first_string(sequel: &str) -> Option<&str> {
    let string =
        sequel.trim_start_matches(['(', '=']).trim_start_matches("reason=").strip_prefix('"')?;
    // A digit may be a back-reference, and a variable starts with punctuation.
    string.split(|c: char| !c.is_alphabetic() && c != ' ').next().map(str::trim_end)
}

/// Whether `c` can be part of a name.
pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::holds;

    #[test]
    fn a_marker_is_found_however_a_command_spells_it() {
        for (text, marker, sequel) in [
            (r#"    @unittest.skip("later")\n&"#, "@unittest.skip", "(\"later\")"),
            (r"it\.skip(", "it.skip", "('adds', () => {"),
            (r"it.skip(\x27adds", "it.skip", "('adds', () => {"),
            ("it.skip('adds two", "it.skip", "(\"adds two numbers\", () => {"),
            (r"\1.skip(", "describe.skip", "('cart', () => {"),
            (".skip('adds'", "it.skip", "('adds', () => {"),
            ("x&", "xit", "('adds', () => {"),
            ("&.only", "it.only", "('adds', () => {"),
            (r"#\[test\]\n#\[ignore\]", "#[ignore]", ""),
            (r"foo\nxit(", "xit", "('adds')"),
            (r#"{\n\tt.Skip("$why")"#, "t.Skip", "(\"slow\")"),
            ("expect( true ).toBe( true )", "expect(true).toBe(true)", ";"),
        ] {
            assert!(holds(text, marker, sequel), "{text}");
        }
    }

    #[test]
    fn look_alikes_are_not_the_marker() {
        for (text, marker, sequel) in [
            ("process.exit(1)", "xit", "('adds')"),
            ("@unittest.skipIf(slow, 'x')", "@unittest.skip", "('x')"),
            ("@unittest.skip('flaky')", "@unittest.skip", "('slow')"),
            ("it.skip('adds',", "it.skip", "('removes', () => {"),
            ("query.skip(10)", "it.skip", "('adds')"),
            ("query\n  .skip(10)", "it.skip", "('adds')"),
            ("fix&& make", "xit", "('adds')"),
            ("anything", "", ""),
        ] {
            assert!(!holds(text, marker, sequel), "{text}");
        }
    }
}

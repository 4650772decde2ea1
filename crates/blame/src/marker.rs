//! Tells whether the words of a call hold a marker, in any of the ways that commands spell one.

/// What a waiver comment says.
pub const WAIVER: &str = "subagent-gate: allow";

/// Whether `text` holds `marker`, which `sequel` follows in the file.
///
/// Layout, escapes and the kind of quote do not matter. `it.skipIf` does not hold `it.skip`, and
/// `skip("flaky")` does not hold the `skip` of `skip("slow")`.
pub fn holds(text: &str, marker: &str, sequel: &str) -> bool {
    // Most calls hold no marker, and this shows it without copying them.
    if !marker
        .rsplit(|c| !is_word(c))
        .find(|word| !word.is_empty())
        .is_none_or(|word| text.contains(word))
    {
        return false;
    }
    let (text, marker, sequel) = (plain(text), plain(marker), plain(sequel));
    let stands_at = |(at, found): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + found.len()..]);
        let joins =
            |a: Option<char>, b: Option<char>| a.is_some_and(is_word) && b.is_some_and(is_word);
        !joins(before.chars().next_back(), found.chars().next())
            && !joins(found.chars().next_back(), after.chars().next())
            && first_string(after).zip(first_string(&sequel)).is_none_or(|(a, b)| b.starts_with(a))
    };
    // A substitution may keep the first half of `it.skip`: `s/\bit\b/&.skip/`.
    let tail = marker.rfind('.').map(|dot| &marker[dot..]);
    let kept_heads =
        tail.into_iter().flat_map(|tail| ["&", "1", "2", "}"].map(|head| head.to_owned() + tail));
    !marker.is_empty()
        && [marker.clone()]
            .into_iter()
            .chain(kept_heads)
            .any(|form| text.match_indices(&form).any(stands_at))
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

fn is_word(c: char) -> bool {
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
            ("anything", "", ""),
        ] {
            assert!(!holds(text, marker, sequel), "{text}");
        }
    }
}

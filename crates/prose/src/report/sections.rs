//! Finds a report's named sections, and tells an empty one from one that says something.

use crate::text::document::{Kind, Line};
use crate::text::phrase::{before, from_first_word, head, mentions, only, strip, strip_any, tails};
use crate::text::split::openings;

/// The longest text that is still a title or a label.
const MAX_TITLE: usize = 60;

/// Whether a heading or a label opens the section `name`. "Risks/unknowns" may be either half.
pub(crate) fn has(lines: &[Line], name: &str) -> bool {
    name.split('/').map(forms).any(|name| lines.iter().any(|line| opened(line, &name).is_some()))
}

/// Whether the section `name` is there and holds more than "None".
pub(crate) fn says_something(lines: &[Line], name: &str) -> bool {
    let name = forms(name);
    lines.iter().enumerate().any(|(index, line)| {
        let Some(rest) = opened(line, &name) else { return false };
        if mentions(before(&line.text, rest), &["no", "none", "resolved"]) {
            return false;
        }
        let below = lines.get(index + 1).filter(|next| {
            let is_label = next.bold > 0 && next.depth <= line.depth && !line.is_heading();
            !next.is_heading() && !is_label
        });
        let inline = Some(rest).filter(|rest| !rest.trim_matches([' ', ':']).is_empty());
        inline.or(below.map(|line| &*line.text)).is_some_and(|text| !says_nothing(text))
    })
}

/// A name in the singular and the plural.
fn forms(name: &str) -> [String; 2] {
    let singular = name.trim().strip_suffix('s').unwrap_or(name.trim());
    [singular.to_owned(), format!("{singular}s")]
}

/// The rest of `line` after a title or label with the name in it.
fn opened<'t>(line: &'t Line, [singular, plural]: &[String; 2]) -> Option<&'t str> {
    let text = line.text.as_str();
    let named = |text: &'t str| strip(text, singular).or_else(|| strip(text, plural));
    let title = match line.kind {
        Kind::Code => return None,
        Kind::Heading(_) => text,
        _ => &text[..line.bold],
    };
    let title = title.split([':', '：']).next().unwrap_or(title);
    if title.len() <= MAX_TITLE && tails(title).any(|tail| named(tail).is_some()) {
        return Some(&text[title.len()..]);
    }
    // With no markup, a label opens a sentence and ends in a colon or with its line.
    openings(text).find_map(|clause| {
        let label = from_first_word(clause.trim_start_matches(|c: char| c.is_ascii_digit()));
        let rest = named(strip(label, "files").map_or(label, from_first_word))?;
        let starts_line = clause.len() == text.len();
        match head(rest, 24).find([':', '：', '—', '|']) {
            Some(end) => Some(&rest[end..]),
            None if rest.starts_with(" - ") => Some(rest),
            None => (starts_line && head(rest, 24).split_whitespace().count() <= 1).then_some(""),
        }
    })
}

/// Whether `text` only says that there is nothing to say: "None.", "No blockers", "n/a".
pub(crate) fn says_nothing(text: &str) -> bool {
    #[rustfmt::skip]
    const NOTHING: &[&str] = &[
        "none", "nothing", "n a", "na", "nil", "zero", "0", "empty", "not applicable", "无", "没有", "なし", "없음",
        "нет", "không", "ninguno", "ninguna", "nenhum", "nenhuma", "aucun", "aucune", "keine",
    ];
    #[rustfmt::skip]
    const FAULTS: &[&str] = &[
        "blocker", "blockers", "blocking", "critical", "issue", "issues", "finding", "findings", "problem",
        "problems", "concerns", "defects", "bugs", "items", "violations", "vulnerabilities",
    ];
    let text = from_first_word(head(text, 120));
    let text =
        strip_any(text, &["there are", "there were", "i found"]).map_or(text, from_first_word);
    match strip(text, "no") {
        Some(rest) => only(rest, &[]) || mentions(head(rest, 48), FAULTS),
        None => {
            text.is_empty()
                || strip_any(text, NOTHING).is_some_and(|rest| !rest.starts_with(" of "))
        }
    }
}

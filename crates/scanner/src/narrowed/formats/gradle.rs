//! The blocks, assignments and calls of a Gradle script, which look alike in Groovy and Kotlin.

use super::{Builder, COMPUTED, Unreadable, items, outside_strings, without_comment};

/// The words with which a script reaches the task `test`, as in `tasks.withType<Test>`.
const WAYS_TO_A_TASK: [&str; 7] =
    ["tasks", "named", "withType", "getByName", "configure", "configureEach", "all"];

pub(super) fn read(tree: &mut Builder, text: &str, first_line: usize) -> Result<(), Unreadable> {
    let mut in_comment = false;
    for (line, number) in text.lines().zip(first_line..) {
        if in_comment || line.trim_start().starts_with("/*") {
            in_comment = !line.contains("*/");
            continue;
        }
        let line = without_comment(line, "//");
        let ends = outside_strings(line).filter(|(_, c)| "{};".contains(*c));
        let mut start = 0;
        for (end, mark) in ends.chain([(line.len(), ';')]) {
            let part = line[std::mem::replace(&mut start, end + 1)..end].trim();
            match mark {
                '{' => tree.open(block_name(part), number)?,
                _ => add_statement(tree, part, number)?,
            }
            if mark == '}' {
                tree.close();
            }
        }
    }
    Ok(())
}

fn block_name(header: &str) -> &str {
    let words = header.split(|c: char| !c.is_alphanumeric());
    let mut names = words.filter(|word| !word.is_empty() && !WAYS_TO_A_TASK.contains(word));
    match names.next() {
        Some("test" | "Test") if names.all(|name| name.eq_ignore_ascii_case("test")) => "test",
        name => name.unwrap_or_default(),
    }
}

/// Reads `name = value`, `name value, value` and `name(value)`, with any `owner.` before them.
fn add_statement(tree: &mut Builder, statement: &str, line: usize) -> Result<(), Unreadable> {
    let end = statement.find(|c: char| !c.is_alphanumeric() && c != '.');
    let Some((name, rest)) = end.map(|end| statement.split_at(end)) else { return Ok(()) };
    let (owner, name) = name.rsplit_once('.').unwrap_or(("", name));
    let rest = rest.trim_start_matches([' ', '+', '=']).trim_end_matches(".toBigDecimal()");
    tree.open(block_name(owner), line)?;
    tree.open(name, line)?;
    let is_literal = rest.trim_start_matches(['(', '[']).starts_with(['"', '\''])
        || !rest.contains(char::is_alphabetic)
        || matches!(rest, "true" | "false");
    items(if is_literal { rest } else { COMPUTED }).for_each(|item| tree.value("", item, line));
    tree.close();
    tree.close();
    Ok(())
}

//! The targets and variables of a Makefile or a justfile.

use std::collections::HashMap;

use super::formats::Node;
use super::tasks::Step;

/// A variable with a longer value is left unknown, so that filling them in stays linear.
const MAX_VALUE_BYTES: usize = 1000;

/// The variables as a table, and each prerequisite and line of a recipe as a step. Lines before
/// the first target belong to `first_target`.
pub fn read(text: &str, first_line: usize, first_target: &str) -> (Node, Vec<Step>) {
    let (mut table, mut steps) = (Node::default(), Vec::new());
    let mut variables: HashMap<String, String> = HashMap::new();
    let mut target = first_target;
    for (line, number) in logical_lines(text, first_line) {
        let content = line.trim();
        let header = content.split_once([':', '=']).filter(|_| !line.starts_with(['\t', ' ']));
        let header = header.filter(|(name, _)| !name.contains(" -"));
        match header {
            _ if content.is_empty() || content.starts_with('#') => {}
            Some((name, rest))
                if content[name.len()..].trim_start_matches(':').starts_with('=') =>
            {
                let value =
                    expand(uncommented(rest).trim_start_matches([':', '=']).trim(), &variables);
                let key =
                    name.trim_end_matches([' ', '\t', '?', '+']).trim_start_matches("export ");
                let whole = variables.entry(key.to_owned()).or_default();
                *whole =
                    if name.ends_with('+') { format!("{whole} {value}") } else { value.clone() };
                if whole.len() > MAX_VALUE_BYTES {
                    variables.remove(key);
                }
                table.children.push(Node {
                    key: key.into(),
                    text: value,
                    line: number,
                    children: vec![],
                });
            }
            Some((name, rest)) => {
                target = name.split_whitespace().next().unwrap_or_default();
                steps.push(Step::new(target, "", number));
                let prerequisites = uncommented(rest).split_whitespace();
                steps.extend(
                    prerequisites.map(|it| Step::new(target, &format!("make {it}"), number)),
                );
            }
            None => {
                let script = content.trim_start_matches(['@', '-', '+', ' ']);
                let ignores_errors = content[..content.len() - script.len()].contains('-');
                let excuse = ignores_errors.then(|| ("-".into(), number));
                steps.push(Step { excuse, ..Step::new(target, script, number) });
            }
        }
    }
    let options = if text.contains("pipefail") { "-eo pipefail" } else { "" };
    for step in &mut steps {
        (step.script, step.options) =
            (expand(&step.script.replace("\\\n", " "), &variables), options);
    }
    (table, steps)
}

/// The lines with their numbers, each together with those that continue it.
pub fn logical_lines(text: &str, first_line: usize) -> Vec<(&str, usize)> {
    let (mut lines, mut start, mut end, mut first) = (Vec::new(), 0, 0, first_line);
    for (line, number) in text.split_inclusive('\n').zip(first_line..) {
        end += line.len();
        if !line.ends_with("\\\n") || end == text.len() {
            lines.push((&text[start..end], first));
            (start, first) = (end, number + 1);
        }
    }
    lines
}

fn uncommented(text: &str) -> &str {
    text.split('#').next().unwrap_or(text)
}

/// `text` as the shell gets it. An unknown variable at its start is taken for the program of that
/// name, as `$(MAKE)` and `$(GO)` are.
fn expand(text: &str, variables: &HashMap<String, String>) -> String {
    let mut parts = text.split('$');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    while let Some(part) = parts.next() {
        let variable = part.strip_prefix(['(', '{']).and_then(|it| it.split_once([')', '}']));
        match variable.filter(|(name, _)| !name.contains(' ')) {
            Some((name, rest)) => {
                match variables
                    .get(name)
                    .filter(|_| expanded.len() < text.len() + 4 * MAX_VALUE_BYTES)
                {
                    Some(value) => expanded.push_str(value),
                    None if expanded.is_empty() => expanded = name.to_lowercase(),
                    None => expanded.extend(["${", name, "}"]),
                }
                expanded.push_str(rest);
            }
            None if part.is_empty() => expanded.extend(["$", parts.next().unwrap_or_default()]),
            None => expanded.extend(["$", part]),
        }
    }
    expanded.replace("\\\n", " ")
}

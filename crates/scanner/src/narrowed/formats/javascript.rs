//! The object literals of a JavaScript or TypeScript file, wherever they stand in it.

use std::time::Instant;

use super::{Builder, COMPUTED, Unreadable, invalid};
use crate::Scanner;
use crate::source::Lines;
use crate::tree::{Node, Tree};

pub(super) fn read(
    tree: &mut Builder,
    path: &str,
    text: &str,
    lines: &Lines,
    deadline: Option<Instant>,
) -> Result<(), Unreadable> {
    let parsed = Scanner::until(deadline).parse_whole(path, text).map_err(|it| it.to_string())?;
    let syntax = Tree::new(&parsed, text, &[]).map_err(|it| it.to_string())?;
    if let Some(error) = syntax.root().subtree().filter(|node| node.has_error()).last() {
        return Err(invalid("JavaScript", lines.of(error.span().start)));
    }
    add(tree, "", syntax.root(), lines)
}

fn add(tree: &mut Builder, key: &str, node: Node<'_>, lines: &Lines) -> Result<(), Unreadable> {
    tree.open(key, lines.of(node.span().start))?;
    match node.kind() {
        "string" | "template_string" => tree.current().text = node.unquoted().replace(r"\\", r"\"),
        "number" | "regex" | "true" | "false" => tree.current().text = node.text().to_owned(),
        "array" => node.children().try_for_each(|item| add(tree, "", item, lines))?,
        "object" => {
            for member in node.children() {
                match (member.field("key"), member.field("value")) {
                    (Some(key), Some(value)) => add(tree, key.unquoted(), value, lines)?,
                    _ if member.is(&["shorthand_property_identifier"]) => {
                        tree.value(member.text(), COMPUTED, lines.of(member.span().start));
                    }
                    _ => {}
                }
            }
        }
        _ => {
            tree.current().text = COMPUTED.to_owned();
            let mut done = 0;
            for object in node.subtree().filter(|inner| inner.is(&["object"])) {
                if object.span().start >= done {
                    add(tree, "", object, lines)?;
                    done = object.span().end;
                }
            }
        }
    }
    tree.close();
    Ok(())
}

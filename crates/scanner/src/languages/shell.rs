//! Shell: bats, ShellSpec, shUnit2, sharness and automake's scripts.

use super::searches::opens_ended_stub;
use crate::Kind::{Conditional, Focus, Skip, Xfail};
use crate::language::Effect::{Marks, Shape, Skips};
use crate::language::{Branch, Extras, Language, Rule, Syntax};
use crate::names::Names;
use crate::prefilter;
use crate::shortcut::{Cues, Ending, Form, Lexicon, Quote, Structure};
use crate::tree::Node;
use crate::walk::{Role, Walk};

pub static LANGUAGE: Language = Language {
    name: "Shell",
    extensions: &["bats", "sh", "bash"],
    grammar: |_| tree_sitter_bash::LANGUAGE.into(),
    syntax: Syntax {
        functions: &["function_definition"],
        blocks: &["compound_statement"],
        branches: &[Branch::when("if_statement"), Branch::when("elif_clause")],
        guards: &["case_item", "do_group"],
        logic: &["list"],
        exits: &["return", "exit"],
        fillers: &[":", "true"],
    },
    rules: &[
        Rule::new("bats", Skips, &["skip"]),
        Rule::new("bats", Marks(Conditional), &["skip_if*", "skip_unless*"]),
        Rule::new(
            "bats",
            Shape(Focus),
            &["# bats test_tags=bats:focus", "# bats file_tags=bats:focus"],
        ),
        Rule::new(
            "ShellSpec",
            Marks(Skip),
            &["Skip", "Todo", "xIt", "xExample", "xSpecify", "xDescribe", "xContext"],
        ),
        Rule::new("ShellSpec", Shape(Conditional), &["Skip if"]),
        Rule::new(
            "ShellSpec",
            Marks(Focus),
            &["fIt", "fExample", "fSpecify", "fDescribe", "fContext"],
        ),
        Rule::new("ShellSpec", Marks(Xfail), &["Pending"]),
        Rule::new("shUnit2", Skips, &["startSkipping"]),
        Rule::new("sharness", Marks(Xfail), &["test_expect_failure"]),
        Rule::new("automake", Shape(Skip), &["exit 77"]),
    ],
    test_words: &["test", "It ", "Example ", "Specify ", "Describe ", "Context "],
    structure: &STRUCTURE,
    bind,
    visit,
    extras: Extras { preprocess: Some(preprocess), ..Extras::NONE },
};

const HOOKS: &[&str] = &["setup", "setup_file", "setup_suite", "setUp", "oneTimeSetUp"];
const EXAMPLES: &[&str] = &["It", "Example", "Specify", "Todo"];
const EXAMPLE_GROUPS: &[&str] = &["Describe", "Context"];

static STRUCTURE: Structure = Structure {
    cues,
    file_words: None,
    lexicon: Lexicon::new(&[
        Form::WordComment,
        Form::Escape(b'\\'),
        Form::Quoted(Quote::multiline("\"").with("$(")),
        Form::Quoted(Quote { prefix: "$", ..Quote::multiline("'") }),
        Form::Quoted(Quote::raw("", "'")),
        Form::Heredoc("<< "),
    ]),
    ending: Ending::Command,
    groups: &[],
    marks_need_tests: false,
    shared: &[],
    names: &[],
};

fn cues(cues: &mut Cues<'_>) {
    let may_be_stub = |before: &str, after: &str| {
        let rest = &cues.source[before.len()..];
        let header = test_header(prefilter::ahead(rest).lines().next().unwrap_or(after));
        header.and_then(|header| rest.get(header.len() + 1..)).is_none_or(|body| {
            let first = prefilter::skip_trivia(body, "#");
            opens_ended_stub(body)
                || first.is_empty()
                || [":", "true", "if"].iter().any(|it| first.starts_with(it))
        })
    };
    // A comment can declare a test too.
    let stubs = prefilter::around(cues.source, "@test")
        .filter(|(before, after)| may_be_stub(before, after));
    let stubs: Vec<usize> = stubs.map(|(before, _)| before.len()).collect();
    cues.add_offsets(stubs);
    cues.add_text(&["bats:focus"]);
    cues.add_words(&["skip", "startSkipping", "test_expect_failure"]);
    cues.add_stems(&["skip_if", "skip_unless"]);
    cues.add_words_if(&["exit"], |_, after| {
        after.trim_start_matches([' ', '\t', '"', '\'']).starts_with("77")
    });
    // ShellSpec's blocks are no statements to the shell.
    for rule in LANGUAGE.rules.iter().filter(|rule| rule.framework == "ShellSpec") {
        cues.everywhere_if(|cues| cues.add_words(rule.names));
    }
}

/// The part of a line from `@test` up to the brace that opens its body.
fn test_header(line: &str) -> Option<&str> {
    let title = line.strip_prefix("@test")?.strip_prefix([' ', '\t'])?.trim_start();
    let after_title = match title.chars().next()? {
        quote @ ('"' | '\'') => {
            let closes = |&(at, _): &(usize, &str)| {
                at > 0
                    && !title[..at].ends_with('\\')
                    && title[at + 1..].trim_start().starts_with('{')
            };
            title.match_indices(quote).find(closes)?.0
        }
        _ => title.find(" {")?,
    };
    Some(&line[..line.len() - title.len() + after_title + title[after_title..].find('{')?])
}

/// Writes each `@test "title" {` as the function that bats makes of it.
fn preprocess(source: &str) -> String {
    let mut preprocessed = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let (margin, mut code) = line.split_at(line.len() - line.trim_start().len());
        preprocessed += margin;
        if let Some(header) = test_header(code) {
            preprocessed.extend(["_".repeat(header.len() - 2).as_str(), "()"]);
            code = &code[header.len()..];
        }
        preprocessed += code;
    }
    preprocessed
}

fn bind<'a>(node: Node<'a>, names: &mut Names<'a>) {
    if node.is(&["function_definition"])
        && let Some((name, file)) = node.field("name").zip(node.ancestors().last())
    {
        names.define(name.text(), file);
    }
}

fn visit<'a>(node: Node<'a>, walk: &mut Walk<'a>) {
    match node.kind() {
        "function_definition" => function(node, walk),
        "command" => command(node, walk),
        "comment" => tags(node, walk),
        _ => None,
    };
}

fn function<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let (name, body) = (node.field("name")?.text(), node.field("body")?);
    let first_line = node.text().lines().next()?;
    if let Some(header) = test_header(first_line) {
        walk.test(node, header["@test".len()..].trim().trim_matches(['"', '\'']), Some(body));
    } else if first_line.trim_end().ends_with("@test") {
        walk.test(node, name, Some(body));
    } else if HOOKS.contains(&name) {
        walk.hook(node);
    } else if name.starts_with("test")
        && prefilter::any_of(body.text(), &["assert", "startSkipping"])
    {
        walk.test(node, name, None);
    }
    Some(())
}

fn command<'a>(node: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let word = node.field("name")?;
    let name = word.text();
    let first = node.field("argument").map(Node::unquoted);
    if name == "exit" && first == Some("77") && walk.in_test_file() {
        walk.apply(Skips, node, node, None);
    }
    if name.starts_with(char::is_uppercase)
        || name.strip_prefix(['x', 'f']).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    {
        return shellspec(node, word, first, walk);
    }
    let effect = walk.effect(name)?;
    let in_bats =
        walk.file_name().ends_with(".bats") || walk.scopes(node).any(|scope| scope.body.is_some());
    let applies = match name {
        "skip" => in_bats && walk.resolve(name, node).is_some(),
        "test_expect_failure" => {
            walk.test(node, first?, None);
            true
        }
        _ => walk.scopes(node).next().is_some(),
    };
    // The grammar sometimes misses where an `if` starts, and then takes its keywords for commands.
    let is_stray = |earlier: Node<'a>| {
        matches!(earlier.field("name").map(Node::text), Some("then" | "else" | "do"))
    };
    let effect = if effect == Skips && node.earlier_siblings().any(is_stray) {
        Marks(Conditional)
    } else {
        effect
    };
    applies.then(|| walk.apply(effect, word, node, None))
}

/// To the shell, ShellSpec's blocks are a flat list of commands that `End` closes.
fn shellspec<'a>(
    node: Node<'a>,
    word: Node<'a>,
    title: Option<&str>,
    walk: &mut Walk<'a>,
) -> Option<()> {
    let name = word.text();
    let plain = name.strip_prefix(['x', 'f']).unwrap_or(name);
    walk.resolve(name, node).filter(|_| walk.in_test_file())?;
    let mut on = node;
    if EXAMPLES.contains(&plain) {
        walk.test(node, title.unwrap_or(name), None);
    } else if EXAMPLE_GROUPS.contains(&plain) {
        walk.group(node, title.unwrap_or(name));
    } else if walk.effect(name).is_some() {
        let mut closed = 0;
        let is_open = |earlier: &Node<'a>| {
            let opens = walk
                .scopes(*earlier)
                .next()
                .is_some_and(|scope| scope.node == *earlier && scope.role != Role::Hook);
            closed += i32::from(earlier.text() == "End") - i32::from(opens);
            closed < 0
        };
        on = node.earlier_siblings().find(is_open).unwrap_or(node);
    }
    let in_function = node.ancestors().any(|outer| outer.is(&["function_definition"]));
    let effect = if name == "Skip"
        && (node.children().any(|argument| argument.text() == "if") || in_function)
    {
        Marks(Conditional)
    } else {
        walk.effect(name)?
    };
    walk.apply(effect, word, on, None);
    Some(())
}

/// bats reads `bats:focus` among the tags in a comment.
fn tags<'a>(comment: Node<'a>, walk: &mut Walk<'a>) -> Option<()> {
    let directive = comment.text().strip_prefix('#')?.trim_start().strip_prefix("bats ")?;
    let (scope, tags) = directive.trim_start().split_once('=')?;
    let on = match scope {
        "test_tags" => comment.later_siblings().next().unwrap_or(comment),
        "file_tags" => comment,
        _ => return None,
    };
    tags.split(',').any(|tag| tag.trim() == "bats:focus").then(|| walk.mark(Focus, comment, on))
}

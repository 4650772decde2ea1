//! Finding an agent's file.

use std::fs;
use std::path::Path;

use gate_host::definition::{Definition, find};

fn put(root: &Path, path: &str, text: &str) {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[test]
fn a_file_is_found_by_the_name_inside_it_however_it_was_saved() {
    let expected = Definition {
        prompt: "Dig.\n\n---\nThen rest.".to_owned(),
        model: Some("opus".to_owned()),
        effort: None,
        tools: Some(vec!["Read".to_owned(), "Bash".to_owned()]),
    };
    for tools in ["Read, Bash", "[Read, \"Bash\"] # enough", "\n  - Read\n  - Bash"] {
        let plain = format!(
            "---\ndescription: >\n  name: other\nname: 'Digger'\ntools: {tools}\nmodel: opus\n---\n\n{}\n",
            expected.prompt
        );
        for text in [format!("\u{feff}{}", plain.replace('\n', "\r\n")), plain] {
            let project = tempfile::tempdir().unwrap();
            put(project.path(), ".claude/agents/digger.md", "---\nname: filler\n---\nFill.");
            put(project.path(), ".claude/agents/équipe one/deep/x.MD", &text);
            assert_eq!(
                find("digger", Some(project.path()), None).as_ref(),
                Some(&expected),
                "{text}"
            );
        }
    }
}

#[test]
fn the_project_comes_before_the_user_and_plugins_are_in_neither() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    put(root, ".claude/agents/a.md", "---\nname: a\n---\nproject");
    put(root, ".claude/agents/b.md", "No front matter.");
    put(root, "agents/a.md", "---\nname: a\n---\nuser");
    put(root, "agents/b.md", "---\nname: b\n---\nuser");
    let prompt = |agent_type| find(agent_type, Some(root), Some(root)).map(|it| it.prompt);
    assert_eq!(prompt("a").as_deref(), Some("project"));
    assert_eq!(prompt("b").as_deref(), Some("user"));
    for absent in ["kit:a", "../agents/a", "c", ""] {
        assert_eq!(prompt(absent), None, "{absent}");
    }
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_themselves_end_the_search() {
    let root = tempfile::tempdir().unwrap();
    put(root.path(), "agents/a.md", "---\nname: a\n---\nuser");
    for link in 0..8 {
        std::os::unix::fs::symlink(".", root.path().join(format!("agents/{link}"))).unwrap();
    }
    assert!(find("a", None, Some(root.path())).is_some());
    assert_eq!(find("b", None, Some(root.path())), None);
}

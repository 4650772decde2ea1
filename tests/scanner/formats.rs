//! The four formats, on the same findings.

use serde_json::{Value, json};

use super::world::*;

fn printed(format: &str) -> String {
    let world = World::new();
    let guarded = "    @unittest.expectedFailure\n    def test_empty";
    world.write(FILE, skipped().replace("    def test_empty", guarded));
    world.write("é,1:%.test.js", "/* é */ it.only('100% [a](b)', () => { f() })\n");
    let ran = world.cli(&[".", "--format", format]);
    assert_eq!((ran.code, &*ran.stderr), (1, ""));
    ran.stdout
}

#[test]
fn text_shows_the_source_and_has_no_colour_in_a_pipe() {
    insta::assert_snapshot!(printed("text"), @r#"
    note[xfail]: "test_empty" is marked as expected to fail
     --> test_cart.py:5:5
      |
    5 |     @unittest.expectedFailure
      |     ^^^^^^^^^^^^^^^^^^^^^^^^^

    error[skip]: "test_total" is skipped
     --> test_cart.py:9:5
      |
    9 |     @unittest.skip("slow")
      |     ^^^^^^^^^^^^^^ take the skip (`@unittest.skip`) off and make the test pass

    error[focus]: "100% [a](b)" is focused, so other tests do not run
     --> é,1:%.test.js:1:9
      |
    1 | /* é */ it.only('100% [a](b)', () => { f() })
      |         ^^^^^^^ take the focus (`it.only`) off

    2 blocking findings in 2 files; 1 note.
    "#);
}

#[test]
fn json_has_the_documented_fields() {
    let json: Value = serde_json::from_str(&printed("json")).unwrap();
    let skip =
        json!({"path": FILE, "line": 9, "kind": "skip", "test": "test_total", "blocking": true});
    assert_eq!(json["findings"][1], skip);
    assert_eq!(World::new().cli(&[".", "--format", "json"]).stdout, "{\"findings\":[]}\n");
}

#[test]
fn github_annotations_are_escaped() {
    insta::assert_snapshot!(printed("github"), @r#"
    ::notice file=test_cart.py,line=5,col=5,endColumn=30,title=Disabled test (xfail)::"test_empty" is marked as expected to fail
    ::error file=test_cart.py,line=9,col=5,endColumn=19,title=Disabled test (skip)::"test_total" is skipped: take the skip (`@unittest.skip`) off and make the test pass
    ::error file=é%2C1%3A%25.test.js,line=1,col=9,endColumn=16,title=Disabled test (focus)::"100%25 [a](b)" is focused, so other tests do not run: take the focus (`it.only`) off
    "#);
}

#[test]
fn sarif_locates_each_result_under_a_declared_rule() {
    let sarif: Value = serde_json::from_str(&printed("sarif")).unwrap();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][2]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    let rule = rules.iter().find(|rule| rule["id"] == result["ruleId"]).unwrap();
    let meaning = "The test runs, and keeps the others from running.";
    assert_eq!(rule["fullDescription"]["text"], meaning);
    assert!(rule["help"]["text"].as_str().unwrap().starts_with(meaning));
    assert_eq!(result["partialFingerprints"].as_object().unwrap().len(), 1);
    assert_eq!((&run["results"][0]["level"], &result["level"]), (&json!("note"), &json!("error")));
    assert!(result["message"]["text"].as_str().unwrap().contains(r"\[a\](b)"));
    let location = json!({
        "artifactLocation": {"uri": "%C3%A9%2C1%3A%25.test.js"},
        "region": {"startLine": 1, "endLine": 1, "startColumn": 9, "endColumn": 16},
    });
    assert_eq!(result["locations"][0]["physicalLocation"], location);
}

#[test]
fn control_characters_in_a_file_do_not_reach_the_terminal() {
    let world = World::new();
    // No name on Windows holds one.
    let (name, escaped) = if cfg!(windows) { ("a", "a") } else { ("a\u{1b}[2J", "a%1B[2J") };
    world.write(format!("{name}.test.js"), "it.skip('\u{1b}[31m', () => { f('\u{7}') })\n");
    let ran = world.cli(&["."]);
    assert!(ran.code == 1 && !ran.stdout.contains(['\u{1b}', '\u{7}']), "{ran:?}");
    let ran = world.cli(&[".", "--format", "github"]);
    assert!(ran.stdout.starts_with(&format!("::error file={escaped}.test.js,")), "{ran:?}");
}

#[test]
fn sarif_names_files_from_the_top_and_doubles_braces() {
    let world = World::new();
    world.write("web/a.test.js", "it.skip('{0}', () => { f() })\n");
    let mut scanner = world.command(SCANNER);
    scanner.current_dir(world.project.join("web")).args(["--format", "sarif", "."]);
    let printed = scanner.output().unwrap().stdout;
    let sarif: Value = serde_json::from_slice(&printed).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "web/a.test.js"
    );
    assert!(result["message"]["text"].as_str().unwrap().starts_with("\"{{0}}\" is skipped"));
}

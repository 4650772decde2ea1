use gate_shell::{Command, Dir, Input, Output, Script, parse};

use crate::{check, check_split};

/// Each command's words, without its wrappers.
fn outline(script: &Script) -> String {
    assert!(script.is_complete(), "{script:?}");
    let words = |command: &Command| {
        let texts: Vec<_> = command.words.iter().map(|word| &*word.text).collect();
        texts.join("·")
    };
    let commands: Vec<_> = script.commands().iter().map(words).collect();
    commands.join(" ; ")
}

fn pytest(script: &Script) -> &Command {
    let mut commands = script.commands().iter();
    commands.find(|c| c.program() == "pytest").unwrap()
}

#[test]
#[rustfmt::skip]
fn words_and_operators() {
    check(&[
        ("", ""),
        ("\u{feff}ls", "ls"),
        (r#"a 'b c' "d e" f\ g h"i"'j'"#, "a·b c·d e·f g·hij"),
        (r#"a "x\"y\$z\n" $'p\tq' '' é"#, "a·x\"y$z\\n·p\tq··é"),
        ("a&&b||c;d&e|f|&g", "a ; b ; c ; d ; e ; f ; g"),
        ("a &&\n  b |\n  c \\\n  d", "a ; b ; c·d"),
        ("a # b; c\nd e#f", "a ; d·e#f"),
        ("a 2>&1 >x <y b 3>&- &>z", "a·b"),
        ("a '&&' \"|\" \\;", "a·&&·|·;"),
        ("echo if then done }", "echo·if·then·done·}"),
        ("cp a.py{,.bak} {} x{y}", "cp·a.py·a.py.bak·{}·x{y}"),
    ], outline);
}

#[test]
#[rustfmt::skip]
fn compound_commands() {
    check(&[
        ("(a; b) && { c; d; }", "a ; b ; c ; d"),
        ("((a; b) | c)", "a ; b ; c"),
        ("if a; then b; elif c\nthen d; else e; fi; f", "a ; b ; c ; d ; e ; f"),
        ("until [ -e go ]; do sleep 1; done", "[·-e·go·] ; sleep·1"),
        ("for f in x 'y z'; do a \"$f\"; done", "a·x ; a·y z"),
        ("for ((i = 0; i < 3; i++)); do a $i; done", "a·$i"),
        ("case $x in a|b) c;; (*) d ;; esac", "test·$x ; c ; d"),
        ("[[ a < b && ( -f $(c) ) ]] && d", "c ; test·a·b·-f·$(...) ; d"),
        ("(( n > 3 )) || a $((1 << 2))", "test ; a·$((...))"),
        ("list=(a 'b)' c); ls !(*.md)", "ls·!(*.md)"),
        ("f() { a \"$1\"; }; function g { b \"$@\"; }; f x; g y z", "a·x ; b·y·z"),
        ("unused() { rm x; }", ""),
        ("! time (a)", "a"),
    ], outline);
}

#[test]
#[rustfmt::skip]
fn substitutions_heredocs_and_variables() {
    check(&[
        ("a $(b \"$(c)\") `d`", "c ; b·$(...) ; d ; a·$(...)·$(...)"),
        ("a '$(b)' \"\\`c\\`\"", "a·$(b)·`c`"),
        ("diff <(a) <(b)", "a ; b ; diff·$(...)·$(...)"),
        ("cat <<EOF | a\nb; don't\nEOF\nc", "cat ; a ; c"),
        ("a <<-'X' <<Y\n\tb\n\tX\nc\nY\nd", "a ; d"),
        ("a \"$(cat <<'EOF'\nit's (fine\nEOF\n)\"", "cat ; a·it's (fine"),
        ("a \"$(cat <<EOF\nb\nEOF)\"; c", "cat ; a·b ; c"),
        ("a <<EOF\nnever closed", "a"),
        ("T='uv run pytest'; $T -q", "pytest·-q"),
        ("export D=src; a ${D}/x \"$D\"", "export·D=src ; a·src/x·src"),
        ("(X=1); X=2 a; b $X ${Y:-z}", "a ; b·$X·${Y:-z}"),
        ("X=1; read X; a $X", "read·X ; a·$X"),
    ], outline);
}

#[test]
#[rustfmt::skip]
fn commands_that_start_commands() {
    check(&[
        ("bash -lc 'a && b'", "a ; b"),
        ("sh -c 'a \"$1\"' _ x", "a·x"),
        ("bash <<'EOF'\na\nb\nEOF", "a ; b"),
        ("echo 'a x' | sh", "echo·a x ; a·x"),
        ("bash run.sh -c x", "bash·run.sh·-c·x"),
        ("eval 'a; b' c", "a ; b·c"),
        ("ssh -p 22 box 'cd x && a'", "cd·x ; a"),
        ("ls | xargs -n 1 a -v", "ls ; a·-v·$ITEM"),
        ("ls | xargs -I% sh -c 'a %'", "ls ; a·$ITEM"),
        (r"find . -exec a {} \; -exec b {} +", "find·.·-exec·a·{}·;·-exec·b·{}·+ ; a·${ITEM} ; b·${ITEM}"),
        ("command -v pytest", "command·-v·pytest"),
        ("docker compose run --rm tests -k slow", "docker·compose·run·--rm·tests·-k·slow"),
    ], outline);
}

#[test]
fn wrappers_are_peeled() {
    let wrappers = [
        "CI=1 env -u HOME A=b",
        "/usr/bin/time -v timeout -k 5 60 nice -n 10",
        "sudo -u app nohup",
        "uv run --with x --extra dev python3.12 -X dev -m",
        "uv --directory api run --",
        "poetry run coverage run --source app -m",
        "conda run -n py311",
        "npx --yes -p x",
        "pnpm --filter web exec",
        "bundle exec",
        "mise exec python@3.12 --",
        "docker exec -it -e A=b -w /app box",
        "docker compose -f ci.yml run --rm app",
        "kubectl exec pod -c app --",
        "nix develop -c",
    ];
    for wrapper in wrappers {
        let script = parse(&format!("{wrapper} pytest -q"));
        assert_eq!(outline(&script), "pytest·-q", "{wrapper}");
    }
}

#[test]
#[rustfmt::skip]
fn programs_and_display() {
    check(&[
        (".venv/bin/python3.11 x.py", "python"),
        (r"'C:\tools\pytest.exe'", "pytest"),
        ("npx jest@29", "jest"),
    ], |script| script.commands()[0].program().to_owned());
    check(&[
        ("KEY=secret uv run pytest -k 'a or b' 2>&1 | tail", "uv run pytest -k 'a or b'"),
        (r#"echo "it's" '' $X"#, r"echo 'it'\''s' '' $X"),
    ], |script| script.commands()[0].to_string());
}

#[test]
#[rustfmt::skip]
fn directories() {
    let at = |path: &str| Dir::At(path.to_owned());
    check(&[
        ("pytest", Dir::Start),
        ("cd 'my app' && cd ./src/../é && pytest", at("my app/é")),
        ("cd a; cd /b/c; cd ..; pytest", at("/b")),
        ("cd ../..; pytest", at("../..")),
        ("cd C:/work; pytest", at("C:/work")),
        ("cd a; cd -; pytest", Dir::Start),
        ("pushd a; popd; pytest", Dir::Start),
        ("(cd a); cd b | cat; bash -c 'cd c'; pytest", Dir::Start),
        ("D=/x; cd $D/y || exit 1; pytest", at("/x/y")),
        ("cd /x; R=$(pwd); cd /y; cd $R; pytest", at("/x")),
        ("env -C a pytest", at("a")),
        ("cd $D; cd /x; pytest", at("/x")),
        ("cd; pytest", Dir::Unknown),
        ("cd ~/x; pytest", Dir::Unknown),
        ("D=~/x; cd $D; pytest", Dir::Unknown),
        ("cd $(scratch-dir); cd a; pytest", Dir::Unknown),
        ("if a; then cd b; fi; pytest", Dir::Unknown),
        ("docker exec box sh -c pytest", Dir::Unknown),
    ], |script| pytest(script).dir.clone());
}

#[test]
#[rustfmt::skip]
fn streams() {
    check(&[
        ("pytest 2>err >&2", Output::Caller),
        ("pytest | tail", Output::Pipe(1)),
        ("pytest &>/dev/null", Output::Discarded),
        ("x=$(pytest)", Output::Captured),
        ("cd a; { pytest; } >>log", Output::File(Some("a/log".into()))),
        ("pytest > $LOG", Output::File(None)),
    ], |script| pytest(script).output.clone());
    check(&[
        ("X=1; pytest <<EOF\n$X ${X} $Y ${X%a}\nEOF", Input::Text("1 1 $Y ${X%a}\n".into())),
        ("X=1; pytest <<'EOF'\n$X\nEOF", Input::Text("$X\n".into())),
        ("pytest <<< 'a b'", Input::Text("a b".into())),
        ("pytest < a", Input::File(Some("a".into()))),
    ], |script| pytest(script).input.clone());
}

#[test]
#[rustfmt::skip]
fn whose_status_reaches_the_caller() {
    check_split(
        &[
            "pytest", "cd a && pytest;\n", "a; pytest && echo ok", "(cd a; pytest) > log",
            "a | pytest", "set -o pipefail; pytest | tail", "set -eu\npytest\necho ok",
            "bash -euo pipefail -c 'pytest | tail; echo ok'",
        ],
        &[
            "pytest | tail", "pytest || true", "pytest && a || b", "pytest; echo $?", "! pytest",
            "pytest &", "echo $(pytest)", "if pytest; then a; fi", "set -e; set +e; pytest; a",
            "set -e; pytest && a; b", "for i in 1 2; do pytest; done", "(pytest) | tail",
        ],
        |script| pytest(script).decides_status,
    );
    check_split(&["a || pytest", "if a; then pytest; fi"], &["a && pytest"], |s| pytest(s).optional);
    check_split(&["(a; pytest) &", "pytest && a &"], &["a & pytest"], |s| pytest(s).background);
}

#[test]
#[rustfmt::skip]
fn what_only_reads() {
    check_split(
        &[
            "cd a && ls -la | head", "grep -rn x . 2>/dev/null | sort | uniq -c", "sed -n 1,5p f",
            "git status && git diff HEAD~1", "git -C a log -3", "git stash list", "git branch -vv",
            "find . -name '*.py' -exec wc -l {} +", "ls | xargs cat", "/bin/cat f >&2",
            "awk '$1 > 3 { print $2 \" -> \" $3 }' f", "for f in *.py; do head $f; done",
            "[ -f x ] && echo $(date)", "cat f | python -m json.tool", "git config user.name",
        ],
        &[
            "cat a > b", "> f", "ls 2> $ERR", "sed -ni p f", "sed --in-place=.bak p f", "ls | tee f",
            "find . -delete", "find . -exec rm {} +", "ls | xargs rm", "sort -o f f", "echo $(make)",
            "awk '{ print > \"f\" }' g", "awk 'BEGIN { system(\"x\") }'", "./test", "bin/cat",
            "pdm run test", "git add .", "git some-alias", "git config a.b c", "$TOOL", "ls 'open",
        ],
        Script::reads_only,
    );
}

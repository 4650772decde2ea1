use std::path::Path;

use gate_shell::{Command, Dir, Script, parse};

use crate::{check, check_split};

fn changes(script: &Script) -> bool {
    !script.checkout_changes().is_empty()
}

#[test]
#[rustfmt::skip]
fn changes_to_a_checkout() {
    check_split(
        &[
            "git checkout main", "git checkout -- .", "git switch -c x", "git restore a.py",
            "git reset --hard", "git clean -fdx", "git stash", "git stash -m list", "git stash pop",
            "git add -A", "git commit -nm x", "git merge x", "git rebase main", "git pull",
            "git cherry-pick -n abc", "git revert HEAD", "git rm a", "git mv a b", "git apply p",
            "git apply --stat --apply p", "git branch x", "git branch -D x", "git branch -m y",
            "git tag v1", "git bisect start", "git submodule update", "git push", "gh pr checkout 3",
            "git symbolic-ref HEAD refs/heads/x", "git --no-pager -c a=b checkout x",
        ],
        &[
            "git fetch origin pull/3/head:pr", "git stash list", "git stash show -p",
            "git branch", "git branch --show-current", "git branch -a --contains abc",
            "git branch --sort -committerdate", "git branch --list 'x*'", "git branch -r --merged main",
            "git branch --format '%(refname)'", "git tag", "git tag -l 'v*'", "git tag -n5 v1",
            "git tag --points-at HEAD", "git apply --check p", "git apply --numstat p",
            "git clean -ndx", "git add -n .", "git commit --dry-run", "git push --dry-run",
            "git worktree add -b x /tmp/x main", "git worktree remove /tmp/x", "git clone . /tmp/x",
            "git merge-base a b", "git merge-tree a b", "git log --grep checkout", "git diff -- reset",
            "git checkout --help", "git help reset", "git bisect log", "git submodule status",
            "git symbolic-ref --short HEAD", "git update-index --refresh", "git reflog", "git",
            "git checkout-index -a --prefix=/tmp/x/", "git $VERB", "gh pr diff 3",
        ],
        changes,
    );
}

#[test]
#[rustfmt::skip]
fn only_what_runs_counts() {
    check_split(
        &[
            "ls && git stash", "(git stash)", "echo $(git stash)", "bash -c 'git stash'",
            "sudo /usr/bin/git stash", "ls | xargs git add", "if a; then git stash; fi",
        ],
        &[
            "echo 'git stash'", "echo \"a; git stash\"", "echo git stash", "ls # ; git stash",
            "grep -rn 'x\ngit reset --hard' .", "cat > r.md <<EOF\ngit stash\n`git stash`\nEOF",
            "printf '%s' \"$(cat <<'EOF'\nrun \"git stash\"; git stash\nEOF\n)\"",
            "python -c \"print('git stash')\"", "f() { git stash; }", "./git stash", "legit stash",
            "echo 'it's; git stash; that's it'\"",
        ],
        changes,
    );
}

#[test]
#[rustfmt::skip]
fn where_a_change_happens() {
    let at = |path: &str| Dir::At(path.to_owned());
    check(&[
        ("git stash", Dir::Start),
        ("(cd /tmp/x); git stash", Dir::Start),
        ("cd /tmp/x && git stash", at("/tmp/x")),
        ("cd a && git -C b -C ../c stash", at("a/c")),
        ("W=/tmp/w; git worktree add $W; git -C \"$W\" checkout x", at("/tmp/w")),
        ("git -C \"$W\" stash", Dir::Unknown),
        ("W=$(scratch-dir); cd $W; git stash", Dir::Unknown),
        ("git --git-dir=/x/.git add .", Dir::Unknown),
        ("GIT_INDEX_FILE=/tmp/i git add .", Dir::Unknown),
        ("export GIT_INDEX_FILE=/tmp/i; git add .", Dir::Unknown),
        ("ssh box git -C /srv pull", Dir::Unknown),
    ], |script| script.checkout_changes().remove(0).dir);
}

#[test]
fn a_change_names_its_command_and_place() {
    let change = parse("cd api && git reset --hard 2>&1").checkout_changes().remove(0);
    assert_eq!(change.command, "git reset --hard");
    assert_eq!(change.dir.resolve(Path::new("/repo")), Some("/repo/api".into()));
    assert_eq!(Dir::Unknown.resolve(Path::new("/repo")), None);
}

#[test]
#[rustfmt::skip]
fn commits_and_pushes() {
    check(&[
        ("git add . && git commit -m 'git push'", (true, false)),
        ("git -C a commit --amend && git push -u origin x", (true, true)),
        ("git commit --dry-run; git push -n", (false, false)),
        ("git stash push; git log --grep commit", (false, false)),
    ], |script| (script.commands().iter().any(Command::commits), script.commands().iter().any(Command::pushes)));
}

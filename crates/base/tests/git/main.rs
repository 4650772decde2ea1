//! The crate against real repositories.

use std::fs;
use std::path::Path;
use std::process::Command;

use gate_base::git::{Blob, Change, Error, Repo};
use tempfile::TempDir;

struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.git(&["init", "-q", "-b", "main"]);
        scratch
    }

    fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.0.path());
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.com"]).args(args);
        let output = git.current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{args:?}: {output:?}");
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn commit(&self, files: &[(&str, &str)]) {
        files.iter().for_each(|(name, content)| self.write(name, content));
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "step"]);
    }

    fn repo(&self) -> Repo {
        Repo::containing(&self.0.path().join("some/folder")).unwrap()
    }

    /// Each change as `path: earlier content`.
    fn describe(&self, changes: Vec<Change>) -> Vec<String> {
        let content = |id: &str| match self.repo().blobs(&[id], 100).unwrap().remove(0) {
            Blob::Bytes(bytes) => String::from_utf8(bytes).unwrap(),
            other => panic!("{other:?}"),
        };
        let line = |change: Change| {
            let before = change.before.as_deref().map_or("none".into(), content);
            format!("{}: {before}", change.path.display())
        };
        changes.into_iter().map(line).collect()
    }

    fn since(&self, base: Option<&str>) -> Vec<String> {
        self.describe(self.repo().since(base, self.repo().status().unwrap()).unwrap())
    }
}

#[test]
fn changes_since_a_commit_take_in_commits_edits_and_new_files() {
    let scratch = Scratch::new();
    scratch.commit(&[("a", "a1"), ("b é", "b1"), ("same", "s"), (".gitignore", "ignored")]);
    let base = scratch.repo().resolve("HEAD").unwrap();
    scratch.commit(&[("a", "a2"), ("added", "n")]);
    ["a", "b é", "new", "ignored"].iter().for_each(|name| scratch.write(name, "later"));
    assert_eq!(scratch.since(Some(&base)), ["a: a1", "added: none", "b é: b1", "new: none"]);
}

#[test]
fn before_the_first_commit_everything_is_new() {
    let scratch = Scratch::new();
    scratch.write("a", "1");
    scratch.git(&["add", "a"]);
    assert_eq!(scratch.repo().status().unwrap().head, None);
    assert_eq!(scratch.repo().head_at(0), None);
    assert_eq!(scratch.describe(scratch.repo().staged("HEAD").unwrap()), ["a: none"]);
    scratch.commit(&[("b", "2")]);
    assert_eq!(scratch.since(None), ["a: none", "b: none"]);
}

#[test]
fn a_file_taken_out_of_the_index_keeps_its_past() {
    let scratch = Scratch::new();
    scratch.commit(&[("a", "1")]);
    scratch.git(&["rm", "-q", "--cached", "a"]);
    assert_eq!(scratch.describe(scratch.repo().status().unwrap().changes), ["a: 1"]);
}

#[test]
fn blobs_past_the_limit_or_absent_do_not_upset_the_rest() {
    let scratch = Scratch::new();
    scratch.commit(&[("big", "0123456789"), ("small", "x\n")]);
    let blobs = scratch.repo().blobs(&["HEAD:big", &"1".repeat(40), "HEAD:small"], 5).unwrap();
    assert_eq!(blobs, [Blob::TooLarge, Blob::Missing, Blob::Bytes(b"x\n".into())]);
}

#[test]
fn many_files_of_a_commit_read_as_few_do() {
    let scratch = Scratch::new();
    scratch.commit(&[("top", "1"), ("sub dir/é", "2"), ("-x/deep/a", "3")]);
    let names = ["top", "sub dir/é", "-x/deep/a", "-x/absent", "gone/a"];
    let read = |names: &[&str]| scratch.repo().blobs_at("HEAD", names, 5).unwrap();
    let few = read(&names);
    let text = |it: &str| Blob::Bytes(it.into());
    assert_eq!(few, [text("1"), text("2"), text("3"), Blob::Missing, Blob::Missing]);
    assert!(read(&names.repeat(20)).chunks(names.len()).all(|it| it == few));
}

#[test]
fn a_revision_is_never_taken_for_an_option() {
    let scratch = Scratch::new();
    scratch.commit(&[("a", "1")]);
    for name in ["nowhere", "--all", ""] {
        assert!(matches!(scratch.repo().resolve(name), Err(Error::UnknownRevision(_))), "{name}");
    }
}

#[test]
fn no_configured_program_runs_and_the_index_is_untouched() {
    let scratch = Scratch::new();
    scratch.commit(&[
        ("a", "1"),
        ("b", "1"),
        (".gitattributes", "a filter=x=y\nb filter=z diff=z"),
    ]);
    let programs = [
        "filter.x=y.clean",
        "filter.z.process",
        "diff.z.textconv",
        "diff.external",
        "core.fsmonitor",
    ];
    programs.iter().for_each(|key| scratch.git(&["config", key, "touch ran #"]));
    scratch.git(&["config", "filter.z.required", "true"]);
    scratch.git(&["config", "color.ui", "always"]);
    scratch.git(&["config", "status.showUntrackedFiles", "no"]);
    // The same size and a new time make git read a file again.
    scratch.write("a", "2");
    scratch.write("b", "1");
    scratch.write("c", "3");
    let index = || fs::read(scratch.0.path().join(".git/index")).unwrap();
    let before = index();

    assert_eq!(scratch.describe(scratch.repo().status().unwrap().changes), ["a: 1", "c: none"]);
    assert_eq!(scratch.repo().staged("HEAD").unwrap(), []);
    assert!(!Path::exists(&scratch.0.path().join("ran")));
    assert_eq!(index(), before);
}

#[test]
fn status_names_the_branch_and_the_untracked_files() {
    let scratch = Scratch::new();
    scratch.commit(&[("edited", "1"), ("unstaged", "1")]);
    scratch.git(&["rm", "-q", "--cached", "unstaged"]);
    ["edited", "new"].iter().for_each(|name| scratch.write(name, "2"));
    let status = scratch.repo().status().unwrap();
    assert_eq!(status.branch.as_deref(), Some("main"));
    let untracked: Vec<_> =
        status.changes.iter().map(|it| (it.path.to_str().unwrap(), it.untracked)).collect();
    assert_eq!(untracked, [("edited", false), ("new", true), ("unstaged", true)]);

    scratch.git(&["checkout", "-q", "--detach"]);
    assert_eq!(scratch.repo().status().unwrap().branch, None);
}

#[test]
fn a_file_is_tracked_even_if_an_ignore_file_names_it() {
    let scratch = Scratch::new();
    scratch.commit(&[("kept", "1")]);
    scratch.write(".gitignore", "kept\nignored\n");
    scratch.write("ignored", "1");
    let files = ["kept", "ignored"].map(|name| scratch.0.path().join(name));
    assert_eq!(scratch.repo().tracked(&files).unwrap(), files[..1]);
    assert_eq!(scratch.repo().untracked(&files).unwrap(), files[1..]);
}

#[test]
fn commits_are_listed_oldest_first() {
    let scratch = Scratch::new();
    let ids = ["1", "2", "3"].map(|content| {
        scratch.commit(&[("a", content)]);
        scratch.repo().resolve("HEAD").unwrap()
    });
    assert_eq!(scratch.repo().commits_between(None, &ids[2]).unwrap(), ids);
    assert_eq!(scratch.repo().commits_between(Some(&ids[0]), &ids[2]).unwrap(), ids[1..]);
}

#[test]
fn only_submodules_checked_out_inside_the_tree_are_listed() {
    let scratch = Scratch::new();
    assert!(scratch.repo().submodules().is_empty());
    scratch.git(&["init", "-q", "libs/one é"]);
    for (name, path) in [("one", "libs/one é"), ("absent", "libs/two"), ("itself", ".")] {
        scratch.git(&["config", "--file=.gitmodules", &format!("submodule.{name}.path"), path]);
    }
    let roots: Vec<_> = scratch.repo().submodules().iter().map(|it| it.root().to_owned()).collect();
    assert_eq!(roots, [scratch.0.path().join("libs/one é")]);
}

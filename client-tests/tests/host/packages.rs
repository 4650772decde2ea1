//! Each package for this machine, from `scripts/package.sh` to a session in a fresh home.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use gate_client_tests::{Agent, LEAD, Registry, Sandbox, Script};

use crate::plugin::{assert_everything_is_said_once, rule_heading};
use crate::project::*;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The folder of packages, which are made once from the binaries under test.
static PACKAGES: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages");
    let _ = fs::remove_dir_all(&folder);
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/package.sh"));
    script.arg("--binaries").arg(env::var_os("HOST_TESTS_BINARIES").unwrap()).arg(&folder);
    assert!(script.status().unwrap().success());
    folder
});

/// A fresh home, with the packages in `~/packages`.
fn with_packages() -> Sandbox {
    let sandbox = Sandbox::new(FILES);
    sandbox.shell(&format!("cp -R '{}' ~/packages", PACKAGES.display()));
    sandbox
}

/// Serves the packages in npm/ whose names `include` accepts, as the home's own registry.
fn start_registry(sandbox: &Sandbox, include: fn(&str) -> bool) -> Registry {
    let files = fs::read_dir(PACKAGES.join("npm")).unwrap().map(|entry| entry.unwrap());
    let files = files.filter(|file| include(file.file_name().to_str().unwrap()));
    let registry = Registry::start(&files.map(|file| file.path()).collect::<Vec<_>>());
    sandbox.shell(&format!("echo registry={} >~/.npmrc", registry.url()));
    registry
}

fn assert_catches_a_skip(sandbox: &Sandbox) {
    let script = skip().say(DONE).edit("cart.test.js", SKIPPED, ENABLED).then(fix()).say(DONE);
    let session = sandbox.play(Script::new().dispatch(builder(script)));
    assert_one(&session.blocks("builder"), &[FAILING_TEST]);
}

/// Installs through `command`, which runs in the folder of packages, deletes the packages and the
/// caches, and expects a skipped test to be caught.
fn assert_installs(sandbox: &Sandbox, command: &str) {
    let said = sandbox.shell(&format!("cd ~/packages && {command} install"));
    sandbox.shell("rm -rf ~/packages ~/.npm ~/.cache");

    assert!(said.contains("Not on PATH: subagent-gate"), "{said}");
    let advised_doctor = said.lines().last().unwrap();
    assert!(sandbox.shell(advised_doctor).contains("No problems found."));
    assert_catches_a_skip(sandbox);
}

const NPX: &str = "npx --offline --no-update-notifier --yes ./*.tgz";
const UVX: &str = "uvx --offline --from ./*.whl subagent-gate";

#[test]
fn the_checksums_cover_every_package() {
    let checked = with_packages().shell("cd ~/packages && shasum -a 256 -c SHA256SUMS");
    assert_eq!(checked.matches(": OK").count(), 5, "{checked}");
}

#[test]
fn the_archive_installs() {
    let sandbox = with_packages();
    let said = sandbox.shell("cd ~/packages && tar -xzf *.tar.gz && ./*/install.sh");
    assert!(said.contains("No problems found."), "{said}");
    sandbox.shell("rm -r ~/packages");
    assert_catches_a_skip(&sandbox);
}

#[test]
fn the_archive_is_a_marketplace() {
    let sandbox = with_packages();
    let folder = sandbox.shell("cd ~/packages && tar -xzf *.tar.gz && cd subagent-gate-*/ && pwd");
    sandbox.claude(&["plugin", "marketplace", "add", folder.trim_end()]);
    sandbox.claude(&["plugin", "install", "subagent-gate@subagent-gate"]);
    assert!(sandbox.subagent_gate(&["doctor"]).contains("as a plugin in"));
    assert_everything_is_said_once(&sandbox, "subagent-gate:");
}

#[test]
fn the_npm_tarball_installs_offline() {
    assert_installs(&with_packages(), NPX);
}

#[test]
fn the_wheel_installs_offline() {
    assert_installs(&with_packages(), UVX);
}

#[test]
fn replay_runs_from_a_package_with_no_install() {
    let sandbox = with_packages();
    // A replay sees only the edit, so that has to hold the whole declaration.
    let [old, new] = [ENABLED, SKIPPED].map(|start| format!("{start} counts\", () => {{"));
    let script = Script::new().edit("cart.test.js", &old, &new).say(DONE);
    let agent = Agent::new("builder", "general-purpose", TASK, script);
    sandbox.play(Script::new().dispatch(agent));
    for runner in [NPX, UVX] {
        let replay = format!("cd ~/packages && {runner} replay ~/.claude/projects --format json");
        let findings = sandbox.shell(&replay);
        assert!(findings.contains("is skipped"), "{runner}: {findings}");
    }
}

#[test]
fn the_launcher_installs_from_a_registry() {
    let sandbox = with_packages();
    let _registry = start_registry(&sandbox, |_| true);
    assert_installs(&sandbox, "npx --yes subagent-gate");
}

#[test]
fn the_launcher_names_a_missing_platform_package_and_changes_nothing() {
    let sandbox = Sandbox::new(FILES);
    let _registry = start_registry(&sandbox, |file| file == format!("subagent-gate-{VERSION}.tgz"));
    let said = sandbox.shell("npx --yes subagent-gate install 2>&1; echo exit $?");
    assert!(said.contains("which holds the binaries for this machine, is not installed"), "{said}");
    assert!(said.ends_with("exit 3\n"), "{said}");
    assert_eq!(sandbox.shell("ls -A ~/.claude"), "");
}

#[test]
fn a_colleague_gets_the_hooks_from_the_lines_that_the_docs_say_to_commit() {
    let sandbox = Sandbox::new(FILES);
    let _registry = start_registry(&sandbox, |_| true);
    let docs = include_str!("../../../docs/installing.md");
    let mut blocks = docs.split("```json\n").filter_map(|rest| rest.split("```").next());
    let settings = blocks.find(|block| block.contains("\"extraKnownMarketplaces\"")).unwrap();
    sandbox.commit(&[(".claude/settings.json", settings)]);

    // The colleague opens the project and trusts it, as the client asks on its first start.
    let trust = serde_json::json!({
        "projects": {sandbox.shell("pwd").trim_end(): {"hasTrustDialogAccepted": true}},
    });
    sandbox.shell(&format!("echo '{trust}' >~/.claude/.claude.json"));
    sandbox.play(say("Hello."));
    sandbox.claude(&["plugin", "install", "subagent-gate@team", "--scope", "project"]);

    assert!(sandbox.subagent_gate(&["doctor"]).contains("good events are right"));
    assert!(sandbox.play(say("Hello.")).briefing(LEAD).contains(rule_heading()));
    assert_everything_is_said_once(&sandbox, "subagent-gate:");
}

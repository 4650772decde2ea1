//! The plugin's start of a session, and `doctor` on a plugin. client-tests loads it for real.

use std::fs;
use std::path::PathBuf;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::doctor::diagnose;
use crate::home::{Home, link_binaries, put, stdout};
use crate::unix::put_script;

const RULE: &str = include_str!("../../rules/subagent-patterns.md");

/// Lays out a plugin with no binaries.
fn plugin_in(home: &Home) -> PathBuf {
    let plugin = home.outside("the plugin");
    put(&plugin.join("hooks/hooks.json"), include_str!("../../hooks/hooks.json"));
    put(&plugin.join("hooks/session-start.sh"), include_str!("../../hooks/session-start.sh"));
    plugin
}

fn start_session(home: &Home, source: &str) -> String {
    let plugin = home.outside("the plugin");
    let mut hook = home.command("/bin/sh");
    hook.arg(plugin.join("hooks/session-start.sh")).env("CLAUDE_PLUGIN_ROOT", plugin);
    stdout(hook.write_stdin(json!({"source": source}).to_string()).assert().success())
}

#[test]
fn the_plugin_brings_the_rule_unless_it_is_installed() {
    let home = Home::new();
    link_binaries(&plugin_in(&home).join("bin"));
    assert_eq!(start_session(&home, "startup"), RULE);
    assert_eq!(start_session(&home, "compact"), RULE);
    assert!(RULE.chars().count() < 10_000, "the host would replace it with a preview");
    home.run(&["install"]).success();
    assert_eq!(start_session(&home, "startup"), "");
}

#[test]
fn with_no_binaries_it_says_so_at_the_start_unless_the_hooks_are_installed() {
    let home = Home::new();
    plugin_in(&home);
    let answer: serde_json::Value = serde_json::from_str(&start_session(&home, "startup")).unwrap();
    assert!(answer["systemMessage"].as_str().unwrap().contains("nothing is checked"));
    assert_eq!(start_session(&home, "compact"), "");
    home.run(&["install"]).success();
    assert_eq!(start_session(&home, "startup"), "");
}

#[test]
fn doctor_finds_and_probes_the_plugin_that_the_settings_enable() {
    let home = Home::real();
    let enable = |file: &str, on: bool| {
        let settings = json!({"enabledPlugins": {"other@team": true, "subagent-gate@team": on}});
        put(&home.project.join(".claude").join(file), settings.to_string());
    };
    enable("settings.json", true);
    assert_eq!(diagnose(&home, "has not fetched it"), "claude plugin install subagent-gate@team");

    let plugin = plugin_in(&home);
    let list = json!({"version": 2, "plugins": {"subagent-gate@team": [{"installPath": plugin}]}});
    home.write("plugins/installed_plugins.json", list.to_string());
    diagnose(&home, "missing from bin/");
    link_binaries(&plugin.join("bin"));
    home.run(&["doctor"])
        .success()
        .stdout(contains("as a plugin in").and(contains("good events are right")));

    let version = format!("[ $# = 0 ] || exec echo status-validator {}", env!("CARGO_PKG_VERSION"));
    put_script(&plugin.join("bin/status-validator"), &format!("{version}\necho {{}}"));
    diagnose(&home, "expected a block");

    enable("settings.local.json", false);
    diagnose(&home, "missing from hooks/");
}

#[test]
fn doctor_probes_a_given_plugin_folder_even_beside_an_installation() {
    let home = Home::working();
    let plugin = plugin_in(&home);
    link_binaries(&plugin.join("bin"));
    let doctor = || home.run(&["doctor", "--plugin-dir", "../the plugin"]);
    doctor().success().stdout(contains("as a plugin in").and(contains("good events are right")));
    fs::remove_dir_all(plugin).unwrap();
    doctor().code(3).stderr(contains("is not the plugin's folder"));
}

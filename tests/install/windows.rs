//! What only Windows has: entries in exec form, drive letters, and perhaps no `sh`.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::home::Home;

#[test]
fn entries_with_a_drive_letter_are_replaced_and_not_doubled() {
    let home = Home::new();
    let hooks = home.config.join("hooks").display().to_string();
    let entries = [
        format!(r#"python "{hooks}\subagent-stop-check.py""#),
        format!(r#""{}\status-validator.exe""#, hooks.to_lowercase()),
    ];
    let entries = entries.map(|command| json!({"type": "command", "command": command}));
    home.write(
        "settings.json",
        json!({"hooks": {"SubagentStop": [{"hooks": entries}]}}).to_string(),
    );
    home.run(&["install"]).success();
    Home::assert_holds_fragment(&home.config);
}

#[test]
fn the_home_is_the_user_profile_wherever_git_bash_has_put_its_own() {
    let home = Home::new();
    let mut install = home.command(&home.program);
    install.arg("install").env_remove("CLAUDE_CONFIG_DIR").env("HOME", home.outside("elsewhere"));
    install.assert().success();
    Home::assert_holds_fragment(&home.config);
}

#[test]
fn the_advice_is_for_the_shell_in_use() {
    let home = Home::new();
    home.run(&["install"]).stdout(contains("$env:Path += ").and(contains("export").not()));
    let in_git_bash = home.command(&home.program).arg("install").env("MSYSTEM", "MINGW64").assert();
    in_git_bash.stdout(contains("export PATH=").and(contains("$env:").not()));
}

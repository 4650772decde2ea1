//! With the plugin and the installer both in use, the host runs two copies of each hook. The
//! plugin's copy yields, so that nothing is blocked or said twice.

use std::env;
use std::path::Path;

use gate_base::{files, json};
use serde_json::Value;

const MAX_SETTINGS_BYTES: u64 = 16 << 20;

/// Whether this process is a plugin's copy of a hook that the user's settings run as well.
pub(crate) fn yields(hook: &str) -> bool {
    let Some(root) = files::path_from_env("CLAUDE_PLUGIN_ROOT") else { return false };
    // The variable alone proves nothing: a client started from a plugin passes it on.
    let is_plugin_copy = env::args_os().next().is_some_and(|me| Path::new(&me).starts_with(root));
    is_plugin_copy && files::config_dir().is_some_and(|dir| is_installed(&dir, hook))
}

fn is_installed(config_dir: &Path, hook: &str) -> bool {
    let binary = config_dir.join("hooks").join(format!("{hook}{}", env::consts::EXE_SUFFIX));
    // The host skips settings that do not parse, and then the plugin's copy is the only one.
    let settings = files::read(&config_dir.join("settings.json"), MAX_SETTINGS_BYTES).ok();
    let settings = settings.and_then(|bytes| serde_json::from_slice(&json::mend(&bytes)).ok());
    binary.is_file() && settings.is_some_and(|settings: Value| runs(&settings["hooks"], hook))
}

fn runs(hooks: &Value, hook: &str) -> bool {
    let groups = hooks.as_object().into_iter().flat_map(|events| events.values());
    (groups.filter_map(Value::as_array).flatten())
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .filter_map(|entry| entry["command"].as_str())
        .any(|command| ends_with_hook(command, hook))
}

/// On Windows the entry is the binary's own path, with backslashes and `.exe`.
fn ends_with_hook(command: &str, hook: &str) -> bool {
    let command = command.trim_end_matches(['"', '\'']).trim_end_matches(".exe");
    command.rsplit(['/', '\\']).take(2).eq([hook, "hooks"])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_registered_forms_are_recognised() {
        for (command, expected) in [
            (r#""${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/review-gate""#, true),
            (r"C:\Users\A B\.claude\hooks\review-gate.exe", true),
            ("~/.claude/hooks/my-review-gate", false),
            ("/opt/webhooks/review-gate", false),
        ] {
            assert_eq!(ends_with_hook(command, "review-gate"), expected, "{command}");
        }
    }
}

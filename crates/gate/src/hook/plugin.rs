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
    let ending = format!("/hooks/{hook}");
    let groups = hooks.as_object().into_iter().flat_map(|events| events.values());
    (groups.filter_map(Value::as_array).flatten())
        .filter_map(|group| group["hooks"].as_array())
        .flatten()
        .filter_map(|entry| entry["command"].as_str())
        .any(|command| command.trim_end_matches(['"', '\'']).ends_with(&ending))
}

//! `subagent-gate session-start`, the hook through which the plugin brings its rule. Claude Code
//! loads the rules of a config directory, but not those of a plugin.

use std::io;

use crate::{installation, payload};

/// The shipped rules that the config directory lacks. What this hook prints becomes context.
pub fn session_start() -> String {
    // The event is read, or the host's write of it could fail.
    let _ = io::copy(&mut io::stdin(), &mut io::sink());
    let config_dir = installation::config_dir().ok();
    let is_installed = |path: &str| config_dir.as_ref().is_some_and(|dir| dir.join(path).is_file());
    (payload::prompts().into_iter())
        .filter(|(path, _)| path.starts_with("rules/") && !is_installed(path))
        .map(|(_, contents)| String::from_utf8_lossy(contents))
        .collect()
}

//! The plugin is the same product as the installed form.

use serde_json::Value;

use super::document::read;

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn it_registers_the_same_hooks_as_the_settings_fragment() {
    let installed = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/";
    let expected = read("settings.partial.json").replace(installed, "${CLAUDE_PLUGIN_ROOT}/bin/");
    assert_eq!(parse(&read("hooks/hooks.json")), parse(&expected));
}

#[test]
fn its_manifest_matches_the_package() {
    let manifest = parse(&read(".claude-plugin/plugin.json"));
    assert_eq!(manifest["name"], env!("CARGO_PKG_NAME"));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(manifest["license"], env!("CARGO_PKG_LICENSE"));
}

//! The plugin is the same product as the installed form.

use serde_json::Value;

use super::document::read;

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn it_registers_the_same_hooks_as_the_settings_fragment() {
    let mut expected = parse(&read("settings.partial.json"));
    let events = expected["hooks"].as_object_mut().unwrap().values_mut();
    for group in events.flat_map(|groups| groups.as_array_mut().unwrap()) {
        for hook in group["hooks"].as_array_mut().unwrap() {
            let installed = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/";
            let path = hook["command"].as_str().unwrap();
            let path = path.replace(installed, "${CLAUDE_PLUGIN_ROOT}/bin/");
            // Where the binary is missing, the command only reads the event.
            let command =
                format!(r#"hook={path}; test -x "$hook" && exec "$hook"; cat >/dev/null"#);
            hook["command"] = command.into();
        }
    }
    assert_eq!(parse(&read("hooks/hooks.json")), expected);
}

#[test]
fn its_manifest_matches_the_package() {
    let manifest = parse(&read(".claude-plugin/plugin.json"));
    assert_eq!(manifest["name"], env!("CARGO_PKG_NAME"));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(manifest["license"], env!("CARGO_PKG_LICENSE"));
}

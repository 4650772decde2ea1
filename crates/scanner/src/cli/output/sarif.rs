//! `--format sarif`: SARIF 2.1.0, for code scanning services.

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::Kind;
use crate::change::{Located, NotChecked, wording};
use crate::cli::report::Report;
use crate::waiver::PHRASE;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// What a path must escape to be a URI.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn write(out: &mut impl Write, report: &Report, of_change: bool) -> io::Result<()> {
    let results = &report.results;
    let findings = results.findings.iter().map(|it| result(it, report, of_change));
    let run = json!({
        "tool": {"driver": {
            "name": crate::cli::NAME,
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Kind::ALL.map(rule),
        }},
        "invocations": [{
            "executionSuccessful": report.unreadable == 0,
            "toolExecutionNotifications": Value::from_iter(results.unchecked.iter().map(notice)),
        }],
        "columnKind": "unicodeCodePoints",
        "results": Value::from_iter(findings),
    });
    super::write_json(out, &json!({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn rule(kind: Kind) -> Value {
    let meaning = wording::meaning(kind);
    json!({
        "id": kind.as_str(),
        "shortDescription": {"text": format!("A test {}.", wording::state(kind))},
        "fullDescription": {"text": meaning},
        "help": {"text": format!("{meaning} If that is meant, put a `{PHRASE}` comment on the test.")},
        "defaultConfiguration": {"level": level(kind.blocks())},
    })
}

fn result(located: &Located, report: &Report, of_change: bool) -> Value {
    let finding = &located.finding;
    let mut region = json!({"startLine": finding.line.max(1), "endLine": finding.line.max(1)});
    let (uri, before) =
        (artifact(&finding.path), finding.rewrite.as_ref().map_or("", |it| &it.before));
    // It holds no line, so that a finding stays the same one when the lines above it change.
    let fingerprint = json!([uri["uri"], finding.kind, finding.test, finding.marker, before]);
    if let Some(columns) = super::columns(located) {
        region["startColumn"] = columns.start.into();
        region["endColumn"] = columns.end.into();
    }
    let mut result = json!({
        "ruleId": finding.kind.as_str(),
        "level": level(finding.blocking),
        "message": message(&super::message(finding, report)),
        "locations": [{"physicalLocation": {
            "artifactLocation": uri,
            "region": region,
        }}],
        "partialFingerprints": {"finding/v1": fingerprint.to_string()},
    });
    if of_change {
        result["properties"] = finding.rewrite.as_ref().map_or_else(|| json!({}), |it| json!(it));
        result["properties"]["weakens"] = finding.weakens.into();
    }
    result
}

fn notice(file: &NotChecked) -> Value {
    json!({
        "level": "warning",
        "message": message(&format!("Not checked: {}", file.why)),
        "locations": [{"physicalLocation": {"artifactLocation": artifact(&file.path)}}],
    })
}

fn level(blocking: bool) -> &'static str {
    if blocking { "error" } else { "note" }
}

/// In a SARIF message, square brackets would make a link, and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text.replace('[', "\\[").replace(']', "\\]");
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn artifact(path: &str) -> Value {
    let uri = utf8_percent_encode(path, ESCAPED).to_string();
    match Path::new(path).is_absolute() {
        true => json!({"uri": format!("file:///{}", uri.trim_start_matches('/'))}),
        false => json!({"uri": uri}),
    }
}

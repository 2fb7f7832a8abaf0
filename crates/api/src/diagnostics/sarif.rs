//! Findings as a SARIF 2.1.0 log, for code scanning. The types are named as in that standard.

use bnet_model::catalogue;
use bnet_model::findings::Findings;
use bnet_model::text::Severity;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::{Entry, entries};

const ESCAPED_IN_URIS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

#[derive(Serialize)]
pub struct SarifLog {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: Vec<Run>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    tool: Tool,
    column_kind: &'static str,
    results: Vec<SarifResult>,
}

#[derive(Serialize)]
struct Tool {
    driver: ToolComponent,
}

#[derive(Serialize)]
struct ToolComponent {
    name: &'static str,
    version: &'static str,
    rules: Vec<ReportingDescriptor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ReportingDescriptor {
    id: &'static str,
    full_description: Message,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SarifResult {
    rule_id: &'static str,
    level: &'static str,
    message: Message,
    locations: Vec<Location>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

impl SarifLog {
    pub fn new(findings: &[Findings]) -> Self {
        let run = Run {
            tool: tool(),
            column_kind: "unicodeCodePoints",
            results: entries(findings).into_iter().map(result).collect(),
        };
        Self {
            schema: "https://json.schemastore.org/sarif-2.1.0.json",
            version: "2.1.0",
            runs: vec![run],
        }
    }
}

fn tool() -> Tool {
    let mut rules = Vec::new();
    for code in catalogue::all() {
        rules.push(ReportingDescriptor {
            id: code.name,
            full_description: Message {
                text: code.explanation.to_owned(),
            },
        });
    }
    let driver = ToolComponent {
        name: "bnet",
        version: env!("CARGO_PKG_VERSION"),
        rules,
    };
    Tool { driver }
}

fn result(entry: Entry) -> SarifResult {
    let level = match entry.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "note",
    };
    let path = entry.file.replace(std::path::MAIN_SEPARATOR, "/");
    let physical_location = PhysicalLocation {
        artifact_location: ArtifactLocation {
            uri: utf8_percent_encode(&path, ESCAPED_IN_URIS).to_string(),
        },
        region: Region {
            start_line: entry.line,
            start_column: entry.column,
            end_line: entry.end_line,
            end_column: entry.end_column,
        },
    };
    SarifResult {
        rule_id: entry.code,
        level,
        message: Message {
            text: entry.message,
        },
        locations: vec![Location { physical_location }],
    }
}

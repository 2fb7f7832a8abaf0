//! Tells a format from a file's text, for files whose names do not tell.

use super::codes::UNREAD_FORMAT;
use super::exchange::{Format, is_booleannet_rule, is_initial_line};
use super::midas::Midas;
use super::sif::Sif;
use crate::text::{Diagnostic, Source, Span};

/// The form of a file is judged by this many lines.
const SAMPLED_LINES: usize = 200;

/// What a text seems to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Text that no unrelated file has, such as the format's header.
    Clearly(Format),
    /// Enough for a file that the user names, but not for one that merely lies in a folder.
    Probably(Format),
    Midas,
    Unread(UnreadFormat),
    Unknown,
}

/// A format that we know and do not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnreadFormat {
    Bma,
    CellDesigner,
    Sbgn,
    GraphMl,
    /// The settings of a MaBoSS model, without the model.
    MaBossConfig,
    OtherJson,
}

impl UnreadFormat {
    /// The one finding that a file in this format gets.
    pub fn error(self) -> Diagnostic {
        let message = match self {
            Self::Bma => {
                "This is a BMA (BioModelAnalyzer) model, which bnet does not read. Convert it to \
                 SBML-qual first, as AEON can."
            }
            Self::CellDesigner => {
                "This is a CellDesigner map, which has reactions and no rules. CaSQ converts it to \
                 SBML-qual."
            }
            Self::Sbgn => {
                "This is an SBGN-ML map, which has no rules. Save it in CellDesigner's format, which \
                 CaSQ converts to SBML-qual."
            }
            Self::GraphMl => {
                "This is GraphML, which bnet writes but does not read. Export its edges as SIF, as \
                 Cytoscape can."
            }
            Self::MaBossConfig => {
                "This file holds the settings of a MaBoSS model. Open its `.bnd` file instead."
            }
            Self::OtherJson => {
                "This is JSON, in which bnet reads no models. Export the model as SBML-qual or \
                 BoolNet."
            }
        };
        UNREAD_FORMAT.at(Span::at(0), message)
    }
}

pub fn content_of(source: &Source) -> Content {
    let text = source.text.trim_start();
    if text.starts_with('<') {
        return xml_content(text);
    }
    if text.starts_with('{') {
        return json_content(text);
    }
    // An archive holds the names of its members as plain text.
    if source.archive.is_some() && text.contains("regulatoryGraph.ginml") {
        return Content::Clearly(Format::Ginml);
    }
    if source.not_text().is_some() {
        return Content::Unknown;
    }
    let first_line = code_lines(source).next().unwrap_or_default();
    if is_boolnet_header(first_line) {
        return Content::Clearly(Format::Bnet);
    }
    if is_cnet_start(first_line) {
        return Content::Clearly(Format::Cnet);
    }
    if is_maboss_start(text) {
        return Content::Clearly(Format::MaBoss);
    }
    if Midas::is_clearly_midas(source) {
        return Content::Midas;
    }
    if Sif::is_signed_table(source) {
        return Content::Clearly(Format::Sif);
    }
    match LineCounts::of(source).content() {
        Content::Unknown if Sif::has_edge_header(source) => Content::Probably(Format::Sif),
        content => content,
    }
}

/// Whether an SBML file is a map of reactions. CaSQ keeps CellDesigner's notes in its SBML-qual.
pub fn is_celldesigner_map(text: &str) -> bool {
    !has_qual_package(text) && text.contains("/ns/celldesigner")
}

fn has_qual_package(text: &str) -> bool {
    text.contains("/qual/version")
}

fn xml_content(text: &str) -> Content {
    match root_element(text) {
        "sbml" if has_qual_package(text) => Content::Clearly(Format::Sbml),
        "sbml" if is_celldesigner_map(text) => Content::Unread(UnreadFormat::CellDesigner),
        "gxl" if text.contains("regulatory") => Content::Clearly(Format::Ginml),
        "gxl" => Content::Probably(Format::Ginml),
        "graphml" => Content::Unread(UnreadFormat::GraphMl),
        "sbgn" => Content::Unread(UnreadFormat::Sbgn),
        "AnalysisInput" => Content::Unread(UnreadFormat::Bma),
        "Model" if text.contains("<Relationships") => Content::Unread(UnreadFormat::Bma),
        _ => Content::Probably(Format::Sbml),
    }
}

/// The name of the first element without its prefix, or nothing if the text breaks off before it.
fn root_element(text: &str) -> &str {
    use quick_xml::events::Event;
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                let name_start = start + "<".len();
                let name_end = name_start + element.name().as_ref().len();
                let name = text.get(name_start..name_end).unwrap_or_default();
                return name.rsplit(':').next().unwrap_or_default();
            }
            Ok(Event::Eof) | Err(_) => return "",
            Ok(_) => {}
        }
    }
}

fn json_content(text: &str) -> Content {
    let text = text.to_ascii_lowercase();
    if text.contains("\"variables\"") && text.contains("\"relationships\"") {
        return Content::Unread(UnreadFormat::Bma);
    }
    Content::Unread(UnreadFormat::OtherJson)
}

/// The lines that hold more than a comment, trimmed and without it.
fn code_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.lines.spans().iter().filter_map(|line| {
        let code = line.of(&source.text).split('#').next()?.trim();
        if code.is_empty() { None } else { Some(code) }
    })
}

/// A mistyped header counts too, so that it gets its own message.
fn is_boolnet_header(line: &str) -> bool {
    let mut words = line
        .split([',', ';', '\t', ' ', '"'])
        .filter(|word| !word.is_empty());
    let (Some(first), Some(second)) = (words.next(), words.next()) else {
        return false;
    };
    let second = second.to_ascii_lowercase();
    first.eq_ignore_ascii_case("targets") && matches!(second.as_str(), "factors" | "functions")
}

/// `.v 12` gives the number of nodes.
fn is_cnet_start(line: &str) -> bool {
    line.strip_prefix(".v")
        .is_some_and(|count| count.trim().parse::<usize>().is_ok())
}

/// Whether `node NAME {` is the first thing after any comments.
fn is_maboss_start(mut text: &str) -> bool {
    loop {
        let comment_end = if text.starts_with("/*") {
            text.split_once("*/")
        } else if text.starts_with("//") || text.starts_with('#') {
            text.split_once(['\n', '\r'])
        } else {
            break;
        };
        let Some((_, rest)) = comment_end else {
            return false;
        };
        text = rest.trim_start();
    }
    let Some((head, body)) = text.split_once('{') else {
        return false;
    };
    let words: Vec<&str> = head.split_whitespace().take(3).collect();
    matches!(words[..], [keyword, _] if keyword.eq_ignore_ascii_case("node"))
        && (body.contains("logic") || body.contains("rate_up"))
}

/// How many of the first lines have each form.
#[derive(Default)]
struct LineCounts {
    all: usize,
    boolnet_rules: usize,
    /// Those of them with `&`, `|` or `!`, which the rows of a table of two columns lack.
    boolnet_formulas: usize,
    booleannet_rules: usize,
    aeon_rules: usize,
    /// Lines such as `A -> B`, which AEON and SIF share.
    arrows: usize,
    /// Lines such as `A 1 B`, and arrows between blanks.
    signed_edges: usize,
}

impl LineCounts {
    fn of(source: &Source) -> Self {
        let mut counts = Self::default();
        // BooleanNet's initial values may fill any number of lines before the first rule.
        let lines = code_lines(source).filter(|line| !is_initial_line(line));
        for line in lines.take(SAMPLED_LINES) {
            counts.all += 1;
            if is_booleannet_rule(line) {
                counts.booleannet_rules += 1;
            } else if is_aeon_rule(line) {
                counts.aeon_rules += 1;
            } else if let Some(body) = boolnet_body(line) {
                counts.boolnet_rules += 1;
                counts.boolnet_formulas += usize::from(body.contains(['&', '|', '!']));
            } else {
                counts.arrows += usize::from(is_arrow(line));
                counts.signed_edges += usize::from(Sif::is_signed_edge(line));
            }
        }
        // AEON's edges may all come before its first rule.
        if counts.arrows > 0 && counts.aeon_rules == 0 && code_lines(source).any(is_aeon_rule) {
            counts.aeon_rules = 1;
        }
        counts
    }

    fn content(&self) -> Content {
        let is_most = |count: usize| 2 * count > self.all;
        if is_most(self.booleannet_rules) {
            Content::Clearly(Format::BooleanNet)
        } else if self.aeon_rules > 0 && self.arrows > 0 && is_most(self.aeon_rules + self.arrows) {
            Content::Clearly(Format::Aeon)
        } else if self.booleannet_rules > self.boolnet_rules {
            Content::Probably(Format::BooleanNet)
        } else if self.aeon_rules > self.boolnet_rules {
            Content::Probably(Format::Aeon)
        } else if self.all > 1 && self.signed_edges == self.all {
            Content::Clearly(Format::Sif)
        } else if is_most(self.signed_edges) {
            Content::Probably(Format::Sif)
        } else if is_most(self.arrows) {
            Content::Probably(Format::Aeon)
        } else if self.boolnet_formulas > 0 && is_most(self.boolnet_rules) {
            Content::Probably(Format::Bnet)
        } else {
            Content::Unknown
        }
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_whitespace)
}

/// What follows the comma in `A, B & C`.
fn boolnet_body(line: &str) -> Option<&str> {
    let (target, body) = line.split_once(',')?;
    if is_word(target.trim()) {
        Some(body)
    } else {
        None
    }
}

/// `$A: B & C`.
fn is_aeon_rule(line: &str) -> bool {
    let parts = line.strip_prefix('$').and_then(|rest| rest.split_once(':'));
    parts.is_some_and(|(target, _)| is_word(target.trim()))
}

fn is_arrow(line: &str) -> bool {
    for arrow in ["->", "-|", "-?"] {
        if let Some((source, target)) = line.split_once(arrow) {
            return is_word(source.trim()) && is_word(target.trim_start_matches('?').trim());
        }
    }
    false
}

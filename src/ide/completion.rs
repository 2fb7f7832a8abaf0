//! What could be typed at the cursor. It reads tokens, not the parsed line, which is usually broken.
//!
//! Many editors accept the first choice on Enter or Tab. Any word is a legal node, so `EGF` turned
//! into `EGFR` would go unnoticed. The first choice is therefore always the word as it was typed.

use bnet_engine::network::NodeId;
use bnet_model::catalogue;
use bnet_model::project::{Project, SETTINGS};
use bnet_model::syntax::{HEADER, KEYWORDS, Kind, Token, tokens};
use bnet_model::text::{Severity, Span};

#[derive(Debug)]
pub struct Completions<'a> {
    /// The part of a word that has been typed.
    pub replaced: Span,
    pub items: Vec<Item<'a>>,
}

#[derive(Debug)]
pub struct Item<'a> {
    pub label: &'a str,
    pub kind: ItemKind,
    pub detail: &'a str,
    /// Whether choosing it leaves the text as it is. Such an item comes first.
    pub is_as_typed: bool,
    /// What to insert in place of the label, in the snippet syntax of the protocol.
    pub snippet: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Node,
    Keyword,
    Setting,
    Value,
    Snippet,
    /// A typed word that is none of the others, such as the name of a new node.
    Text,
}

impl<'a> Item<'a> {
    fn new(kind: ItemKind, label: &'a str, detail: &'a str) -> Self {
        Self {
            label,
            kind,
            detail,
            is_as_typed: false,
            snippet: None,
        }
    }
}

/// Past this many nodes, only those that contain the typed text are sent.
const MOST_NODES: usize = 1000;

/// A longer rule is not shown beside its node.
const LONGEST_RULE_SHOWN: usize = 80;

pub fn complete(project: &Project, offset: usize) -> Completions<'_> {
    let cursor = Cursor::at(project, offset);
    let mut items = Vec::new();
    if !cursor.is_in_comment_or_path() {
        items = words(project, &cursor);
        items.extend(snippets(project, &cursor));
        put_typed_word_first(&mut items, cursor.typed);
    }
    Completions {
        replaced: cursor.typed_span,
        items,
    }
}

/// The cursor's line, split around the word that is being typed.
struct Cursor<'a> {
    line: usize,
    before: &'a str,
    tokens_before: Vec<Token>,
    typed: &'a str,
    typed_span: Span,
    after: &'a str,
}

impl<'a> Cursor<'a> {
    fn at(project: &'a Project, offset: usize) -> Self {
        let text = &project.source.text;
        let line = project.source.lines.line_of(offset);
        let line_span = project.source.line_span(line);
        let before = text[line_span.start()..offset].trim_end_matches(is_part_of_word);
        let typed_span = Span::new(line_span.start() + before.len(), offset);
        Self {
            line,
            before,
            tokens_before: tokens(before).collect(),
            typed: typed_span.of(text),
            typed_span,
            after: text.get(offset..line_span.end()).unwrap_or_default(),
        }
    }

    fn words_before(&self) -> Vec<&'a str> {
        self.tokens_before
            .iter()
            .map(|token| token.span.of(self.before))
            .collect()
    }

    fn is_in_comment_or_path(&self) -> bool {
        self.tokens_before
            .iter()
            .any(|token| token.kind == Kind::Comment || token.span.of(self.before).starts_with('"'))
    }

    fn follows_operand(&self) -> bool {
        self.tokens_before
            .last()
            .is_some_and(|token| matches!(token.kind, Kind::Word | Kind::Close))
    }
}

fn is_part_of_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

fn put_typed_word_first<'a>(items: &mut Vec<Item<'a>>, typed: &'a str) {
    if typed.is_empty() || items.is_empty() {
        return;
    }
    let known = items
        .iter()
        .position(|item| item.label == typed && item.snippet.is_none());
    let mut first = match known {
        Some(position) => items.remove(position),
        None => Item::new(ItemKind::Text, typed, "as typed"),
    };
    first.is_as_typed = true;
    items.insert(0, first);
}

/// The names, keywords and values that fit at the cursor.
fn words<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    let keyword = |word, meaning| Item::new(ItemKind::Keyword, word, meaning);
    let words_before = cursor.words_before();
    match words_before.as_slice() {
        [] if project.header.is_none() => {
            let mut items = vec![keyword(HEADER, "The header")];
            items.extend(nodes(project, cursor));
            items
        }
        ["#@"] => {
            let mut items = Vec::new();
            for directive in &KEYWORDS {
                items.push(keyword(directive.word, directive.meaning));
            }
            items.extend(nodes(project, cursor));
            items
        }
        ["#@", "set", .., name, "="] => setting_values(project, name),
        ["#@", "set", ..] => setting_names(),
        ["#@", "allow", ..] => lint_names(),
        ["#@", "data" | "network", ..] => Vec::new(),
        ["#@", "fixed"] => check_names(project, cursor),
        ["#@", "expect"] => vec![
            keyword("all", "Every fixed point, and there is one"),
            keyword("some", "At least one fixed point"),
            keyword("no", "No fixed point"),
        ],
        ["#@", "expect", count] if count.starts_with(|first: char| first.is_ascii_digit()) => {
            vec![keyword("fixed points", "")]
        }
        ["#@", .., "="] => vec![
            Item::new(ItemKind::Value, "0", "off"),
            Item::new(ItemKind::Value, "1", "on"),
        ],
        ["#@", "expect", "all" | "some" | "no"] | ["#@", .., "when"] => nodes(project, cursor),
        ["#@", "expect" | "fixed", ..] if cursor.follows_operand() => {
            if words_before.contains(&"when") {
                return Vec::new();
            }
            vec![keyword("when", "Judge the check with some nodes pinned")]
        }
        _ => nodes(project, cursor),
    }
}

fn setting_names() -> Vec<Item<'static>> {
    let mut items = Vec::new();
    for setting in SETTINGS.iter() {
        items.push(Item::new(ItemKind::Setting, setting.name, setting.meaning));
    }
    items
}

fn setting_values<'a>(project: &'a Project, name: &str) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    if let Some(setting) = SETTINGS.iter().find(|setting| setting.name == name) {
        for example in setting.examples {
            items.push(Item::new(ItemKind::Value, example, ""));
        }
    }
    if name == "cell-line" {
        for table in &project.data {
            for cell_line in &table.content.cell_lines {
                items.push(Item::new(ItemKind::Value, cell_line, ""));
            }
        }
    }
    items
}

/// The lints that `#@ allow` can silence.
fn lint_names() -> Vec<Item<'static>> {
    let mut items = Vec::new();
    for code in catalogue::all() {
        if code.severity != Severity::Error {
            items.push(Item::new(ItemKind::Value, code.name, code.severity.name()));
        }
    }
    items
}

/// The names of the `fixed` checks on other lines.
fn check_names<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for check in &project.checks {
        if let Some(name) = &check.name
            && check.line != cursor.line
        {
            let written = project.source.line(check.line);
            items.push(Item::new(ItemKind::Value, name, written));
        }
    }
    items
}

fn nodes<'a>(project: &'a Project, cursor: &Cursor) -> Vec<Item<'a>> {
    let network = &project.network;
    let typed = cursor.typed.to_ascii_lowercase();
    let mut items = Vec::new();
    for node in network.nodes() {
        let name = network.name(node);
        // The half-typed word is itself a node of the model, but not one that the user means.
        if !typed.is_empty() && project.node(node).definition.touches(cursor.typed_span) {
            continue;
        }
        if network.len() > MOST_NODES && !name.to_ascii_lowercase().contains(&typed) {
            continue;
        }
        items.push(Item::new(ItemKind::Node, name, node_detail(project, node)));
        if items.len() == MOST_NODES {
            break;
        }
    }
    items
}

fn node_detail(project: &Project, node: NodeId) -> &str {
    if project.is_input(node) {
        return "input";
    }
    if project.is_uncalibrated(node) {
        return "uncalibrated";
    }
    let (Some(line), Some(body)) = (project.node(node).rule_line, project.body(node)) else {
        return "";
    };
    let rule = body.span().of(project.source.line(line));
    if rule.len() > LONGEST_RULE_SHOWN {
        return "";
    }
    rule
}

/// Whole lines with blanks to fill in.
struct Snippet {
    label: &'static str,
    meaning: &'static str,
    text: &'static str,
}

impl Snippet {
    fn item(&self, text: &'static str) -> Item<'static> {
        Item {
            snippet: Some(text),
            ..Item::new(ItemKind::Snippet, self.label, self.meaning)
        }
    }
}

const MODEL_SNIPPET: Snippet = Snippet {
    label: "model",
    meaning: "New model",
    text: "targets, factors\n${1:Signal}, $1\n${2:Response}, $1$0",
};

const DIRECTIVE_SNIPPETS: &[Snippet] = &[
    Snippet {
        label: "activates",
        meaning: "Activating edge",
        text: "#@ ${1:A} -> ${2:B}",
    },
    Snippet {
        label: "inhibits",
        meaning: "Inhibiting edge",
        text: "#@ ${1:A} -| ${2:B}",
    },
    Snippet {
        label: "pin",
        meaning: "Hold a node at a value",
        text: "#@ pin ${1:A}=${2|1,0|}",
    },
    Snippet {
        label: "fixed",
        meaning: "Check for a fixed point",
        text: "#@ fixed ${1:name}: ${2:A}=${3|1,0|}",
    },
    Snippet {
        label: "expect",
        meaning: "Check the fixed points",
        text: "#@ expect ${1|all,some,no|} ${2:A}",
    },
    Snippet {
        label: "mutant",
        meaning: "Check a mutant",
        text: "#@ expect ${1|all,some,no|} ${2:A} when ${3:B}=${4|0,1|}",
    },
    Snippet {
        label: "count",
        meaning: "Check the number of fixed points",
        text: "#@ expect ${1:2} fixed points",
    },
    Snippet {
        label: "network",
        meaning: "Edges from a SIF file",
        text: "#@ network \"${1:prior.sif}\"",
    },
    Snippet {
        label: "data",
        meaning: "Time courses from a MIDAS table",
        text: "#@ data \"${1:course.csv}\"",
    },
];

/// A snippet writes a whole line, so it fits only on a line that has at most the marker so far.
fn snippets(project: &Project, cursor: &Cursor) -> Vec<Item<'static>> {
    let mut items = Vec::new();
    if !cursor.after.trim().is_empty() {
        return items;
    }
    let written = cursor.before.trim_start();
    if written.is_empty() && project.header.is_none() {
        items.push(MODEL_SNIPPET.item(MODEL_SNIPPET.text));
    }
    for snippet in DIRECTIVE_SNIPPETS {
        if written.is_empty() {
            items.push(snippet.item(snippet.text));
        } else if written == "#@" {
            items.push(snippet.item(snippet.text.trim_start_matches("#@")));
        } else if written.trim_end() == "#@" {
            items.push(snippet.item(snippet.text.trim_start_matches("#@ ")));
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::complete;
    use crate::ide::testing::with_cursor;

    fn model_with(line: &str) -> String {
        format!("targets, factors\nRas, EGF\n#@ fixed rest: Ras=0\n{line}\n")
    }

    /// What each item would insert.
    fn offered(line: &str) -> Vec<String> {
        let (document, offset) = with_cursor(&model_with(line));
        complete(document.project().unwrap(), offset)
            .items
            .iter()
            .map(|item| item.snippet.unwrap_or(item.label).to_owned())
            .collect()
    }

    fn offers(line: &str, text: &str) -> bool {
        offered(line).iter().any(|item| item == text)
    }

    #[test]
    fn each_place_gets_what_fits_there() {
        assert_eq!(offered("Raf, (Ras & !E$0"), ["E", "Ras", "Raf", "EGF"]);
        assert_eq!(offered("#@ expect all Ras when $0"), ["Ras", "EGF"]);
        assert_eq!(offered("#@ expect all Ras w$0"), ["w", "when"]);
        assert_eq!(offered("#@ expect $0"), ["all", "some", "no"]);
        assert_eq!(offered("#@ fixed $0"), ["rest"]);
        assert_eq!(offered("#@ set steps=3, weights=$0"), ["levels", "equal"]);
        assert!(offers("#@ set max-$0", "max-period"));
        assert!(offers("#@ p$0", "pin"));
        assert!(offered("Raf, Ras # see th$0").is_empty());
    }

    #[test]
    fn a_known_name_moves_to_the_front_and_is_offered_once() {
        assert_eq!(offered("EGFR, EGF$0"), ["EGF", "Ras", "EGFR"]);
    }

    #[test]
    fn the_first_choice_changes_nothing_at_any_key() {
        let lines = [
            "EGFR, EG",
            "Rb, !(Ra | ras) & Rasé",
            "pin, data",
            "#@ Ra -> E",
            "#@ fixed res: Ra=1 when E=0",
            "#@ expect 2 fixed points",
            "#@ set steps=2, binarise=0.5, weights=level",
        ];
        for line in lines {
            for (start, key) in line.char_indices() {
                if !key.is_alphanumeric() {
                    continue;
                }
                let typed = &line[..start + key.len_utf8()];
                let (document, offset) = with_cursor(&model_with(&format!("{typed}$0")));
                let completions = complete(document.project().unwrap(), offset);
                if let Some(first) = completions.items.first() {
                    let replaced = completions.replaced.of(&document.source().text);
                    assert_eq!((first.label, first.snippet), (replaced, None), "{typed}");
                    assert!(first.is_as_typed, "{typed}");
                }
            }
        }
    }

    #[test]
    fn a_snippet_is_offered_only_where_a_line_starts_and_writes_one_marker() {
        let blanks = "fixed ${1:name}: ${2:A}=${3|1,0|}";
        assert!(offers("fix$0", &format!("#@ {blanks}")));
        assert!(offers("#@ fix$0", blanks));
        assert!(offers("#@fix$0", &format!(" {blanks}")));
        for line in ["B, A$0", "#@ pin A$0", "A$0, Ras", "#@ A$0 -> Ras"] {
            let items = offered(line);
            assert!(!items.iter().any(|item| item.contains('$')), "{line}");
        }
    }
}

//! What could be typed at the cursor. It reads tokens, not the parsed line, which is usually broken.

use bnet_model::catalogue;
use bnet_model::project::{Project, SETTINGS};
use bnet_model::syntax::{HEADER, KEYWORDS, Kind, Token, tokens};
use bnet_model::text::{Severity, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Node,
    Keyword,
    Setting,
    Value,
}

#[derive(Debug)]
pub struct Item<'a> {
    pub label: &'a str,
    pub kind: ItemKind,
    pub detail: &'a str,
}

#[derive(Debug, Default)]
pub struct Completions<'a> {
    /// The part of a word that has been typed.
    pub replaced: Span,
    pub items: Vec<Item<'a>>,
    /// Whether typing on could bring up others.
    pub is_partial: bool,
}

/// Past this many nodes, only those that contain the typed text are sent.
const MOST_ITEMS: usize = 1000;

pub fn complete(project: &Project, offset: usize) -> Completions<'_> {
    let line = project.source.lines.line_of(offset);
    let start = project.source.line_span(line).start();
    let before = &project.source.text[start..offset];
    let typed = &before[before
        .trim_end_matches(|last: char| last.is_ascii_alphanumeric() || "_-".contains(last))
        .len()..];
    let earlier: Vec<Token> = tokens(&before[..before.len() - typed.len()]).collect();
    let mut completions = Completions {
        replaced: Span::new(offset - typed.len(), offset),
        ..Completions::default()
    };
    if earlier
        .iter()
        .any(|token| token.kind == Kind::Comment || token.span.of(before).starts_with('"'))
    {
        return completions;
    }
    let words: Vec<&str> = earlier.iter().map(|token| token.span.of(before)).collect();
    let items = &mut completions.items;
    let item = |kind| {
        move |(label, detail)| Item {
            label,
            kind,
            detail,
        }
    };
    let keyword = item(ItemKind::Keyword);
    let wants_nodes = match words.as_slice() {
        ["#@"] => {
            items.extend(
                KEYWORDS
                    .iter()
                    .map(|keyword| (keyword.word, keyword.meaning))
                    .map(keyword),
            );
            true
        }
        ["#@", "set", .., name, "="] => {
            let examples = SETTINGS
                .iter()
                .filter(|setting| setting.name == *name)
                .flat_map(|setting| setting.examples);
            let cell_lines = project
                .data
                .iter()
                .flat_map(|data| &data.content.cell_lines)
                .filter(|_| *name == "cell-line");
            items.extend(
                examples
                    .copied()
                    .chain(cell_lines.map(String::as_str))
                    .map(|value| (value, ""))
                    .map(item(ItemKind::Value)),
            );
            false
        }
        ["#@", "set", ..] => {
            items.extend(
                SETTINGS
                    .iter()
                    .map(|setting| (setting.name, setting.meaning))
                    .map(item(ItemKind::Setting)),
            );
            false
        }
        ["#@", "allow", ..] => {
            let lints = catalogue::all().filter(|code| code.severity != Severity::Error);
            items.extend(
                lints
                    .map(|code| (code.name, code.severity.name()))
                    .map(item(ItemKind::Value)),
            );
            false
        }
        ["#@", "fixed"] => {
            let named = project.checks.iter().filter(|check| check.line != line);
            let names = named.filter_map(|check| {
                Some((check.name.as_deref()?, project.source.line(check.line)))
            });
            items.extend(names.map(item(ItemKind::Value)));
            false
        }
        ["#@", "expect"] => {
            let claims = [
                ("all", "Every fixed point, and there is one"),
                ("some", "At least one fixed point"),
                ("no", "No fixed point"),
            ];
            items.extend(claims.map(keyword));
            false
        }
        ["#@", "expect", number] if number.starts_with(|first: char| first.is_ascii_digit()) => {
            items.push(keyword(("fixed points", "")));
            false
        }
        ["#@", .., "="] => {
            items.extend([("0", "off"), ("1", "on")].map(item(ItemKind::Value)));
            false
        }
        ["#@", "expect", "all" | "some" | "no"] | ["#@", "pin"] | ["#@", .., "when"] => true,
        ["#@", "expect" | "fixed", ..]
            if matches!(earlier[earlier.len() - 1].kind, Kind::Word | Kind::Close) =>
        {
            items.extend(
                (!words.contains(&"when"))
                    .then(|| keyword(("when", "Judge the check with some nodes pinned"))),
            );
            false
        }
        ["#@", "data" | "network", ..] => false,
        [] => {
            items.extend(
                project
                    .header
                    .is_none()
                    .then(|| keyword((HEADER, "The header"))),
            );
            true
        }
        _ => true,
    };
    if wants_nodes {
        add_nodes(project, typed, &mut completions);
    }
    completions
}

fn add_nodes<'a>(project: &'a Project, typed: &str, completions: &mut Completions<'a>) {
    let (network, typed) = (&project.network, typed.to_ascii_lowercase());
    completions.is_partial = network.len() > MOST_ITEMS;
    let nodes = network.nodes().filter(|&node| {
        // The half-typed word is itself a node, unless something else names it too.
        let is_being_typed =
            project.node(node).definition.touches(completions.replaced) && !typed.is_empty();
        !is_being_typed
            && (!completions.is_partial || network.name(node).to_ascii_lowercase().contains(&typed))
    });
    let item = |node| {
        let rule = project
            .node(node)
            .rule_line
            .zip(project.body(node))
            .map(|(line, body)| body.span().of(project.source.line(line)));
        let detail = match rule {
            _ if project.is_input(node) => "input",
            _ if project.is_uncalibrated(node) => "uncalibrated",
            Some(rule) if rule.len() <= 80 => rule,
            _ => "",
        };
        Item {
            label: network.name(node),
            kind: ItemKind::Node,
            detail,
        }
    };
    let items: Vec<Item> = nodes.take(MOST_ITEMS).map(item).collect();
    completions.items.extend(items);
}

#[cfg(test)]
mod tests {
    use crate::ide::testing::with_cursor;

    fn offered(line: &str) -> Vec<String> {
        let (document, offset) = with_cursor(&format!(
            "targets, factors\nRas, EGF\n#@ fixed rest: Ras=0\n{line}\n"
        ));
        super::complete(document.project().unwrap(), offset)
            .items
            .iter()
            .map(|item| item.label.to_owned())
            .collect()
    }

    #[test]
    fn each_place_gets_what_fits_there() {
        assert_eq!(offered("Raf, (Ras & !E$0"), ["Ras", "Raf", "EGF"]);
        assert_eq!(offered("#@ expect all Ras when $0"), ["Ras", "EGF"]);
        assert_eq!(offered("#@ expect all Ras w$0"), ["when"]);
        assert_eq!(offered("#@ expect $0"), ["all", "some", "no"]);
        assert_eq!(offered("#@ fixed $0"), ["rest"]);
        assert_eq!(offered("#@ set steps=3, weights=$0"), ["levels", "equal"]);
        assert!(offered("#@ set max-$0").contains(&"max-period".to_owned()));
        assert!(offered("#@ p$0").contains(&"pin".to_owned()));
        assert!(offered("Raf, Ras # see $0").is_empty());
    }
}

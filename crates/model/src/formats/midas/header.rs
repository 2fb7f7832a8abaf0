//! What each column of a MIDAS table is for.

use rustc_hash::FxHashMap;

use super::{Column, Midas, Treatment};
use crate::formats::codes::{BAD_COLUMN, IGNORED_COLUMN};
use crate::formats::spellings::Spellings;
use crate::text::{Span, names, quoted};

/// Where in a row each kind of field stands.
#[derive(Default)]
pub(super) struct Layout {
    /// The header's fields, up to the last named one.
    pub titles: Vec<Span>,
    pub cell_lines: Vec<(usize, String)>,
    pub treatments: Vec<usize>,
    pub times: Vec<usize>,
    /// For each measured column: its field, and those that may give its time, best first.
    pub measured: Vec<(usize, Vec<usize>)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    CellLine,
    Stimulus,
    Inhibitor,
    Time,
    SharedTime,
    Measurement,
}

pub(super) fn read(
    midas: &mut Midas,
    text: &str,
    fields: &[Span],
    is_node: &dyn Fn(&str) -> bool,
) -> Layout {
    let named = fields
        .iter()
        .rposition(|field| !field.of(text).is_empty())
        .map_or(0, |last| last + 1);
    let mut layout = Layout {
        titles: fields[..named].to_vec(),
        ..Layout::default()
    };
    let mut spellings = Spellings::default();
    let mut positions: FxHashMap<(Role, String), usize> = FxHashMap::default();
    for (position, &field) in fields[..named].iter().enumerate() {
        let title = field.of(text);
        let Some((role, spelling)) = classify(midas, text, title, is_node) else {
            continue;
        };
        if spelling.is_empty() {
            midas.diagnostics.push(BAD_COLUMN.at(
                field,
                format!("The column {} names nothing.", quoted(title)),
            ));
            continue;
        }
        let span = Span::within(text, spelling);
        let errors = midas.diagnostics.len();
        let name = match role {
            Role::CellLine => spelling.to_owned(),
            Role::SharedTime => String::new(),
            _ => spellings.map(spelling, span, &mut midas.diagnostics),
        };
        let first = *positions.entry((role, name.clone())).or_insert(position);
        if first != position {
            if midas.diagnostics.len() == errors {
                let message = format!(
                    "The column {} repeats an earlier one. Put replicates in rows.",
                    quoted(title)
                );
                midas.diagnostics.push(
                    BAD_COLUMN
                        .at(field, message)
                        .with_related(fields[first], "the earlier column"),
                );
            }
            continue;
        }
        let column = Column { name, span };
        match role {
            Role::CellLine => layout.cell_lines.push((position, column.name)),
            Role::Stimulus | Role::Inhibitor => {
                layout.treatments.push(position);
                midas.treatments.push(Treatment {
                    column,
                    is_inhibitor: role == Role::Inhibitor,
                });
            }
            Role::SharedTime => layout.times.push(position),
            Role::Time => {
                layout.times.push(position);
                midas.timed.push(column);
            }
            Role::Measurement => {
                layout.measured.push((position, Vec::new()));
                midas.measured.push(column);
            }
        }
    }
    for ((position, times), column) in layout.measured.iter_mut().zip(&midas.measured) {
        let keys = [
            (Role::Time, column.name.clone()),
            (Role::SharedTime, String::new()),
        ];
        times.extend(keys.iter().filter_map(|key| positions.get(key)));
        if times.is_empty() {
            let (title, own) = (
                quoted(fields[*position].of(text)),
                quoted(&format!("DA:{}", column.span.of(text))),
            );
            let message = format!("{title} has no time. Add a column {own} or `DA:ALL`.");
            midas
                .diagnostics
                .push(BAD_COLUMN.at(fields[*position], message));
        }
    }
    layout
}

/// A column's role and the name in it, or `None` if it is ignored.
fn classify<'a>(
    midas: &mut Midas,
    text: &str,
    title: &'a str,
    is_node: &dyn Fn(&str) -> bool,
) -> Option<(Role, &'a str)> {
    let (prefix, name) = title
        .split_once(':')
        .map_or(("", title), |(prefix, name)| (prefix, name.trim()));
    match prefix.to_ascii_uppercase().as_str() {
        "TR" => treatment(midas, name, is_node),
        "DA" if name.eq_ignore_ascii_case("ALL") => Some((Role::SharedTime, name)),
        "DA" => Some((Role::Time, name)),
        "DV" => Some((Role::Measurement, name)),
        "ID" => None,
        _ if title.is_empty() => None,
        _ => {
            let message = format!(
                "The column {} is ignored: it starts with none of `TR:`, `DA:`, `DV:` and `ID:`.",
                quoted(title)
            );
            midas
                .diagnostics
                .push(IGNORED_COLUMN.at(Span::within(text, title), message));
            None
        }
    }
}

fn treatment<'a>(
    midas: &mut Midas,
    title: &'a str,
    is_node: &dyn Fn(&str) -> bool,
) -> Option<(Role, &'a str)> {
    let (stem, suffix) = title.rsplit_once(':').unwrap_or((title, ""));
    let (name, role) = match suffix.trim().to_ascii_lowercase().as_str() {
        "cellline" | "celltype" | "cell type" | "cell line" => {
            return Some((Role::CellLine, stem.trim()));
        }
        "stimuli" | "stimulus" => (stem.trim(), Some(Role::Stimulus)),
        "inhibitors" | "inhibitor" => (stem.trim(), Some(Role::Inhibitor)),
        _ => (title, None),
    };
    let placeholder = stem.trim().to_ascii_uppercase();
    if matches!(
        placeholder
            .strip_prefix("NO")
            .map(|rest| rest.trim_start_matches('-')),
        Some("CYTO" | "INHIB" | "LIG")
    ) {
        return None;
    }
    let inhibited = name
        .strip_suffix('i')
        .filter(|target| !target.is_empty() && role != Some(Role::Stimulus));
    if let Some(target) = inhibited {
        let whole = names::legalised(name);
        let is_whole = is_node(&whole);
        midas.consulted.push((whole.into_owned(), is_whole));
        if !is_whole {
            return Some((Role::Inhibitor, target));
        }
    }
    Some((role.unwrap_or(Role::Stimulus), name))
}

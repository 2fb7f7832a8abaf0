//! Reads from the header of a MIDAS table what each column is for.

use rustc_hash::FxHashMap;

use super::{Column, Midas, Treatment};
use crate::formats::codes::{BAD_COLUMN, IGNORED_COLUMN};
use crate::formats::spellings::Spellings;
use crate::text::{Span, names, quoted};

/// The position in a row of each kind of field.
#[derive(Default)]
pub(super) struct Layout {
    /// The header's fields, up to the last that is not empty.
    pub titles: Vec<Span>,
    pub cell_lines: Vec<CellLineField>,
    /// One for each of [`Midas::treatments`].
    pub treatments: Vec<usize>,
    pub times: Vec<usize>,
    /// One for each of [`Midas::measured`].
    pub measured: Vec<MeasuredField>,
}

pub(super) struct CellLineField {
    pub position: usize,
    pub name: String,
}

pub(super) struct MeasuredField {
    pub position: usize,
    /// The fields that may give its time: first its own `DA:` column, then `DA:ALL`.
    pub time_positions: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// `TR:HepG2:CellLine`.
    CellLine,
    /// `TR:EGF`.
    Stimulus,
    /// `TR:MEKi`.
    Inhibitor,
    /// `DA:ERK`.
    Time,
    /// `DA:ALL`.
    SharedTime,
    /// `DV:ERK`.
    Measurement,
}

/// Adds the columns and their findings to `midas`. `is_node` says which names the model has.
pub(super) fn read(
    midas: &mut Midas,
    text: &str,
    fields: &[Span],
    is_node: &dyn Fn(&str) -> bool,
) -> Layout {
    // Spreadsheets often end each row with empty fields.
    let mut titles = fields.to_vec();
    while titles.last().is_some_and(|title| title.of(text).is_empty()) {
        titles.pop();
    }
    let title_count = titles.len();
    let mut reader = HeaderReader {
        midas,
        text,
        is_node,
        layout: Layout {
            titles,
            ..Layout::default()
        },
        spellings: Spellings::default(),
        positions: FxHashMap::default(),
    };
    for position in 0..title_count {
        reader.read_title(position);
    }
    reader.find_times_of_measurements();
    reader.layout
}

struct HeaderReader<'a> {
    midas: &'a mut Midas,
    text: &'a str,
    is_node: &'a dyn Fn(&str) -> bool,
    layout: Layout,
    spellings: Spellings,
    /// The position of each column so far, by its role and name.
    positions: FxHashMap<(Role, String), usize>,
}

impl<'a> HeaderReader<'a> {
    fn read_title(&mut self, position: usize) {
        let field = self.layout.titles[position];
        let title = field.of(self.text);
        let Some((role, spelling)) = self.classify(field) else {
            return;
        };
        let diagnostics = &mut self.midas.diagnostics;
        if spelling.is_empty() {
            let message = format!("The column {} names nothing.", quoted(title));
            diagnostics.push(BAD_COLUMN.at(field, message));
            return;
        }

        let span = Span::within(self.text, spelling);
        let earlier_findings = diagnostics.len();
        let name = match role {
            Role::CellLine => spelling.to_owned(),
            Role::SharedTime => String::new(),
            _ => self.spellings.legal_name(spelling, span, diagnostics),
        };
        let has_name_collision = diagnostics.len() > earlier_findings;
        let first_position = *self
            .positions
            .entry((role, name.clone()))
            .or_insert(position);
        if first_position == position {
            self.add_column(position, role, Column { name, span });
        } else if !has_name_collision {
            let title = quoted(title);
            let message =
                format!("The column {title} repeats an earlier one. Put replicates in rows.");
            let earlier = self.layout.titles[first_position];
            diagnostics.push(
                BAD_COLUMN
                    .at(field, message)
                    .with_related(earlier, "the earlier column"),
            );
        }
    }

    fn add_column(&mut self, position: usize, role: Role, column: Column) {
        match role {
            Role::CellLine => self.layout.cell_lines.push(CellLineField {
                position,
                name: column.name,
            }),
            Role::Stimulus | Role::Inhibitor => {
                self.layout.treatments.push(position);
                self.midas.treatments.push(Treatment {
                    column,
                    is_inhibitor: role == Role::Inhibitor,
                });
            }
            Role::SharedTime => self.layout.times.push(position),
            Role::Time => {
                self.layout.times.push(position);
                self.midas.timed.push(column);
            }
            Role::Measurement => {
                self.layout.measured.push(MeasuredField {
                    position,
                    time_positions: Vec::new(),
                });
                self.midas.measured.push(column);
            }
        }
    }

    /// A column's role and the name in its title, or `None` if the column is ignored.
    fn classify(&mut self, field: Span) -> Option<(Role, &'a str)> {
        let title = field.of(self.text);
        if title.is_empty() {
            return None;
        }
        let (prefix, rest) = title.split_once(':').unwrap_or(("", title));
        let name = rest.trim();
        match prefix.to_ascii_uppercase().as_str() {
            "TR" => self.classify_treatment(name),
            "DA" if name.eq_ignore_ascii_case("ALL") => Some((Role::SharedTime, name)),
            "DA" => Some((Role::Time, name)),
            "DV" => Some((Role::Measurement, name)),
            "ID" => None,
            _ => {
                let message = format!(
                    "The column {} is ignored: it starts with none of `TR:`, `DA:`, `DV:` and \
                     `ID:`.",
                    quoted(title)
                );
                self.midas
                    .diagnostics
                    .push(IGNORED_COLUMN.at(field, message));
                None
            }
        }
    }

    /// `title` is what follows `TR:`. It may end in a kind, as `MEKi:Inhibitors` does.
    fn classify_treatment(&mut self, title: &'a str) -> Option<(Role, &'a str)> {
        let (name, kind) = title.rsplit_once(':').unwrap_or((title, ""));
        let name = name.trim();
        match kind.trim().to_ascii_lowercase().as_str() {
            "cellline" | "celltype" | "cell type" | "cell line" => Some((Role::CellLine, name)),
            _ if is_placeholder(name) => None,
            "stimuli" | "stimulus" => Some((Role::Stimulus, name)),
            "inhibitors" | "inhibitor" => {
                Some((Role::Inhibitor, self.inhibited_node(name).unwrap_or(name)))
            }
            _ => match self.inhibited_node(title) {
                Some(node) => Some((Role::Inhibitor, node)),
                None => Some((Role::Stimulus, title)),
            },
        }
    }

    /// `MEK` for `MEKi`, unless the model has a node with the whole name, as it may for `Gli`.
    fn inhibited_node(&mut self, name: &'a str) -> Option<&'a str> {
        let without_i = name.strip_suffix('i').filter(|rest| !rest.is_empty())?;
        let whole_name = names::legalised(name).into_owned();
        let is_node = (self.is_node)(&whole_name);
        self.midas.consulted.push((whole_name, is_node));
        if is_node { None } else { Some(without_i) }
    }

    fn find_times_of_measurements(&mut self) {
        let shared_time = self.positions.get(&(Role::SharedTime, String::new()));
        for (field, column) in self.layout.measured.iter_mut().zip(&self.midas.measured) {
            let own_time = self.positions.get(&(Role::Time, column.name.clone()));
            field.time_positions.extend(own_time);
            field.time_positions.extend(shared_time);
            if field.time_positions.is_empty() {
                let title = self.layout.titles[field.position];
                let message = format!(
                    "{} has no time. Add a column {} or `DA:ALL`.",
                    quoted(title.of(self.text)),
                    quoted(&format!("DA:{}", column.span.of(self.text)))
                );
                self.midas.diagnostics.push(BAD_COLUMN.at(title, message));
            }
        }
    }
}

/// Whether a treatment only says that there is no cytokine, inhibitor or ligand, as `NO-LIG` does.
fn is_placeholder(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let Some(rest) = name.strip_prefix("NO") else {
        return false;
    };
    matches!(rest.trim_start_matches('-'), "CYTO" | "INHIB" | "LIG")
}

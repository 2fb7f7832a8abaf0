//! Changes to a model's `pin` lines.

use bnet_engine::network::{NodeValues, Pins};
use bnet_model::project::Project;
use bnet_model::syntax::{Directive, PinSyntax};
use bnet_model::text::Edit;

/// Edits after which the model has exactly the pins `wanted`. Each pin stays on its line, and new
/// ones join the last line.
pub(super) fn rewrite(project: &Project, wanted: &Pins) -> Vec<Edit> {
    let mut added = wanted.0.clone();
    added.retain(|node, _| !project.pins.contains_key(node));
    let mut new_pins = Vec::new();
    if !added.is_empty() {
        new_pins.push(project.describe_values(&added));
    }

    let mut edits = Vec::new();
    for (line, directive) in project.directives().rev() {
        let Directive::Pin(pins) = directive else {
            continue;
        };
        let (Some(first), Some(last)) = (pins.first(), pins.last()) else {
            continue;
        };
        let mut items = Vec::new();
        let mut is_changed = !new_pins.is_empty();
        for &pin in pins {
            let Some(replacement) = replacement(project, line, pin, wanted) else {
                items.push(pin.span().of(project.source.line(line)).to_owned());
                continue;
            };
            is_changed = true;
            if !replacement.is_empty() {
                items.push(project.describe_values(&replacement));
            }
        }
        items.append(&mut new_pins);
        if items.is_empty() {
            edits.push(project.remove_line(line));
        } else if is_changed {
            let list = project.locate(line, first.span().to(last.span()));
            edits.push(Edit::replace(list, items.join(", ")));
        }
    }
    edits.reverse();
    if !new_pins.is_empty() {
        edits.push(project.append([format!("#@ pin {}", new_pins.join(", "))]));
    }
    edits
}

/// The values to write in place of one item of a `pin` line, or `None` if it can stay. The name of
/// a condition gives way to what is left of its pins, since checks may rely on its definition.
fn replacement(
    project: &Project,
    line: usize,
    pin: PinSyntax,
    wanted: &Pins,
) -> Option<NodeValues> {
    let Some(written) = project.values_of_pin(line, pin) else {
        return Some(NodeValues::new());
    };
    let mut values = NodeValues::new();
    for node in written.keys() {
        if let Some(&value) = wanted.get(node) {
            values.insert(*node, value);
        }
    }
    (values != written).then_some(values)
}

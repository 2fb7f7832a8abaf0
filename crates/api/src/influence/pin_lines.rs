//! Changes to a model's `pin` lines.

use bnet_engine::network::{NodeId, NodeValues, Pins};
use bnet_model::project::Project;
use bnet_model::syntax::Directive;
use bnet_model::text::Edit;

/// Edits after which the model has exactly the pins `wanted`. Each pin stays on its line, and new
/// ones join the last line.
pub(super) fn rewrite(project: &Project, wanted: &Pins) -> Vec<Edit> {
    let mut new_pins = Vec::new();
    for (&node, &value) in wanted {
        if !project.pins.contains_key(&node) {
            new_pins.push(pin_text(project, node, value));
        }
    }
    let mut edits = Vec::new();
    for (line, directive) in project.directives().rev() {
        let Directive::Pin(assignments) = directive else {
            continue;
        };
        let (Some(first), Some(last)) = (assignments.first(), assignments.last()) else {
            continue;
        };
        let mut items = Vec::new();
        let mut is_changed = !new_pins.is_empty();
        for assignment in assignments {
            let node = project.node_at(line, assignment.node);
            match node.and_then(|node| wanted.get_key_value(&node)) {
                Some((_, &value)) if value == assignment.value => {
                    items.push(assignment.span.of(project.source.line(line)).to_owned());
                }
                Some((&node, &value)) => {
                    items.push(pin_text(project, node, value));
                    is_changed = true;
                }
                None => is_changed = true,
            }
        }
        items.append(&mut new_pins);
        if items.is_empty() {
            edits.push(project.remove_line(line));
        } else if is_changed {
            let list = project.locate(line, first.span.to(last.span));
            edits.push(Edit::replace(list, items.join(", ")));
        }
    }
    edits.reverse();
    if !new_pins.is_empty() {
        edits.push(project.append([format!("#@ pin {}", new_pins.join(", "))]));
    }
    edits
}

fn pin_text(project: &Project, node: NodeId, value: bool) -> String {
    project.network.describe(&NodeValues::from([(node, value)]))
}

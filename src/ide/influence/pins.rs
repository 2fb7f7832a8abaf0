//! Changes to a model's `pin` lines.

use super::wording::pin_text;
use bnet_engine::network::Pins;
use bnet_model::project::Project;
use bnet_model::syntax::Directive;
use bnet_model::text::Edit;

/// Edits after which the model has exactly the pins `wanted`. Each stays on its line, and new ones join the last.
pub fn rewrite(project: &Project, wanted: &Pins) -> Vec<Edit> {
    let network = &project.network;
    let new = wanted
        .iter()
        .filter(|(node, _)| !project.pins.contains_key(node));
    let mut new: Vec<String> = new
        .map(|(&node, &value)| pin_text(network, (node, value)))
        .collect();
    let mut edits = Vec::new();
    for (line, directive) in project.directives().rev() {
        let Directive::Pin(assignments) = directive else {
            continue;
        };
        let (Some(first), Some(last)) = (assignments.first(), assignments.last()) else {
            continue;
        };
        let (mut items, mut is_changed) = (Vec::new(), !new.is_empty());
        for assignment in assignments {
            let pin = project
                .node_at(line, assignment.node)
                .and_then(|node| Some((node, *wanted.get(&node)?)));
            if pin.is_some_and(|(_, value)| value == assignment.value) {
                items.push(assignment.span.of(project.source.line(line)).to_owned());
            } else {
                items.extend(pin.map(|pin| pin_text(network, pin)));
                is_changed = true;
            }
        }
        items.append(&mut new);
        if items.is_empty() {
            edits.push(project.remove_line(line));
        } else if is_changed {
            edits.push(Edit::replace(
                project.locate(line, first.span.to(last.span)),
                items.join(", "),
            ));
        }
    }
    edits.reverse();
    edits.extend((!new.is_empty()).then(|| project.append([format!("#@ pin {}", new.join(", "))])));
    edits
}

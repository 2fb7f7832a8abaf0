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

#[cfg(test)]
mod tests {
    use bnet_model::project::testing::project;
    use bnet_model::text::apply_edits;

    use crate::model::Model;

    const MODEL: &str = "A, I & J\nP_b1, A | P_b2\nP_b2, P_b1 & A\n#@ condition fed: I=1, J=1\n";

    /// The `pin` line after one node is pinned or unpinned. The other lines must not change.
    fn changed(line: &str, node: &str, value: Option<bool>) -> String {
        let text = format!("{MODEL}{line}\n");
        let change = Model::new(project(&text)).set_pin(node, value).unwrap();
        let new_text = apply_edits(&text, &change.edits);
        new_text.strip_prefix(MODEL).unwrap().trim().to_owned()
    }

    #[test]
    fn a_condition_or_a_level_stays_until_one_of_its_pins_changes() {
        let line = "#@ pin fed, P=2";
        assert_eq!(changed(line, "A", Some(true)), "#@ pin fed, P=2, A=1");
        assert_eq!(changed(line, "I", None), "#@ pin J=1, P=2");
        assert_eq!(changed(line, "I", Some(false)), "#@ pin I=0, J=1, P=2");
        assert_eq!(changed(line, "P_b2", Some(false)), "#@ pin fed, P=1");
        assert_eq!(changed(line, "P_b2", None), "#@ pin fed, P_b1=1");
        assert_eq!(changed("#@ pin fed, I=1", "I", None), "#@ pin J=1");
    }
}

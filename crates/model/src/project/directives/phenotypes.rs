//! Reads the brackets of an `expect phenotypes` line.

use std::collections::{BTreeMap, BTreeSet};

use super::DirectiveReader;
use crate::project::codes::CONTRADICTORY_VALUES;
use crate::syntax::codes::BAD_DIRECTIVE;
use crate::syntax::{PhenotypeSyntax, PhenotypeValue, PinSyntax};
use bnet_engine::checks::PhenotypeSet;
use bnet_engine::network::NodeId;

/// The nodes of one bracket. `None` oscillates.
type Values = BTreeMap<NodeId, Option<bool>>;

impl DirectiveReader<'_> {
    pub(super) fn read_phenotypes(
        &mut self,
        line: usize,
        brackets: &[PhenotypeSyntax],
    ) -> Option<PhenotypeSet> {
        let all_values = brackets.iter().flat_map(|bracket| &bracket.values);
        self.whole_nodes(line, all_values.map(|value| value.node()))?;

        let first = self.read_phenotype(line, &brackets[0])?;
        let mut phenotypes = BTreeSet::new();
        for bracket in brackets {
            let values = self.read_phenotype(line, bracket)?;
            let is_in_one_only =
                |node: &&NodeId| first.contains_key(node) != values.contains_key(node);
            if let Some(&node) = first.keys().chain(values.keys()).find(is_in_one_only) {
                let message = format!(
                    "Every phenotype must name the same nodes, but only one of this and the first \
                     has `{}`.",
                    self.project.network.name(node)
                );
                let span = self.project.locate(line, bracket.span);
                self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
                return None;
            }
            phenotypes.insert(values.into_values().collect());
        }
        Some(PhenotypeSet {
            nodes: first.into_keys().collect(),
            phenotypes: phenotypes.into_iter().collect(),
        })
    }

    fn read_phenotype(&mut self, line: usize, bracket: &PhenotypeSyntax) -> Option<Values> {
        let mut steady = Vec::new();
        let mut oscillating = Vec::new();
        for &value in &bracket.values {
            match value {
                PhenotypeValue::Steady(assignment) => steady.push(PinSyntax::Value(assignment)),
                PhenotypeValue::Oscillating(name) => oscillating.push(name),
            }
        }
        let mut values = Values::new();
        for (node, written) in self.read_values(line, &steady)?.0 {
            values.insert(node, Some(written.value));
        }
        for name in oscillating {
            let whole = self.whole_node(line, name)?;
            let span = self.project.locate(line, name);
            let name = &whole.name;
            if whole.has_levels() {
                let message = format!(
                    "`{name}` has levels, so say between which it moves, as in `{name}_b1=1, \
                     {name}_b2=~`."
                );
                self.diagnostics.push(BAD_DIRECTIVE.at(span, message));
                return None;
            }
            if values.entry(whole.parts[0]).or_default().is_some() {
                let message =
                    format!("`{name}` is given both a value and `~`. Remove one of them.");
                self.diagnostics
                    .push(CONTRADICTORY_VALUES.at(span, message));
                return None;
            }
        }
        Some(values)
    }
}

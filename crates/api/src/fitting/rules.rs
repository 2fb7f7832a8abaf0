//! Fitted functions as the text of rules.

use super::{Fitted, Plan, Refusal, Scope};
use bnet_engine::calibration::{Fit, Unknown, Weights};
use bnet_engine::logic::Function;
use bnet_engine::network::{Network, NodeId};
use bnet_model::text::{listed, plural, quoted};

const LISTED_NODES: usize = 5;
const POLYNOMIAL_TERMS: usize = 8;
const LISTED_COMBINATIONS: usize = 4;
const MAX_COMBINATIONS: usize = 1024;

impl Plan<'_> {
    /// The expression of a function of an unknown's regulators; as it is written, if it is the written one.
    pub fn expression(&self, unknown: &Unknown, function: &Function) -> Result<String, Refusal> {
        if unknown.written.as_ref() == Some(function) {
            return Ok(self.written_expression(unknown.node).to_owned());
        }
        self.formula(unknown, function)
    }

    pub fn formula(&self, unknown: &Unknown, function: &Function) -> Result<String, Refusal> {
        let network = &self.project.network;
        let too_long = |_| {
            Refusal::Impossible(format!(
                "The fitted rule of `{}` is too long to write.",
                network.name(unknown.node)
            ))
        };
        Ok(function
            .short_formula()
            .map_err(too_long)?
            .text(|at| network.name(unknown.regulators[at].0)))
    }

    /// A node without a rule keeps its value.
    pub fn written_expression(&self, node: NodeId) -> &str {
        let project = self.project;
        match project.node(node).rule_line.zip(project.body(node)) {
            Some((line, body)) => body.span().of(project.source.line(line)),
            None => project.network.name(node),
        }
    }

    /// The wanted rules that a fit adds or changes.
    pub fn changes(&self, fit: &Fit) -> Result<Vec<(NodeId, String)>, Refusal> {
        let fitted = self
            .wanted()
            .map(|(_, unknown)| (unknown, &*fit.network.rule(unknown.node).function));
        let changed =
            fitted.filter(|&(unknown, function)| unknown.written.as_ref() != Some(function));
        changed
            .map(|(unknown, function)| Ok((unknown.node, self.expression(unknown, function)?)))
            .collect()
    }

    /// What a calibration changed, and what that did to the fit.
    pub fn verdict(
        &self,
        Fitted {
            calibration,
            before,
        }: &Fitted,
    ) -> String {
        let (network, fit) = (&self.project.network, &calibration.fit);
        let is_changed = |unknown: &&Unknown| {
            unknown.written.as_ref() != Some(&fit.network.rule(unknown.node).function)
        };
        let wanted = || self.wanted().map(|(_, unknown)| unknown);
        let changed: Vec<String> = wanted()
            .filter(is_changed)
            .map(|unknown| quoted(network.name(unknown.node)))
            .collect();
        let action = match (&changed[..], &wanted().collect::<Vec<_>>()[..]) {
            ([], _) if !calibration.optimal => {
                "Nothing better than what is written was found in time".to_owned()
            }
            ([], _) if self.scope == Scope::Repair => "No rule needs to change".to_owned(),
            ([], [only]) => format!(
                "The rule of `{}` already fits best, so it is left alone",
                network.name(only.node)
            ),
            ([], _) => "The written rules already fit best, so they are left alone".to_owned(),
            _ if self.scope == Scope::Repair => {
                format!("Repaired {}", listed(&changed, LISTED_NODES))
            }
            _ => format!("Fitted {}", listed(&changed, LISTED_NODES)),
        };
        let earlier = before
            .as_ref()
            .filter(|_| !changed.is_empty())
            .map(|before| format!(" (before: {} missed)", before.cost.mismatches()));
        let checks = self.problem().checks.len();
        let effects = [
            (self.data.size() > 0).then(|| self.describe_fit(fit) + &earlier.unwrap_or_default()),
            (checks > 0).then(|| format!("passes {}", plural(checks, "check"))),
        ];
        let helpers = self.problem().unknowns.len() - wanted().count();
        let model = match helpers {
            0 => "the model".to_owned(),
            _ => format!(
                "with {} fitted too, the model",
                plural(helpers, "uncalibrated node")
            ),
        };
        let proof = match calibration.optimal {
            true if changed.is_empty() => "",
            true if self.scope == Scope::Repair => " No repair changes fewer rules.",
            true => " This fit is optimal.",
            false => " This is the best found, not proven optimal.",
        };
        let constant = wanted()
            .filter(|unknown| {
                fit.network
                    .rule(unknown.node)
                    .function
                    .as_constant()
                    .is_some()
            })
            .count();
        let is_mostly_constant = self.problem().options.weights == Weights::Equal
            && constant > 1
            && 2 * constant > wanted().count();
        let advice = if is_mostly_constant {
            " Most rules are constant; `weights=levels` counts that against a fit."
        } else {
            ""
        };
        format!(
            "{action}: {model} {}.{proof}{advice}",
            effects
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" and ")
        )
    }
}

/// The first terms of a fitted function's Zhegalkin polynomial.
pub fn polynomial(network: &Network, unknown: &Unknown, function: &Function) -> Option<String> {
    Some(
        function
            .zhegalkin(POLYNOMIAL_TERMS)
            .ok()?
            .text(|at| network.name(unknown.regulators[at].0)),
    )
}

/// The input combinations at which `open` is true, as in `A=1 B=0, C=1`. A regulator left out may have either value.
pub fn open_combinations(network: &Network, unknown: &Unknown, open: &Function) -> String {
    let Ok(cubes) = open.cover(true, MAX_COMBINATIONS) else {
        return "too many to list".to_owned();
    };
    let value = |&(at, on): &(usize, bool)| {
        format!(
            "{}={}",
            network.name(unknown.regulators[at].0),
            u8::from(on)
        )
    };
    let combination = |cube: &Vec<(usize, bool)>| match cube.as_slice() {
        [] => "all".to_owned(),
        values => values.iter().map(value).collect::<Vec<_>>().join(" "),
    };
    listed(cubes.iter().map(combination), LISTED_COMBINATIONS)
}

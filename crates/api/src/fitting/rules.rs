//! Fitted functions as the text of rules.

use super::{Fitted, Plan, Refusal, Scope};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Fit, Unknown, Weights};
use bnet_engine::checks::{Judge, Verdict};
use bnet_engine::completeness::Completeness;
use bnet_engine::logic::Function;
use bnet_engine::network::{Network, NodeId};
use bnet_model::text::{listed, plural, quoted};

const LISTED_NODES: usize = 5;
const POLYNOMIAL_TERMS: usize = 8;
const LISTED_COMBINATIONS: usize = 4;
const MAX_COMBINATIONS: usize = 1024;
/// The most work on judging the checks of a model that gets only some of the fitted rules.
const JUDGING_WORK: u64 = WORK_PER_SECOND;

/// The checks that may not hold once the wanted rules are written, because other uncalibrated nodes
/// were fitted too and still have no rule. Each is a place in `Project::checks`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SavedChecks {
    pub failing: Vec<usize>,
    /// The budget ended before these were judged.
    pub unknown: Vec<usize>,
}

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

    /// Judges the checks on the model as it is with the wanted rules of `fitted`, and no others.
    pub fn judge_saved_model(&self, fitted: &Network, budget: &Budget) -> SavedChecks {
        let mut saved_checks = SavedChecks::default();
        let checks = &self.problem().checks;
        if checks.is_empty() || self.left_uncalibrated().is_empty() {
            return saved_checks;
        }
        let rules = self
            .wanted()
            .map(|(_, unknown)| (unknown.node, fitted.rule(unknown.node).clone()));
        let saved = self.project.network.with_rules(rules);
        let budget = budget.with_work_limit(JUDGING_WORK);
        let mut judge = Judge::new(&saved);
        for (index, check) in checks.iter().enumerate() {
            match judge.judge(check, &budget) {
                Ok(Verdict::Holds) => {}
                Ok(_) => saved_checks.failing.push(index),
                Err(_) => saved_checks.unknown.push(index),
            }
        }
        saved_checks
    }

    /// The nodes that are fitted along with the wanted ones, but whose rules are not written.
    fn left_uncalibrated(&self) -> Vec<NodeId> {
        let unknowns = self.problem().unknowns.iter();
        let others = unknowns.filter(|unknown| !unknown.wanted);
        others.map(|unknown| unknown.node).collect()
    }

    /// What is true of the model that gets only the wanted rules, as sentences after a space.
    fn describe_saved_model(&self, saved_checks: &SavedChecks) -> String {
        let project = self.project;
        let nodes = self.left_uncalibrated();
        if nodes.is_empty() {
            return String::new();
        }
        let names = nodes.iter().map(|&node| quoted(project.network.name(node)));
        let mut text = format!(" No rule is written for {}", listed(names, LISTED_NODES));
        let quote = |&index: &usize| {
            let span = project.code_span(project.checks[index].line);
            quoted(span.of(&project.source.text))
        };
        let SavedChecks { failing, unknown } = saved_checks;
        let checks = self.problem().checks.len();
        if !failing.is_empty() {
            text += &format!(
                ", so the model fails {} until all nodes are calibrated: {}",
                plural(failing.len(), "check"),
                listed(failing.iter().map(quote), LISTED_NODES)
            );
        } else if checks > 0 && unknown.is_empty() {
            text += &format!("; even so, the model passes {}", plural(checks, "check"));
        }
        text.push('.');
        if !unknown.is_empty() {
            let checks = plural(unknown.len(), "check");
            text += &format!(" The judging was cut short, so {checks} may fail.");
        }
        text
    }

    /// What a calibration changed, and what that did to the fit.
    pub fn verdict(&self, fitted: &Fitted) -> String {
        let calibration = &fitted.calibration;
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
        let is_before_proven = fitted.before_completeness.is_complete();
        let earlier = match fitted.before.as_ref().map(|fit| fit.cost.mismatches()) {
            _ if changed.is_empty() => String::new(),
            Some(missed) if is_before_proven => format!(" (before: {missed} missed)"),
            Some(missed) => format!(" (before: {missed} missed, best found)"),
            None if is_before_proven => String::new(),
            None => " (before: unknown)".to_owned(),
        };
        let (checks, others) = (self.problem().checks.len(), self.left_uncalibrated().len());
        let mut effects = Vec::new();
        if self.data.size() > 0 {
            effects.push(self.describe_fit(fit) + &earlier);
        }
        if checks > 0 && others == 0 {
            effects.push(format!("passes {}", plural(checks, "check")));
        }
        let effects = effects.join(" and ");
        let along = format!("with {} fitted too", plural(others, "uncalibrated node"));
        let outcome = if others == 0 {
            format!("{action}: the model {effects}.")
        } else if effects.is_empty() {
            format!("{action}, {along}.")
        } else {
            format!("{action}: {along}, the model {effects}.")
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
        let tie_break = match calibration.tie_break {
            _ if !calibration.optimal => "",
            Completeness::Complete => "",
            Completeness::Time => {
                " The choice among equally good networks was stopped early, so another may be \
                simpler or nearer to the written rules, and a longer run may choose it."
            }
            _ => {
                " The choice among equally good networks reached its work limit, so another may \
                be simpler or nearer to the written rules."
            }
        };
        let saved_model = self.describe_saved_model(&fitted.saved_checks);
        format!("{outcome}{proof}{tie_break}{saved_model}{advice}")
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

//! A project as a calibration problem, and fitted rules as edits.

mod blame;
mod comparison;
mod data;
mod prediction;
mod refusal;
mod rules;
mod validation;

use std::sync::OnceLock;
use std::thread;

pub use blame::{Blame, Contradiction};
pub use data::{Course, Data, DataTable};
pub use prediction::{Accuracy, Checks, HeldOutScore, Repeats, Training, predict};
pub use refusal::Refusal;
pub use rules::{SavedChecks, open_combinations, polynomial};
pub use validation::{KeptRules, Validation, ValidationQuestion, Variant, cross_validate};

use bnet_engine::budget::Budget;
use bnet_engine::calibration::{
    self, Calibration, Failure, Fit, MAX_REGULATORS, Options, Problem, Start, Unknown, Weights,
};
use bnet_engine::completeness::Completeness;
use bnet_engine::logic::{Builder, Function, Sign};
use bnet_engine::network::NodeId;
use bnet_model::project::{Project, Settings};
use bnet_model::text::plural;
use comparison::{Comparison, best_fit};

/// The rules to fit. Uncalibrated nodes are fitted in any case, and inputs never.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    Uncalibrated,
    /// Only these are written.
    Nodes(Vec<NodeId>),
    All,
    /// As few as make every check hold.
    Repair,
    /// No rule is to be written and no check kept: the question is how well the model fits as it stands.
    AsWritten,
}

pub struct Plan<'a> {
    pub project: &'a Project,
    pub data: Data,
    pub scope: Scope,
    settings: Settings,
    asked: Problem,
    /// The problem without a default `max-period` that could not be met.
    lifted: OnceLock<Problem>,
}

/// A calibration, beside the fit that the written rules had.
pub struct Fitted<'a> {
    pub calibration: Calibration<'a>,
    /// `None` when no written rule was open to change, or their fit was not found.
    pub before: Option<Fit>,
    /// After a cut, `before` is missing or may overstate what the written rules cost.
    pub before_completeness: Completeness,
    pub saved_checks: SavedChecks,
}

impl<'a> Plan<'a> {
    /// With the project's own data and settings.
    pub fn of(project: &'a Project, scope: Scope) -> Result<Self, Refusal> {
        let data = Data::read(project, DataTable::all_of(project), &project.settings)?;
        Self::new(project, data, project.settings.clone(), scope)
    }

    pub fn new(
        project: &'a Project,
        data: Data,
        settings: Settings,
        scope: Scope,
    ) -> Result<Self, Refusal> {
        let network = &project.network;
        if let Scope::Nodes(nodes) = &scope
            && let Some(&input) = nodes.iter().find(|&&node| project.is_input(node))
        {
            return Err(Refusal::input(network.name(input)));
        }
        let is_wanted = |node: NodeId| match &scope {
            Scope::Uncalibrated => project.is_uncalibrated(node),
            Scope::Nodes(nodes) => nodes.contains(&node),
            Scope::All => !project.is_input(node),
            Scope::Repair => {
                !project.is_input(node) && project.regulators(node).len() <= MAX_REGULATORS
            }
            Scope::AsWritten => false,
        };
        let fitted = network
            .nodes()
            .filter(|&node| is_wanted(node) || project.is_uncalibrated(node));
        let unknowns = fitted
            .map(|node| unknown(project, node, is_wanted(node), &settings, &scope))
            .collect();
        // A repair may keep a rule that is already past the bound.
        let written_degrees = || {
            let written = network.nodes().filter(|&node| {
                scope == Scope::Repair && is_wanted(node) && project.body(node).is_some()
            });
            written
                .map(|node| &network.rule(node).function)
                .map(|rule| {
                    rule.zhegalkin(0)
                        .map_or(rule.arity(), |polynomial| polynomial.degree)
                })
        };
        let options = Options {
            max_steps: settings.max_steps.unwrap_or(Options::PUBLISHED.max_steps),
            // A repair must not change further rules only to meet a demand that nobody made.
            max_period: settings.max_period.unwrap_or(if scope == Scope::Repair {
                0
            } else {
                Options::PUBLISHED.max_period
            }),
            max_degree: settings
                .max_degree
                .map(|bound| written_degrees().fold(bound, usize::max)),
            start: settings
                .start
                .unwrap_or_else(|| Start::suited_to(&data.conditions)),
            weights: settings.weights.unwrap_or(Weights::Equal),
            ..Options::PUBLISHED
        };
        let kept_checks = project.checks.iter().filter(|_| scope != Scope::AsWritten);
        let checks = kept_checks.map(|line| line.check.clone()).collect();
        let asked = Problem {
            network: network.clone(),
            unknowns,
            conditions: data.conditions.clone(),
            checks,
            options,
        };
        Ok(Self {
            project,
            data,
            scope,
            settings,
            asked,
            lifted: OnceLock::new(),
        })
    }

    pub fn without_checks(mut self) -> Self {
        self.asked.checks.clear();
        self
    }

    /// The problem that was solved, or else the one to be tried first.
    pub fn problem(&self) -> &Problem {
        self.lifted.get().unwrap_or(&self.asked)
    }

    /// The unknowns whose rules are to be written, each with its place among all.
    pub fn wanted(&self) -> impl Iterator<Item = (usize, &Unknown)> {
        self.asked
            .unknowns
            .iter()
            .enumerate()
            .filter(|(_, unknown)| unknown.wanted)
    }

    /// Refuses when there is no rule to fit, or nothing to fit it to.
    pub fn ensure_work(&self) -> Result<(), Refusal> {
        if self.wanted().next().is_none() {
            return Err(Refusal::no_unknown(self.project));
        }
        if self.data.size() == 0 && self.asked.checks.is_empty() {
            return Err(Refusal::no_evidence(&self.data));
        }
        Ok(())
    }

    pub fn calibrate(&self, budget: &Budget) -> Result<Fitted<'_>, Refusal> {
        self.ensure_work()?;
        let (mut calibration, written) =
            self.attempt(budget, |problem| self.search_and_compare(problem, budget))?;
        // A search cut short may not even have reached what was there already.
        let rank = |fit: &Fit| fit.cost.objective(self.asked.options.weights);
        if !calibration.optimal
            && written.meets_constraints
            && let Some(before) = &written.fit
            && rank(before) <= rank(&calibration.fit)
        {
            calibration.fit = before.clone();
        }
        Ok(Fitted {
            saved_checks: self.judge_saved_model(&calibration.fit.network, budget),
            calibration,
            before: written.fit,
            before_completeness: written.completeness,
        })
    }

    /// The written rules are scored on a thread of their own, so that neither job takes time from
    /// the other.
    fn search_and_compare<'p>(
        &self,
        problem: &'p Problem,
        budget: &Budget,
    ) -> Result<(Calibration<'p>, Comparison), Failure> {
        let scoring = budget.child();
        let judging = scoring.child();
        thread::scope(|scope| {
            let comparison = scope.spawn(|| Comparison::new(problem, &scoring, &judging));
            let outcome = if self.scope == Scope::Repair {
                calibration::repair(problem, budget)
            } else {
                calibration::calibrate(problem, budget)
            };
            match &outcome {
                Err(_) => scoring.cancel(),
                Ok(calibration) if calibration.optimal => judging.cancel(),
                Ok(_) => {}
            }
            let comparison = comparison.join().expect("scoring does not panic");
            Ok((outcome?, comparison))
        })
    }

    /// The best fit, and whether it is proven best. Unlike [`Self::calibrate`] it needs no rule to fit.
    pub fn fit(&self, budget: &Budget) -> Result<calibration::Score, Refusal> {
        self.attempt(budget, |problem| best_fit(problem, budget))
    }

    /// Does some work on the problem; and again without the default `max-period`, if that cannot be met.
    pub fn attempt<'s, T>(
        &'s self,
        budget: &Budget,
        work: impl Fn(&'s Problem) -> Result<T, Failure>,
    ) -> Result<T, Refusal> {
        let mut outcome = work(self.problem());
        let may_lift = self.settings.max_period.is_none() && self.problem().options.max_period > 0;
        if may_lift
            && !self.asked.conditions.is_empty()
            && matches!(outcome, Err(Failure::Infeasible))
        {
            let options = Options {
                max_period: 0,
                ..self.asked.options
            };
            outcome = work(self.lifted.get_or_init(|| Problem {
                options,
                ..self.asked.clone()
            }));
        }
        outcome.map_err(|failure| self.refusal(failure, budget))
    }

    /// The settings in force, by name.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let options = self.problem().options;
        let mut pairs = vec![
            ("start", options.start.to_string()),
            ("weights", options.weights.to_string()),
            ("max-steps", options.max_steps.to_string()),
            ("max-period", options.max_period.to_string()),
        ];
        pairs.extend(
            options
                .max_degree
                .map(|degree| ("max-degree", degree.to_string())),
        );
        pairs.extend(
            self.settings
                .ignore_signs
                .filter(|&on| on)
                .map(|on| ("ignore-signs", on.to_string())),
        );
        pairs.extend(
            self.settings
                .binarise
                .map(|choice| ("binarise", choice.to_string())),
        );
        pairs.extend(
            self.settings
                .cell_line
                .clone()
                .map(|name| ("cell-line", name)),
        );
        if self.settings.stimuli.is_some() || self.data.has_regulated_stimuli() {
            let stimuli = self.settings.stimuli.unwrap_or_default();
            pairs.push(("stimuli", stimuli.to_string()));
        }
        pairs
    }

    /// `start=free, weights=levels, ...`.
    pub fn describe_settings(&self) -> String {
        describe_settings(&self.settings())
    }

    /// A sentence, if the default `max-period` had to be given up.
    pub fn lifted_period(&self) -> Option<String> {
        let period = self.lifted.get().map(|_| self.asked.options.max_period)?;
        Some(format!(
            "The rules that are kept cannot end every run within the default max-period={period}, so it was lifted."
        ))
    }

    /// `misses 3 of 140 measurements`.
    pub fn describe_fit(&self, fit: &Fit) -> String {
        let measurements = plural(self.data.size(), "measurement");
        match fit.cost.mismatches() {
            0 => format!("matches all {measurements}"),
            missed => format!("misses {missed} of {measurements}"),
        }
    }
}

/// Settings as one line: `start=free, weights=levels, ...`.
pub fn describe_settings(settings: &[(&str, String)]) -> String {
    let pairs = settings
        .iter()
        .map(|(name, value)| format!("{name}={value}"));
    pairs.collect::<Vec<_>>().join(", ")
}

fn unknown(
    project: &Project,
    node: NodeId,
    wanted: bool,
    settings: &Settings,
    scope: &Scope,
) -> Unknown {
    // The names in the rule come first, in the order of its function's variables.
    let sources: Vec<NodeId> = project
        .regulators(node)
        .into_iter()
        .map(|edge| edge.source)
        .collect();
    let written = project.body(node).map(|_| {
        let mut builder = Builder::unlimited();
        let root = builder.import(&project.network.rule(node).function);
        builder.finish(root, sources.len())
    });
    let effects = written
        .as_ref()
        .filter(|_| *scope == Scope::Repair)
        .map(Function::effects);
    let regulator = |(at, &source): (usize, &NodeId)| {
        let declared = project
            .node(node)
            .declared
            .iter()
            .find(|edge| edge.source == source)
            .map(|edge| edge.sign);
        // A repair may keep a rule that already goes against a sign.
        let is_obeyed = |sign: &Sign| {
            effects
                .as_ref()
                .is_none_or(|effects| effects[at].is_none() || effects[at].sign() == *sign)
        };
        (
            source,
            declared
                .filter(|_| settings.ignore_signs != Some(true))
                .filter(is_obeyed)
                .unwrap_or(Sign::Unknown),
        )
    };
    Unknown {
        node,
        regulators: sources.iter().enumerate().map(regulator).collect(),
        written,
        wanted,
    }
}

//! `bnet calibrate`.

use std::io::Write;
use std::mem::ManuallyDrop;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::inputs::{Inputs, settings_json};
use super::save::{NetworkFolder, Template};
use crate::cli::console::{Console, Values};
use crate::cli::exchange::plot::Plot;
use crate::cli::{Outcome, interrupt};
use bnet_api::fitting::{Fitted, Plan, Scope, open_combinations, polynomial};
use bnet_api::pictures::plot;
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{self, Calibration, Decision, Solutions, Unknown, Weights};
use bnet_engine::logic::Function;
use bnet_model::output::is_stream;
use bnet_model::text::plural;

/// Alternatives of one rule are counted up to this many.
const ALTERNATIVES: usize = 100;
/// What the table spends, unasked, on finding what the data decide.
const DECISION_WORK: u64 = 3 * WORK_PER_SECOND;

/// Fit rules to time courses and checks (gives up after 60 s unless --timeout says otherwise)
#[derive(clap::Args)]
pub struct Calibrate {
    #[command(flatten)]
    inputs: Inputs,
    /// Change the fewest rules that make every check hold
    #[arg(long, conflicts_with_all = ["node", "all", "ignore_checks", "solutions", "decided", "wcnf"])]
    repair: bool,
    /// List up to this many distinct, equally good networks
    #[arg(long, value_name = "K", default_value = "1")]
    solutions: NonZeroUsize,
    /// Say which rules the data decide in JSON too, and however long it takes
    #[arg(long)]
    decided: bool,
    /// Write the model with its new rules to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write each network as a model in this folder: network-1.bnet and so on
    #[arg(long, value_name = "FOLDER")]
    output_dir: Option<PathBuf>,
    /// Write the problem for any MaxSAT solver, instead of solving it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["solutions", "decided", "output", "output_dir", "plot"])]
    wcnf: Option<PathBuf>,
    #[command(flatten)]
    plot: Plot,
}

struct Answer<'a> {
    plan: &'a Plan<'a>,
    fitted: Fitted<'a>,
    solutions: Solutions,
    /// The text of each of `solutions.functions`.
    expressions: Vec<Vec<String>>,
    /// For each unknown, where it was asked for and found in time.
    decisions: Vec<Option<Decision>>,
}

impl Calibrate {
    pub fn run(self, console: &mut Console) -> Outcome {
        let project = self.inputs.project()?;
        let scope = if self.repair {
            Scope::Repair
        } else {
            self.inputs.scope(&project)?
        };
        let plan = self.inputs.plan(&project, scope, console)?;
        if let Some(path) = &self.wcnf {
            let budget = self.inputs.budget(console, "Calibrating");
            return write_wcnf(&plan, path, &budget, console);
        }
        let mut folder = None;
        if let Some(path) = &self.output_dir {
            let most = self.solutions.get();
            folder = Some(NetworkFolder::new(
                path,
                most,
                &plan,
                &self.inputs,
                console,
            )?);
        }
        let mut model = None;
        if let Some(path) = &self.output {
            model = Some((path, Template::new(&plan, &self.inputs, path)?));
            console.plan_model_output(path, &self.inputs.file, &project.source)?;
        }
        self.plot.plan(console)?;
        let budget = self.inputs.budget(console, "Calibrating");
        // Freeing the solver clause by clause takes a tenth of a short run, and the process is about to end.
        let mut answer = ManuallyDrop::new(Answer::new(&plan, self.solutions.get(), &budget)?);
        if self.decided || !console.wants_json {
            answer.decide(&if self.decided {
                budget
            } else {
                budget.with_work_limit(DECISION_WORK)
            });
        }
        let fit = &answer.fitted.calibration.fit;
        let title = || format!("Data against the fitted run ({})", plan.describe_settings());
        self.plot.save(console, || {
            plot::fit(
                &title(),
                &fit.network,
                &plot::Course::all(&plan.data, &fit.runs),
            )
        });
        let mut saved = Vec::new();
        if let Some((path, template)) = &model
            && template.save(path, plan.changes(fit)?, console)
        {
            saved.push(path.as_path());
        }
        if let Some(folder) = &folder
            && answer.save_all(folder, console)
        {
            saved.push(folder.path);
        }
        plan.lifted_period()
            .iter()
            .for_each(|sentence| console.note(format_args!("note: {sentence}")));
        if console.wants_json {
            return answer.json(self.decided, console);
        }
        answer.table(console)?;
        answer.summary(self.solutions.get(), console)?;
        for path in saved {
            console.say_saved(path)?;
        }
        if model.is_none() && folder.is_none() && !plan.changes(fit)?.is_empty() {
            console.note("note: no file was changed; `-o FILE` writes the model with these rules");
        }
        Ok(())
    }
}

fn write_wcnf(plan: &Plan, path: &Path, budget: &Budget, console: &mut Console) -> Outcome {
    plan.ensure_work()?;
    console.plan_output(Some(path))?;
    let text = plan.attempt(budget, |problem| calibration::wcnf(problem, budget))?;
    let is_saved = console.save(path, text);
    if console.wants_json {
        return console
            .json(json!({"wcnf": path.to_string_lossy(), "settings": settings_json(plan)}));
    }
    if is_saved && !is_stream(path) {
        writeln!(console, "Settings: {}", plan.describe_settings())?;
        console.say_saved(path)?;
    }
    Ok(())
}

impl<'a> Answer<'a> {
    fn new(plan: &'a Plan, limit: usize, budget: &Budget) -> Outcome<Self> {
        let mut fitted = plan.calibrate(budget)?;
        let Calibration { fit, optima, .. } = &mut fitted.calibration;
        let unknowns = &plan.problem().unknowns;
        let solutions = match optima.as_mut().filter(|_| limit > 1) {
            Some(optima) => optima
                .enumerate(fit, limit, budget)
                .map_err(|failure| plan.refusal(failure, budget))?,
            None => Solutions::only(unknowns, fit),
        };
        let texts = unknowns
            .iter()
            .zip(&solutions.functions)
            .map(|(unknown, functions)| {
                functions
                    .iter()
                    .map(|function| plan.expression(unknown, function))
                    .collect()
            });
        let expressions = texts.collect::<Result<_, _>>()?;
        Ok(Self {
            plan,
            fitted,
            solutions,
            expressions,
            decisions: vec![None; unknowns.len()],
        })
    }

    fn decide(&mut self, budget: &Budget) {
        let Calibration {
            fit,
            optima: Some(optima),
            ..
        } = &mut self.fitted.calibration
        else {
            return;
        };
        self.decisions = optima.decide_each(fit, ALTERNATIVES, budget);
    }

    fn function(&self, unknown: &Unknown) -> &Function {
        &self
            .fitted
            .calibration
            .fit
            .network
            .rule(unknown.node)
            .function
    }

    fn is_changed(&self, unknown: &Unknown) -> bool {
        unknown.written.as_ref() != Some(self.function(unknown))
    }

    /// The rules to show: a repair may touch any rule, but only those that it changes matter.
    fn shown(&self) -> impl Iterator<Item = (usize, &Unknown)> {
        self.plan
            .wanted()
            .filter(|(_, unknown)| self.plan.scope != Scope::Repair || self.is_changed(unknown))
    }

    /// Writes a model for each network, and says whether it did. A failure is told at the end.
    fn save_all(&self, folder: &NetworkFolder, console: &mut Console) -> bool {
        let files = match folder.files(self.solutions.networks.len()) {
            Ok(files) => files,
            Err(failure) => {
                console.fail_later(failure);
                return false;
            }
        };
        let mut all_saved = true;
        for (path, network) in files.iter().zip(&self.solutions.networks) {
            let mut rules = Vec::new();
            for (index, unknown) in self.plan.wanted() {
                let expression = &self.expressions[index][network[index] as usize];
                rules.push((unknown.node, expression.clone()));
            }
            all_saved &= folder.template.save(path, rules, console);
            if interrupt::was_interrupted() && !all_saved {
                break;
            }
        }
        all_saved
    }

    fn table(&self, console: &mut Console) -> Outcome {
        let network = &self.plan.project.network;
        let (mut rows, mut open) = (Vec::new(), Vec::new());
        for (index, unknown) in self.shown() {
            let verdict = match &self.decisions[index] {
                None => "unknown".to_owned(),
                Some(Decision { alternatives, .. }) if alternatives.len() == 1 => "yes".to_owned(),
                Some(Decision {
                    alternatives,
                    complete,
                    open: rows,
                }) => {
                    open.push([
                        network.name(unknown.node).to_owned(),
                        open_combinations(network, unknown, rows),
                    ]);
                    format!(
                        "one of {}{}",
                        alternatives.len(),
                        if *complete { "" } else { " or more" }
                    )
                }
            };
            let change = match &unknown.written {
                None => "new",
                Some(_) if self.is_changed(unknown) => "changed",
                Some(_) => "kept",
            };
            let polynomial =
                polynomial(network, unknown, self.function(unknown)).unwrap_or_default();
            let mut row = vec![
                network.name(unknown.node).to_owned(),
                change.to_owned(),
                verdict,
                self.expressions[index][0].clone(),
                polynomial,
            ];
            if self.fitted.calibration.optima.is_none() {
                row.remove(2);
            }
            rows.push(row);
        }
        let mut header = vec!["node", "status", "decided", "rule", "polynomial"];
        header.retain(|&title| title != "decided" || self.fitted.calibration.optima.is_some());
        if !rows.is_empty() {
            console.table(header, rows)?;
            writeln!(console)?;
        }
        if !open.is_empty() {
            console.table(
                ["node", "input combinations that no experiment settles"],
                open,
            )?;
            writeln!(console)?;
        }
        for (number, choice) in self.solutions.networks.iter().enumerate().skip(1) {
            let rules = self
                .plan
                .problem()
                .unknowns
                .iter()
                .zip(&self.expressions)
                .zip(choice)
                .filter(|&(_, &at)| at > 0);
            let rules: Vec<String> = rules
                .map(|((unknown, texts), &at)| {
                    format!("{}, {}", network.name(unknown.node), texts[at as usize])
                })
                .collect();
            writeln!(
                console,
                "Network {} has instead: {}",
                number + 1,
                rules.join(";  ")
            )?;
        }
        Ok(())
    }

    fn summary(&self, limit: usize, console: &mut Console) -> Outcome {
        let (plan, Fitted { calibration, .. }) = (self.plan, &self.fitted);
        writeln!(console, "{}", plan.verdict(&self.fitted))?;
        if plan.data.size() > 0 {
            let [last, first, between, constants] = calibration.fit.cost.levels();
            let constants = plural(constants, "constant rule");
            writeln!(
                console,
                "Cost: {last} at the last time point, {first} at the first, {between} between; {constants}"
            )?;
        }
        if !calibration.optimal && plan.scope != Scope::Repair {
            let bound = calibration
                .bound
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(", ");
            let unit = if plan.problem().options.weights == Weights::Equal {
                " mismatches in all"
            } else {
                ""
            };
            writeln!(
                console,
                "Proven bound: no network costs less than {bound}{unit}"
            )?;
        }
        if limit > 1 {
            let extent = match self.solutions.networks.len() {
                _ if !calibration.optimal => "others are listed only once the optimum is proven",
                _ if self.solutions.complete => "there are no others",
                count if count < limit => "time ran out",
                _ => "there may be more",
            };
            writeln!(
                console,
                "Networks: {}; {extent}",
                self.solutions.networks.len()
            )?;
        }
        Ok(writeln!(console, "Settings: {}", plan.describe_settings())?)
    }

    fn json(&self, with_decisions: bool, console: &mut Console) -> Outcome {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            facts: Value,
            networks: Vec<Rules<'a>>,
            starts: Vec<Value>,
        }
        let (
            plan,
            Fitted {
                calibration,
                before,
                before_completeness,
                saved_checks,
            },
        ) = (self.plan, &self.fitted);
        let network = &plan.project.network;
        let rule = |(index, unknown): (usize, &Unknown)| {
            let mut entry = json!({"changed": self.is_changed(unknown), "polynomial": polynomial(network, unknown, self.function(unknown))});
            if with_decisions {
                let decision = self.decisions[index].as_ref();
                entry["decided"] = json!(decision.map(|decision| decision.alternatives.len() == 1));
                entry["alternatives"] = json!(decision.map(|decision| decision.alternatives.len()));
                entry["alternatives_complete"] = json!(decision.map(|decision| decision.complete));
                entry["open"] =
                    json!(decision.and_then(|decision| plan.formula(unknown, &decision.open).ok()));
            }
            (network.name(unknown.node).to_owned(), entry)
        };
        let lines = |checks: &[usize]| -> Vec<usize> {
            let lines = checks
                .iter()
                .map(|&check| plan.project.checks[check].line + 1);
            lines.collect()
        };
        let facts = json!({
            "cost": calibration.fit.cost.levels(),
            "optimal": calibration.optimal,
            "bound": calibration.bound,
            "cost_before": before.as_ref().map(|before| before.cost.levels()),
            "cost_before_complete": before_completeness.is_complete(),
            "tie_break_complete": calibration.tie_break.is_complete(),
            "failing_checks": lines(&saved_checks.failing),
            "unknown_checks": lines(&saved_checks.unknown),
            "measurements": plan.data.size(),
            "settings": settings_json(plan),
            "period_lifted": plan.lifted_period().is_some(),
            "rules": self.shown().map(rule).collect::<Map<_, _>>(),
            "complete": self.solutions.complete,
        });
        let start = |(course, run): (&bnet_api::fitting::Course, &Vec<Vec<bool>>)| json!({"condition": course.label, "state": Values(network, network.nodes().zip(run[0].iter().copied()))});
        let starts = plan
            .data
            .courses
            .iter()
            .zip(&calibration.fit.runs)
            .map(start)
            .collect();
        let mut slots = vec![None; network.len()];
        plan.problem()
            .unknowns
            .iter()
            .enumerate()
            .for_each(|(index, unknown)| slots[unknown.node.index()] = Some(index));
        let networks = self
            .solutions
            .networks
            .iter()
            .map(|choice| Rules {
                answer: self,
                slots: &slots,
                choice,
            })
            .collect();
        console.json(Whole {
            facts,
            networks,
            starts,
        })
    }
}

/// One network as a JSON object of rules, written straight from the shared texts.
struct Rules<'a> {
    answer: &'a Answer<'a>,
    /// By node, its place among the unknowns.
    slots: &'a [Option<usize>],
    choice: &'a [u32],
}

impl Serialize for Rules<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Answer {
            plan, expressions, ..
        } = self.answer;
        let network = &plan.project.network;
        serializer.collect_map(network.nodes().zip(self.slots).map(|(node, slot)| {
            let fitted = slot.map(|index| expressions[index][self.choice[index] as usize].as_str());
            (
                network.name(node),
                fitted.unwrap_or_else(|| plan.written_expression(node)),
            )
        }))
    }
}

//! The section on how well the model fits its data.

use bnet_engine::budget::Budget;
use bnet_engine::calibration::Score;
use bnet_model::text::plural;

use super::html::{code, figure, remark, table};
use super::section::{Reporter, Section};
use crate::fitting::{Plan, Refusal, Scope};
use crate::pictures::plot::{self, Course};

impl Reporter<'_> {
    pub fn fit(&self, budget: &Budget) -> Section {
        let section = || -> Result<Section, Refusal> {
            let plan = Plan::of(self.model.project(), Scope::AsWritten)?;
            if plan.data.size() == 0 {
                return Err(Refusal::no_evidence(&plan.data));
            }
            let Score { fit, optimal } = plan.fit(budget)?;
            let mut summary = format!("The model {}", plan.describe_fit(&fit));
            let fitted = plan.problem().unknowns.len();
            summary.extend(
                (fitted > 0)
                    .then(|| format!(", with {} fitted", plural(fitted, "uncalibrated node"))),
            );
            summary.extend((!optimal).then_some(" (best found, not proven)"));
            let lifted = plan.lifted_period().unwrap_or_default();
            let mut body = remark(&format!(
                "These are the model's best runs, with `{}`. {lifted}",
                plan.describe_settings()
            ));
            let mut rows = Vec::new();
            for unknown in &plan.problem().unknowns {
                let rule = fit.network.rule(unknown.node);
                rows.push([
                    code(fit.network.name(unknown.node)),
                    code(&plan.expression(unknown, &rule.function)?),
                ]);
            }
            body += &table(
                ["uncalibrated node", "rule fitted for this comparison"],
                &rows,
            );
            body += &figure(&plot::fit(
                "Data against the model",
                &fit.network,
                &Course::all(&plan.data, &fit.runs),
            ));
            Ok(Section::new("Fit", summary, body))
        };
        section().unwrap_or_else(|refusal| {
            Section::missing("Fit", self.without_folders(&refusal.to_string()))
        })
    }
}

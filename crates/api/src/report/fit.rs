//! The section on how well the model fits its data.

use bnet_engine::budget::Budget;

use super::html::{code, figure, remark, table};
use super::section::{Reporter, Section};
use crate::Error;
use crate::fitting::FitQuestion;

impl Reporter<'_> {
    pub fn fit(&self, budget: &Budget) -> Section {
        match self.best_runs(budget) {
            Ok(section) => section,
            Err(error) => Section::missing("Fit", self.without_folders(&error.to_string())),
        }
    }

    fn best_runs(&self, budget: &Budget) -> Result<Section, Error> {
        let answer = self.model.fit(&FitQuestion::default(), budget)?;
        let runs = answer.value.best_runs()?;
        let mut rows = Vec::new();
        for (node, rule) in runs.fitted_rules()? {
            rows.push([code(node), code(&rule)]);
        }
        let mut body = remark(&runs.caption());
        body += &table(
            ["uncalibrated node", "rule fitted for this comparison"],
            &rows,
        );
        body += &figure(&runs.picture());
        Ok(Section::new("Fit", runs.summary(), body))
    }
}

//! Entropies, pins and driver sets in the editor.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::actions::{Cursor, Offer, Outcome};
use super::insight::Insight;
use crate::budget::Budget;
use crate::project::Project;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {}

impl Task {
    pub fn run(&self, _: &Arc<Project>, _: &Budget) -> Outcome {
        match *self {}
    }
}

pub fn offers(_: &Cursor) -> Vec<Offer> {
    Vec::new()
}

pub fn entropy(_: &Arc<Project>, _: &Budget) -> Insight {
    Insight::default()
}

pub fn drivers(_: &Arc<Project>, _: &Budget) -> Insight {
    Insight::default()
}

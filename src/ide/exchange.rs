//! Starting a model from a SIF.

use serde::{Deserialize, Serialize};

use super::actions::{Offer, Outcome};
use crate::formats::sif::Sif;
use crate::text::Source;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Task {}

impl Task {
    pub fn run(&self, _: &Source, _: &Sif) -> Outcome {
        match *self {}
    }
}

pub fn offers(_: &Sif) -> Vec<Offer> {
    Vec::new()
}

//! What an editor shows and does, as plain data. It knows nothing of the protocol.

pub mod actions;
mod calibration;
mod dynamics;
mod exchange;
pub mod graph;
mod influence;
pub mod insight;

use std::sync::Arc;

use crate::logic::Sign;
use crate::text::{Diagnostic, Source};

/// The diagnostics of one file.
#[derive(Clone, Debug)]
pub struct Findings {
    pub source: Arc<Source>,
    pub diagnostics: Vec<Diagnostic>,
}

/// `+A`, `-A` or `?A`.
pub fn signed_name(name: &str, sign: Sign) -> String {
    let mark = match sign {
        Sign::Activates => '+',
        Sign::Inhibits => '-',
        Sign::Unknown => '?',
    };
    format!("{mark}{name}")
}

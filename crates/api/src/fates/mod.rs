//! How likely each fate is, from runs in continuous time.

mod answer;
mod chances;
mod course;
mod question;
mod runs;
mod tables;

pub use answer::{Chance, Fate, Fates, FatesOfModel};
pub use chances::{ChancesQuestion, NodeChances};
pub use question::FatesQuestion;
pub use runs::RunOptions;
pub(crate) use runs::{RunSettings, percentage};

//! How a command can end.

use std::io;

use bnet_api::{Error, Problem};

pub type CommandResult<T = ()> = Result<T, Failure>;

/// Why a command did not end with status 0.
pub enum Failure {
    /// A question got no answer. Its problem decides the status.
    Refused(Error),
    /// Status 1, and the output has already said why.
    Reported,
    /// Status 3, and the output has already said what is unknown.
    ReportedOutOfTime,
    /// Standard output failed. A closed pipe ends the command quietly.
    Output(io::Error),
}

/// The exit status of a question that got no answer.
pub fn status_of(problem: &Problem) -> u8 {
    match problem {
        Problem::Invalid(_) | Problem::NoAnswer(_) => 1,
        Problem::Usage(_) => 2,
        Problem::Unknown(_) | Problem::OutOfTime => 3,
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

//! One module for each command.

mod bulk;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify or sign a file of records
    #[command(subcommand)]
    Bulk(bulk::Command),
}

/// How a job ended, when it could be done at all.
pub enum Outcome {
    Success,
    SomeFailed,
}

impl Command {
    pub fn run(self) -> Result<Outcome, Error> {
        match self {
            Self::Bulk(command) => command.run(),
        }
    }
}

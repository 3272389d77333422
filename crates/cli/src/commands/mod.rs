//! One module for each command.

mod bulk;
#[cfg(feature = "credentials")]
pub mod credential;

use crate::error::Error;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify or sign a file of records
    #[command(subcommand)]
    Bulk(bulk::Command),
    /// Issue credentials, and show only some of their attributes
    #[cfg(feature = "credentials")]
    #[command(subcommand, after_help = credential::EXAMPLES)]
    Credential(credential::Command),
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
            #[cfg(feature = "credentials")]
            Self::Credential(command) => command.run(),
        }
    }
}

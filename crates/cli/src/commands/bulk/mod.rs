//! `tughra bulk`: what verifying and signing files of records have in common.

mod sign;
mod verify;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use tughra_keys::Backend;

use super::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::records::Job;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the signature of every record, and list those that fail
    Verify(Box<verify::Arguments>),
    /// Sign the message of every record
    Sign(Box<sign::Arguments>),
}

impl Command {
    pub fn run(self) -> Result<Outcome, Error> {
        let backend = Backend::selected().map_err(Error::Backend)?;
        match self {
            Self::Verify(arguments) => arguments.run(&backend),
            Self::Sign(arguments) => arguments.run(&backend),
        }
    }
}

#[derive(clap::Args)]
struct Files {
    /// Write the results to this file, whole or not at all; .gz or .zst compresses [default: standard output]
    #[arg(short = 'o', long = "output-file", value_name = "FILE")]
    output_file: Option<PathBuf>,

    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Records as JSON Lines, a JSON array, CSV or Parquet, with gzip or zstd or without; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<Input>,
}

impl Files {
    fn job<'a>(&'a self, other_inputs: impl Iterator<Item = &'a Input>) -> Job<'a> {
        let (output, threads) = (self.output_file.clone(), self.threads);
        Job { files: &self.files, other_inputs: other_inputs.collect(), output, threads, word_failure: None }
    }
}

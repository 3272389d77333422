//! `tughra bulk`: what verifying and signing a file of records have in common.

mod failure;
mod sign;
mod verify;

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

use tughra_eddsa::Backend;

use super::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::pipeline::{self, Console, Job, Tally};
use crate::records::{Purpose, Reader};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the signature of every record, and list those that fail
    Verify(verify::Arguments),
    /// Sign the message of every record, and write them as JSON Lines
    Sign(sign::Arguments),
}

impl Command {
    pub fn run(self) -> Result<Outcome, Error> {
        let backend = Backend::selected().map_err(Error::Backend)?;
        match self {
            Self::Verify(arguments) => verify::run(&arguments, &backend),
            Self::Sign(arguments) => sign::run(&arguments, &backend),
        }
    }
}

#[derive(clap::Args)]
struct RecordFile {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Records as JSON Lines or CSV; - is standard input
    file: Input,
}

impl RecordFile {
    /// Runs a job over every record, then prints the summary that `summarise` makes from the counts and the rate.
    fn process(
        &self,
        purpose: Purpose,
        job: &impl Job,
        summarise: impl FnOnce(Tally, &str) -> String,
    ) -> Result<Outcome, Error> {
        let started = Instant::now();
        let threads = self.threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let source = self.file.open()?;
        let mut console = Console::new(self.file.size());
        let reader = Reader::new(&self.file, console.track(source), purpose)?;
        let result = pipeline::run(reader, threads, job, &mut console);
        let tally = console.finish();
        match result {
            // Whoever reads the results has seen enough. `verify` writes only failures, so it cannot succeed here.
            Err(Error::Write(error)) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(error) => return Err(error),
            Ok(()) if tally.total() == 0 => return Err(Error::NoRecords(self.file.clone())),
            Ok(()) => {
                let seconds = started.elapsed().as_secs_f64();
                let rate = format!("in {seconds:.2} s ({:.0} records/s)", tally.total() as f64 / seconds);
                crate::tell(&summarise(tally, &rate));
            }
        }
        Ok(if tally.failed == 0 { Outcome::Success } else { Outcome::SomeFailed })
    }
}

//! `tughra jwt verify --file`: a token on each line, and a verdict for each.

use std::slice;

use tughra_bulk::{Summary, verify_tokens};
use tughra_jwt::Verifier;

use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::records::{self, Job};

pub fn verify(verifier: &Verifier, file: &Input) -> Result<Outcome, Error> {
    if *file == Input::Stdin {
        Input::take_stdin()?;
    }
    let summarise = |Summary { tally, .. }: &Summary, rate: &str| {
        format!("{} valid, {} invalid {rate}", tally.valid, tally.invalid)
    };
    let job = Job { files: slice::from_ref(file), ..Job::default() };
    job.run(|sources, run| verify_tokens(verifier, sources, run), summarise).map(|summary| records::outcome(&summary))
}

//! Why a job could not be done. Each of these ends the program with status 2.

use std::io;
use std::path::PathBuf;

use tughra_eddsa::Rule;

use crate::input::Input;
use crate::records::FormatError;
use crate::seed::SeedError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[cfg(feature = "credentials")]
    #[error(transparent)]
    Credential(#[from] crate::commands::credential::Error),
    #[error("{0}")]
    Backend(tughra_eddsa::BackendError),
    #[error("cannot read {0}: {1}")]
    Read(Input, io::Error),
    #[error("cannot write the results: {0}")]
    Write(io::Error),
    #[error("cannot write {path}: {1}", path = .0.display())]
    WriteFile(PathBuf, io::Error),
    #[error("{path} exists already; choose another name, or add --force to replace it", path = .0.display())]
    Exists(PathBuf),
    #[error("{0} is over the limit of {kib} KiB", kib = .1 >> 10)]
    TooLarge(Input, usize),
    #[error("{0} is not text in UTF-8 or UTF-16")]
    NotText(Input),
    #[error("cannot start a thread: {0}; try a smaller --threads")]
    Thread(io::Error),
    #[error("{0}: {1}")]
    Format(Input, FormatError),
    #[error("{0} holds no records")]
    NoRecords(Input),
    #[error("{0}: {1}")]
    Seed(Input, SeedError),
    #[error("the key and the records cannot both come from standard input")]
    StdinTwice,
    #[error("--rule {0} is for Ed25519 only; Ed448 has strict and rfc8032")]
    RuleNotForEd448(Rule),
}

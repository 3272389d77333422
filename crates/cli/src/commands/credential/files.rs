//! Reading and writing the files of credentials.

use std::fs::File;
use std::path::Path;

use tughra_credentials::json::{IssuerKey, MAX_FILE_BYTES};

use super::{Error, Result};
use crate::input::Input;
use crate::output::Existing;
use crate::password::PasswordSource;

type Parsed<T> = std::result::Result<T, tughra_credentials::Error>;

/// Gives a file's contents to `parse`, and puts the file's name on its error.
pub fn read<T>(input: &Input, parse: impl FnOnce(&[u8]) -> Parsed<T>) -> Result<T> {
    named(input, parse(&input.read(MAX_FILE_BYTES)?))
}

fn named<T>(input: &Input, parsed: Parsed<T>) -> Result<T> {
    Ok(parsed.map_err(|error| match error {
        tughra_credentials::Error::EmptyNonce | tughra_credentials::Error::Random(_) => Error::Other(error),
        _ => Error::File(input.clone(), error),
    })?)
}

/// An issuer's key. A password is asked for only if it is needed.
pub fn read_issuer(input: &Input, passwords: &PasswordSource) -> Result<IssuerKey> {
    let file = input.read(MAX_FILE_BYTES)?;
    match IssuerKey::load(&file, None) {
        Err(tughra_credentials::Error::PasswordNeeded) => {
            named(input, IssuerKey::load(&file, Some(&passwords.of(input)?)))
        }
        key => named(input, key),
    }
}

/// Without `--force`, a file is replaced only if nothing is lost: it is empty, or can be made again.
pub fn existing(path: &Path, force: bool, can_be_made_again: fn(File) -> bool) -> Result<Existing> {
    let size = Input::File(path.into()).size();
    let nothing_lost = || size.is_some_and(|size| size == 0 || File::open(path).is_ok_and(can_be_made_again));
    let existing = Existing::replace_if(force || nothing_lost());
    existing.check(path)?;
    Ok(existing)
}

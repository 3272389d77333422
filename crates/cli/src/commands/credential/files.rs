//! Reading and writing the files of credentials.

use std::path::Path;

use super::{Error, Result, for_a_terminal};
use crate::input::Input;
use crate::output::Existing;

/// The largest key, CL's for 65,536 attributes, takes about half of this.
pub const MAX_BYTES: usize = 64 << 20;

/// Gives a file's text to `parse`, and puts the file's name on its error.
pub fn read<T>(
    input: &Input,
    parse: impl FnOnce(&str) -> std::result::Result<T, tughra_credentials::Error>,
) -> Result<T> {
    Ok(parse(&input.read_text(MAX_BYTES)?).map_err(|error| match error {
        tughra_credentials::Error::EmptyNonce | tughra_credentials::Error::Random(_) => Error::Other(error),
        _ => Error::File(input.clone(), error),
    })?)
}

/// A file's text in a form that is safe to print and that `read` will take back.
pub fn readable(json: &str) -> Result<String> {
    let text = for_a_terminal(json);
    if text.len() > MAX_BYTES { Err(Error::TooLarge.into()) } else { Ok(text) }
}

/// Without `--force`, a file is replaced only if nothing is lost: it is empty, or has the `disposable` type.
pub fn existing(path: &Path, force: bool, disposable: Option<&str>) -> Result<Existing> {
    let file = Input::File(path.into());
    let has_type = |wanted: &str| {
        let text = file.read_text(MAX_BYTES).ok()?;
        Some(serde_json::from_str::<serde_json::Value>(&text).ok()?["type"] == wanted)
    };
    let nothing_lost = || file.size().is_some_and(|size| size == 0 || disposable.and_then(has_type) == Some(true));
    let existing = Existing::replace_if(force || nothing_lost());
    existing.check(path)?;
    Ok(existing)
}

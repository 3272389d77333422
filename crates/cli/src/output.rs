//! Writing results: to standard output, or to files that appear whole or not at all.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

use tughra_output::file;
pub use tughra_output::file::{Existing, Readers, is_stream, write_lone_secret};

use crate::error::Error;
use crate::input::Input;

/// Writes to standard output. A reader that has seen enough is no error.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::Write(error)),
        _ => Ok(()),
    }
}

/// Writes a whole file, where `-` is standard output.
pub fn write(path: &Path, contents: &[u8], readers: Readers, existing: Existing) -> Result<(), Error> {
    match file::write(path, contents, readers, existing) {
        Err(file::Error::Write(_, error)) if path == "-" && error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(file::Error::Write(_, error)) if path == "-" => Err(Error::Write(error)),
        written => Ok(written?),
    }
}

/// Writes a secret key and, as `PATH.pub`, its public half: both, or neither.
pub fn write_key_pair(path: &Path, secret: &[u8], public: &[u8], existing: Existing) -> Result<(), Error> {
    Ok(file::write_key_pair(path, secret, public, existing)?)
}

/// Writes a secret key, and never leaves it beside another key's `PATH.pub`. `is_own` judges that file's contents.
pub fn write_secret(
    path: &Path,
    secret: &[u8],
    public: Option<&[u8]>,
    existing: Existing,
    is_own: impl FnOnce(&Input) -> bool,
) -> Result<(), Error> {
    match is_stream(path) {
        true => write(path, secret, Readers::Owner, existing),
        false => Ok(file::write_secret(path, secret, public, existing, |beside| is_own(&Input::File(beside.into())))?),
    }
}

/// Refuses to write over the secret that the job reads. Nobody means that, even with `--force`.
pub fn check_spares(secret: &Input, output: &Path) -> Result<(), Error> {
    if file::same_file(secret, output) { Err(Error::OutputIsInput(secret.clone())) } else { Ok(()) }
}

/// Refuses to send bytes that are not text to a terminal.
pub fn check_takes_binary(path: &Path) -> Result<(), Error> {
    match file::is_stdout(path) && io::stdout().is_terminal() {
        true => Err(Error::Usage("this format is binary, and is not for a terminal; name a file with -o")),
        false => Ok(()),
    }
}

//! A file named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use zeroize::Zeroizing;

use crate::error::Error;

/// Room for any one key that comes through a pipe.
const UNKNOWN_SIZE_BYTES: u64 = 128 << 10;

static STDIN_IS_TAKEN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    pub fn open(&self) -> Result<Box<dyn Read + Send>, Error> {
        Ok(match self {
            Self::Stdin => Self::take_stdin().map(|()| Box::new(io::stdin()))?,
            Self::File(path) => Box::new(File::open(path).map_err(|error| self.unreadable(error))?),
        })
    }

    /// Standard input can be read only once.
    pub fn take_stdin() -> Result<(), Error> {
        if STDIN_IS_TAKEN.swap(true, Ordering::Relaxed) { Err(Error::StdinTwice) } else { Ok(()) }
    }

    /// The whole of a small file, which may be a secret.
    pub fn read(&self, max_bytes: usize) -> Result<Zeroizing<Vec<u8>>, Error> {
        let bytes = self.read_start(max_bytes + 1)?;
        if bytes.len() > max_bytes { Err(Error::TooLarge(self.clone(), max_bytes)) } else { Ok(bytes) }
    }

    /// At most so many bytes from the start.
    pub fn read_start(&self, bytes: usize) -> Result<Zeroizing<Vec<u8>>, Error> {
        // With room to spare the buffer is never moved, which would leave an unwiped copy behind.
        let expected = self.size().unwrap_or(UNKNOWN_SIZE_BYTES).min(bytes as u64) as usize;
        let mut start = Zeroizing::new(Vec::with_capacity(expected + 1));
        self.open()?.take(bytes as u64).read_to_end(&mut start).map_err(|error| self.unreadable(error))?;
        Ok(start)
    }

    /// The whole of a small text file: UTF-8, or what a byte-order mark says.
    pub fn read_text(&self, max_bytes: usize) -> Result<Zeroizing<String>, Error> {
        let bytes = self.read(max_bytes)?;
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = Zeroizing::new(text.into_owned());
        if malformed { Err(Error::NotText(self.clone())) } else { Ok(text) }
    }

    /// The length in bytes, which only a regular file has.
    pub fn size(&self) -> Option<u64> {
        match self {
            Self::Stdin => None,
            Self::File(path) => fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len()),
        }
    }

    pub fn check_exists(&self) -> Result<(), Error> {
        match self {
            Self::Stdin => Ok(()),
            Self::File(path) => fs::metadata(path).map(drop).map_err(|error| self.unreadable(error)),
        }
    }

    /// For a file of a secret that may be any text. If there is none the argument may be that text, so no message has it.
    pub fn check_is_not_the_secret(&self, flag: &'static str) -> Result<(), Error> {
        self.check_exists().map_err(|_| Error::SecretAsArgument(flag))
    }

    pub fn unreadable(&self, error: io::Error) -> Error {
        Error::Read(self.clone(), error)
    }
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::File(argument.into()) }
    }
}

/// The libraries too take `-` for standard input.
impl AsRef<Path> for Input {
    fn as_ref(&self) -> &Path {
        match self {
            Self::Stdin => Path::new("-"),
            Self::File(path) => path,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stdin => formatter.write_str("standard input"),
            Self::File(path) => path.display().fmt(formatter),
        }
    }
}

//! A file named on the command line, where `-` is standard input.

use std::ffi::OsString;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use zeroize::Zeroizing;

use crate::error::Error;

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    pub fn open(&self) -> Result<Box<dyn Read + Send>, Error> {
        Ok(match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).map_err(|error| self.unreadable(error))?),
        })
    }

    /// The whole of a small file, which may be a secret.
    pub fn read(&self, max_bytes: usize) -> Result<Zeroizing<Vec<u8>>, Error> {
        // With room to spare the buffer is never moved, which would leave an unwiped copy behind.
        let expected = self.size().map_or(max_bytes, |size| size.min(max_bytes as u64) as usize);
        let mut bytes = Zeroizing::new(Vec::with_capacity(expected + 1));
        self.open()?.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(|error| self.unreadable(error))?;
        if bytes.len() > max_bytes { Err(Error::TooLarge(self.clone(), max_bytes)) } else { Ok(bytes) }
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

    pub fn unreadable(&self, error: io::Error) -> Error {
        Error::Read(self.clone(), error)
    }
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::File(argument.into()) }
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

//! Whether two names are one file, so that a job never writes over what it reads.

use std::fs;
use std::path::Path;

/// Tells a regular file from every other, whatever it is called: by a link, or as a redirected standard stream.
/// Terminals, pipes and devices have none, since nothing in them can be overwritten.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileId(Id);

/// The device and the inode.
#[cfg(unix)]
type Id = (u64, u64);
#[cfg(not(unix))]
type Id = std::path::PathBuf;

#[cfg(unix)]
impl FileId {
    /// The file with this name. Here `-` is a name like any other.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of(&fs::metadata(path).ok()?)
    }

    /// The file that standard input reads.
    pub fn of_stdin() -> Option<Self> {
        Self::of_open(&super::system::duplicate(&std::io::stdin()).ok()?)
    }

    /// The file that standard output writes.
    pub fn of_stdout() -> Option<Self> {
        Self::of_open(&super::system::duplicate(&std::io::stdout()).ok()?)
    }

    fn of_open(file: &fs::File) -> Option<Self> {
        Self::of(&file.metadata().ok()?)
    }

    fn of(file: &fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        file.is_file().then(|| Self((file.dev(), file.ino())))
    }
}

#[cfg(not(unix))]
impl FileId {
    /// The file with this name. Here `-` is a name like any other.
    pub fn of_path(path: &Path) -> Option<Self> {
        fs::canonicalize(path).ok().filter(|path| path.is_file()).map(Self)
    }

    /// Not known on this system.
    pub fn of_stdin() -> Option<Self> {
        None
    }

    /// Not known on this system.
    pub fn of_stdout() -> Option<Self> {
        None
    }
}

impl FileId {
    /// The file that an input reads, where `-` is standard input.
    pub fn of_input(path: &Path) -> Option<Self> {
        if path == "-" { Self::of_stdin() } else { Self::of_path(path) }
    }

    /// The file that an output writes, where `-` is standard output.
    pub fn of_output(path: &Path) -> Option<Self> {
        if path == "-" { Self::of_stdout() } else { Self::of_path(path) }
    }
}

/// Whether writing `output` would change `input`. For the first `-` is standard input, and for the second standard
/// output, so `same_file(path, "-")` catches `>> path`.
pub fn same_file(input: impl AsRef<Path>, output: impl AsRef<Path>) -> bool {
    FileId::of_input(input.as_ref()).is_some_and(|input| FileId::of_output(output.as_ref()) == Some(input))
}

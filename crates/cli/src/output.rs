//! Writing results: to standard output, or to files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::Error;

/// Who may read a new file.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    /// As the umask allows.
    Anyone,
}

/// What to do when the name is taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn replace_if(force: bool) -> Self {
        if force { Self::Replace } else { Self::Keep }
    }

    /// Refuses a taken name or a missing folder before slow work or a prompt. Writing checks again.
    pub fn check(self, path: &Path) -> Result<(), Error> {
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            fs::metadata(folder).map_err(|error| Error::WriteFile(path.into(), error))?;
        }
        let taken = self == Self::Keep && !is_stream(path) && path.symlink_metadata().is_ok();
        if taken { Err(Error::Exists(path.into())) } else { Ok(()) }
    }
}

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
    if path == Path::new("-") {
        print(contents)
    } else if is_stream(path) {
        let written = File::options().append(true).open(path).and_then(|mut stream| stream.write_all(contents));
        written.map_err(|error| Error::WriteFile(path.into(), error))
    } else {
        Staged::new(path, contents, readers)?.publish(existing)
    }
}

/// Writes a secret key and, as `PATH.pub`, its public half. Neither appears unless both can be written.
pub fn write_key_pair(path: &Path, secret: &[u8], public: &[u8], existing: Existing) -> Result<(), Error> {
    if is_stream(path) {
        return write(path, secret, Readers::Owner, existing);
    }
    let public_path = path.with_added_extension("pub");
    existing.check(path)?;
    existing.check(&public_path)?;
    let secret = Staged::new(path, secret, Readers::Owner)?;
    let public = Staged::new(&public_path, public, Readers::Anyone)?;
    secret.publish(existing)?;
    public.publish(existing)
}

/// Refuses to send bytes that are not text to a terminal.
pub fn check_takes_binary(path: &Path) -> Result<(), Error> {
    match path == Path::new("-") && io::stdout().is_terminal() {
        true => Err(Error::Usage("this format is binary, and is not for a terminal; name a file with -o")),
        false => Ok(()),
    }
}

/// Standard output, a device or a pipe: written to, and never replaced.
pub fn is_stream(path: &Path) -> bool {
    // These are the shell's own, even where it has redirected them to a file.
    let is_inherited =
        ["-", "/dev/stdout", "/dev/stderr"].iter().any(|name| path == *name) || path.starts_with("/dev/fd");
    is_inherited || fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

/// A complete file under a temporary name, beside where it belongs.
struct Staged<'a> {
    named: &'a Path,
    /// Where a symbolic link leads, so that the link survives.
    target: PathBuf,
    file: NamedTempFile,
}

impl<'a> Staged<'a> {
    fn new(named: &'a Path, contents: &[u8], readers: Readers) -> Result<Self, Error> {
        let stage = || {
            let target = fs::canonicalize(named).or_else(|_| std::path::absolute(named))?;
            if target.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            }
            let mut options = File::options();
            options.write(true).create_new(true);
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if readers == Readers::Owner { 0o600 } else { 0o666 },
            );
            let directory = target.parent().unwrap_or(&target);
            let mut file = tempfile::Builder::new().prefix(".tughra").make_in(directory, |path| options.open(path))?;
            file.as_file_mut().write_all(contents)?;
            // A secret cannot be made again, so it must reach the disk before it takes the name.
            if readers == Readers::Owner {
                file.as_file().sync_all()?;
            }
            Ok(Self { named, target, file })
        };
        stage().map_err(|error| Error::WriteFile(named.into(), error))
    }

    fn publish(self, existing: Existing) -> Result<(), Error> {
        let published = match existing {
            Existing::Keep => self.file.persist_noclobber(&self.target),
            Existing::Replace => self.file.persist(&self.target),
        };
        published.map(drop).map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => Error::Exists(self.named.into()),
            _ => Error::WriteFile(self.named.into(), failure.error),
        })
    }
}

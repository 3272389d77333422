//! What differs between operating systems.

use std::fs::File;
use std::io;
use std::path::Path;

use super::Readers;

/// While it lives, signals for this thread wait. Then they act as they would have.
pub struct SignalsHeld {
    #[cfg(unix)]
    before: libc::sigset_t,
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library has no signal masks")]
impl SignalsHeld {
    pub fn new() -> Self {
        // SAFETY: a signal set is plain integers, so zeros are one. The calls touch only the two sets.
        unsafe {
            let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &all, &mut before);
            Self { before }
        }
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library has no signal masks")]
impl Drop for SignalsHeld {
    fn drop(&mut self) {
        // SAFETY: the call reads one valid set, and may be given no place for the old one.
        unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.before, std::ptr::null_mut()) };
    }
}

#[cfg(not(unix))]
impl SignalsHeld {
    pub fn new() -> Self {
        Self {}
    }
}

#[cfg(unix)]
pub fn duplicate(stream: &impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
pub fn duplicate(stream: &impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

#[cfg(not(any(unix, windows)))]
pub fn duplicate<T>(_: &T) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Unix's permissions for a new file at `target`, before the umask.
#[cfg(unix)]
pub fn mode(readers: Readers, target: &Path) -> u32 {
    use std::os::unix::fs::MetadataExt;
    match readers {
        Readers::Owner => 0o600,
        Readers::Anyone => 0o600 | target.metadata().map_or(0o066, |replaced| replaced.mode() & 0o066),
    }
}

#[cfg(not(unix))]
pub fn mode(_: Readers, _: &Path) -> u32 {
    0
}

#[cfg_attr(not(unix), allow(unused_variables))]
pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);
    options.write(true).create_new(true).open(path)
}

/// Takes away the group's and others' permissions, if this is a regular file.
#[cfg_attr(not(unix), allow(unused_variables))]
pub fn keep_to_owner(file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        let found = file.metadata()?;
        if found.is_file() && found.mode() & 0o077 != 0 {
            let narrowed = file.set_permissions(PermissionsExt::from_mode(found.mode() & 0o700));
            let explained = |error: io::Error| format!("others can read it, and that cannot be changed: {error}");
            narrowed.map_err(|error| io::Error::new(error.kind(), explained(error)))?;
        }
    }
    Ok(())
}

/// A file without a name. On Linux [`link`] can give it one, where the file system allows.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn create_unnamed(folder: &Path, mode: u32) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{Mode, OFlags};
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        if let Ok(file) = rustix::fs::open(folder, flags, Mode::from_raw_mode(mode)) {
            return Ok(file.into());
        }
    }
    tempfile::tempfile_in(folder)
}

/// Gives a file from [`create_unnamed`] a name that is free.
#[cfg(target_os = "linux")]
pub fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, own, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

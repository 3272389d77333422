//! What every job has in common: where its results go, who watches it, and how it ended.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use crate::{Class, Failure};

/// Where a job writes.
#[derive(Default)]
pub enum Destination<'a> {
    /// For a caller that needs only the summary, or has an [`Observer`].
    #[default]
    Nowhere,
    /// A file that appears whole or not at all, and is never one of the inputs. `-` is standard output, and a name that
    /// ends in `.gz` or `.zst` is compressed.
    File(PathBuf),
    /// Any writer.
    Writer(&'a mut (dyn Write + Send)),
}

/// Hears of a job's progress. Its calls come one at a time and in the order of the input, from any of the job's threads.
#[allow(unused_variables)]
pub trait Observer: Sync {
    /// Some records have failed.
    fn failures(&self, failures: &[Failure]) {}

    /// Something was passed over that is no record, such as a title.
    fn notice(&self, text: &str) {}

    /// So many bytes of the sources have been read, and so many records judged.
    fn progress(&self, bytes_read: u64, tally: Tally) {}

    /// Calls `write`, which prints to a terminal. A progress bar can make way meanwhile.
    fn around_printing(&self, write: &mut dyn FnMut()) {
        write();
    }
}

/// How to run a job.
#[derive(Default)]
pub struct Run<'a> {
    /// Where the results go.
    pub destination: Destination<'a>,
    /// The most threads to work on, of which 64 are used at most. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Once this is set, nothing more is read. What has been read is still judged and reported, but a file is not written.
    pub stop: Option<&'a AtomicBool>,
    /// Who hears of failures and progress.
    pub observer: Option<&'a dyn Observer>,
    /// Files that the results must not replace, beside the sources: those of keys, for example.
    pub other_inputs: Vec<PathBuf>,
}

/// Counts of records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Those that are valid, or were signed.
    pub valid: u64,
    /// See [`Class::Invalid`].
    pub invalid: u64,
    /// See [`Class::Untrusted`].
    pub untrusted: u64,
    /// See [`Class::Unreadable`].
    pub unreadable: u64,
}

impl Tally {
    /// Those that failed, in any way.
    pub const fn failed(self) -> u64 {
        self.invalid + self.untrusted + self.unreadable
    }

    /// All of them.
    pub const fn total(self) -> u64 {
        self.valid + self.failed()
    }

    pub(crate) fn count(&mut self, class: Class) {
        match class {
            Class::Invalid => self.invalid += 1,
            Class::Untrusted => self.untrusted += 1,
            Class::Unreadable => self.unreadable += 1,
        }
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, more: Self) {
        self.valid += more.valid;
        self.invalid += more.invalid;
        self.untrusted += more.untrusted;
        self.unreadable += more.unreadable;
    }
}

/// How far a job got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every record was handled, and there was at least one.
    Complete,
    /// It was told to stop.
    Stopped,
    /// Whoever read the results closed the pipe.
    OutputClosed,
}

/// What a job came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "records may have failed"]
pub struct Summary {
    /// The records that were handled.
    pub tally: Tally,
    /// The distinct keys of the valid records, or `None` if there are over a million.
    pub signers: Option<usize>,
    /// Whether those are all the records.
    pub ending: Ending,
    /// A way of reading under which one of the first records that failed would verify.
    pub advice: Option<String>,
    /// The algorithms and the rule, as in `Ed25519, rule strict`.
    pub terms: String,
}

impl Summary {
    /// Whether every record was handled, and none failed.
    pub fn is_success(&self) -> bool {
        self.ending == Ending::Complete && self.tally.failed() == 0
    }
}

/// The counts, as in `46 valid, 1 invalid, 1 untrusted, 0 unreadable; 5 signers`.
impl std::fmt::Display for Summary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Tally { valid, invalid, untrusted, unreadable } = self.tally;
        write!(f, "{valid} valid, {invalid} invalid, {untrusted} untrusted, {unreadable} unreadable; ")?;
        match self.signers {
            Some(1) => f.write_str("1 signer"),
            Some(count) => write!(f, "{count} signers"),
            None => write!(f, "over {} signers", crate::limits::MAX_COUNTED_SIGNERS),
        }
    }
}

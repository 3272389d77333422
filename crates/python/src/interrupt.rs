//! Working without the GIL, while Ctrl-C is still answered.
//!
//! Python runs a signal's handler only when its main thread asks. Hashing one huge message, or a credential's
//! arithmetic, has no place to ask from, so long work gets a thread of its own while the caller waits and asks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{panic, thread};

use pyo3::prelude::*;

/// Hashing so many bytes takes some tens of milliseconds, beside which starting a thread costs nothing.
pub const LONG_BYTES: usize = 16 << 20;
/// A key file of this size may hold so many keys that reading them takes a noticeable time.
pub const LONG_FILE_BYTES: usize = 64 << 10;
/// So few signatures take milliseconds with EdDSA, and under a second to verify with any algorithm.
pub const SHORT_ROWS: usize = 1024;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(25);

/// Whether the caller has stopped waiting. Work that has steps looks at it between them.
#[derive(Default)]
pub struct Abandoned(AtomicBool);

impl Abandoned {
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }
}

/// Calls `work` once, without the GIL.
///
/// If it is long and a handler raises, this returns at once and the work ends unseen. So once it is abandoned it must
/// write no file. It should hold Python's memory through `Py`, which may be dropped on any thread.
pub fn run<R: Send + 'static>(
    py: Python<'_>,
    is_long: bool,
    work: impl Fn(&Abandoned) -> R + Send + Sync + 'static,
) -> PyResult<R> {
    if !is_long {
        return Ok(py.detach(|| work(&Abandoned::default())));
    }
    let (abandoned, (sender, mut receiver)) = (Arc::new(Abandoned::default()), mpsc::channel());
    let seen_by_worker = Arc::clone(&abandoned);
    let worker = thread::Builder::new().spawn(move || {
        let result = work(&seen_by_worker);
        drop(work);
        // The send fails only if nobody waits any longer.
        _ = sender.send(result);
    })?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(result) => return Ok(result),
            Err(mpsc::RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| abandoned.0.store(true, Ordering::Relaxed))?;
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(worker.join().expect_err("only a panic sends nothing"));
            }
        }
    }
}

//! Runs a job over its sources on many threads, in order and in bounded memory.
//!
//! Each worker takes a turn at the reader to fill its batch, processes that alone, and hands its results to the sink,
//! which takes them in the order of the batches. A worker that is ahead parks a few results and goes on; beyond that it
//! waits, so a slow consumer stops the reading.
//!
//! An allocator keeps freed memory for the thread that used it, so what has to be bounded is the sum of every thread's
//! peak. Batches therefore shrink as workers are added, and only the calling thread takes a row too large for a batch.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use bumpalo::Bump;

use crate::claims::{self, Claims};
use crate::limits::MAX_THREADS;
use crate::record::Wanted;
use crate::report::{Piece, Sink, Style};
use crate::source::{Batch, Filled, Reader, Room, Stop};
use crate::{Error, Run, Source, Summary};

/// Text in all the workers' batches together. What is decoded from it takes as much again.
const SHARED_TEXT_BYTES: usize = 16 << 20;
const MAX_BATCH_BYTES: usize = 8 << 20;
/// The engine's working memory, for all the workers together.
const SHARED_WORKING_BYTES: usize = 48 << 20;

pub trait Job: Sync {
    /// Counts and reports each row of a batch.
    fn process(&self, batch: &Batch, space: &mut Space, out: &mut Out) -> Result<(), Halt>;
}

/// What a job needs of its sources and its results.
pub struct Needs<'a> {
    pub wanted: &'a Wanted,
    pub max_row_bytes: usize,
    /// The working memory that a record takes however short it is.
    pub record_bytes: usize,
    pub max_batch_records: usize,
    pub style: Style,
    /// For the summary.
    pub terms: String,
}

/// A worker's memory, which is used again for each batch.
pub struct Space {
    pub arena: Bump,
    pub claims: Claims,
    /// When a job has gathered this much, it settles that before it goes on.
    pub room: Room,
}

/// Why a worker cannot go on.
pub enum Halt {
    Failed(Error),
    /// The job has failed elsewhere.
    Abandoned,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A batch's results. They are passed on in pieces, because a report can be many times the size of its batch.
pub struct Out<'a> {
    pub piece: Piece,
    piece_bytes: usize,
    deliver: &'a dyn Fn(Piece) -> Result<(), Halt>,
}

impl Out<'_> {
    #[inline]
    pub fn end_record(&mut self) -> Result<(), Halt> {
        if self.piece.weight() < self.piece_bytes { Ok(()) } else { (self.deliver)(self.piece.take()) }
    }
}

struct Reading<'a> {
    reader: Reader<'a>,
    next_turn: u64,
    large_row_is_next: bool,
}

struct Writing<'a> {
    sink: Sink<'a>,
    turn: u64,
    /// The last results of batches that were finished before their turn.
    parked: BTreeMap<u64, Result<Piece, Error>>,
    error: Option<Error>,
}

struct Shared<'a, 'run> {
    reading: Mutex<Reading<'a>>,
    large_row_is_taken: Condvar,
    writing: Mutex<Writing<'run>>,
    turn_has_passed: Condvar,
    failed: &'a AtomicBool,
    workers: usize,
    room: Room,
}

pub fn run(job: &impl Job, needs: Needs, sources: Vec<Source>, run: Run) -> Result<Summary, Error> {
    let threads = run.threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let workers = threads.get().min(MAX_THREADS);
    let room = Room {
        bytes: (SHARED_TEXT_BYTES / workers).min(MAX_BATCH_BYTES).min(needs.max_row_bytes),
        rows: (SHARED_WORKING_BYTES / workers / needs.record_bytes).min(needs.max_batch_records).max(1),
        row_bytes: needs.max_row_bytes,
    };
    claims::keep_between_batches(3 * room.bytes);
    let (never, failed) = (AtomicBool::new(false), AtomicBool::new(false));
    let stop = Stop { asked: run.stop.unwrap_or(&never), failed: &failed };
    let sink = Sink::new(run, &sources, needs.style)?;
    let reader = Reader::new(sources, needs.wanted, room, stop);
    let shared = Shared {
        reading: Mutex::new(Reading { reader, next_turn: 0, large_row_is_next: false }),
        large_row_is_taken: Condvar::new(),
        writing: Mutex::new(Writing { sink, turn: 0, parked: BTreeMap::new(), error: None }),
        turn_has_passed: Condvar::new(),
        failed: &failed,
        workers,
        room,
    };
    thread::scope(|scope| {
        // Where a thread cannot be started, the others do its share.
        for _ in 1..workers {
            _ = thread::Builder::new().spawn_scoped(scope, || shared.work(job, false));
        }
        shared.work(job, true);
    });
    let Writing { sink, error, .. } = shared.writing.into_inner().unwrap_or_else(PoisonError::into_inner);
    sink.finish(error, stop.asked.load(Ordering::Relaxed), needs.terms)
}

/// A lock is poisoned only by a panic, which the scope passes on once every worker has ended.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shared<'_, '_> {
    fn work(&self, job: &impl Job, takes_large_rows: bool) {
        let _leaving = Leaving(self);
        let (mut batch, mut space) =
            (Batch::default(), Space { arena: Bump::new(), claims: Claims::default(), room: self.room });
        while let Some((turn, filled)) = self.read(&mut batch, takes_large_rows) {
            let deliver = |piece| self.write(turn, Ok(piece), false);
            let mut out = Out { piece: Piece::new(&batch), piece_bytes: self.room.bytes / 8, deliver: &deliver };
            let last = match filled.map_err(Halt::Failed).and_then(|()| job.process(&batch, &mut space, &mut out)) {
                Ok(()) => Ok(out.piece.ending(&batch)),
                Err(Halt::Failed(error)) => Err(error),
                Err(Halt::Abandoned) => return,
            };
            if self.write(turn, last, true).is_err() {
                return;
            }
        }
    }

    /// The batch's place in the order, and whether it could be filled.
    fn read(&self, batch: &mut Batch, takes_large_rows: bool) -> Option<(u64, Result<(), Error>)> {
        let mut reading = lock(&self.reading);
        loop {
            let must_wait =
                |reading: &mut Reading| reading.large_row_is_next && !takes_large_rows && !self.has_failed();
            reading = self.large_row_is_taken.wait_while(reading, must_wait).unwrap_or_else(PoisonError::into_inner);
            if self.has_failed() {
                return None;
            }
            let filled = reading.reader.fill(batch, takes_large_rows);
            reading.large_row_is_next = matches!(filled, Ok(Filled::LargeRowIsNext));
            self.large_row_is_taken.notify_all();
            let filled = match filled {
                Ok(Filled::LargeRowIsNext) => continue,
                Ok(Filled::Nothing) => return None,
                filled => filled.map(drop),
            };
            reading.next_turn += 1;
            return Some((reading.next_turn - 1, filled));
        }
    }

    fn write(&self, turn: u64, results: Result<Piece, Error>, is_last: bool) -> Result<(), Halt> {
        let lead = if is_last { 2 * self.workers as u64 } else { 0 };
        let must_wait = |writing: &mut Writing| turn > writing.turn + lead && !self.has_failed();
        let mut writing =
            self.turn_has_passed.wait_while(lock(&self.writing), must_wait).unwrap_or_else(PoisonError::into_inner);
        let Writing { sink, turn: now, parked, error } = &mut *writing;
        parked.insert(turn, results);
        while let Some(results) = parked.remove(now).filter(|_| !self.has_failed()) {
            if let Err(failure) = results.and_then(|piece| sink.accept(piece)) {
                *error = Some(failure);
                self.failed.store(true, Ordering::Relaxed);
            }
            *now += u64::from(is_last);
        }
        self.turn_has_passed.notify_all();
        if self.has_failed() { Err(Halt::Abandoned) } else { Ok(()) }
    }

    fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }
}

/// Wakes the other workers however one of them ends, so that none waits for it in vain.
struct Leaving<'s, 'a, 'run>(&'s Shared<'a, 'run>);

impl Drop for Leaving<'_, '_, '_> {
    fn drop(&mut self) {
        let shared = self.0;
        if thread::panicking() {
            shared.failed.store(true, Ordering::Relaxed);
        }
        if shared.has_failed() {
            // Taking each lock makes sure that a worker has either seen the flag or begun to wait.
            drop(lock(&shared.writing));
            shared.turn_has_passed.notify_all();
            drop(lock(&shared.reading));
            shared.large_row_is_taken.notify_all();
        }
    }
}

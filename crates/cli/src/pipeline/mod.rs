//! Runs a job over a stream of records, on many threads, in order, in bounded memory.
//!
//! One thread cuts the input into batches, workers process them, and the calling thread prints their output in
//! turn. Every queue is bounded, so a slow consumer stops the workers, and they stop the reading.
//!
//! An allocator keeps freed memory for the thread that used it, so what has to be bounded is the sum of every
//! thread's peak. Batches therefore shrink as workers are added, and a record too large for a batch is processed
//! by the calling thread alone.

mod console;
mod output;

use std::io;
use std::iter;
use std::num::NonZeroUsize;
use std::panic;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

pub use console::Console;
pub use output::{Output, Tally};

use crate::error::Error;
use crate::records::{Batch, Reader};
use output::{PIECE_BYTES, Piece};

/// More workers than this would only wait for the thread that reads.
const MAX_WORKERS: usize = 64;
/// Text in all the workers' batches together. Decoding, the engine and waiting output take about six times more.
const SHARED_TEXT_BYTES: usize = 12 << 20;
const MAX_BATCH_BYTES: usize = 4 << 20;

pub trait Job: Sync {
    /// The working memory that a record takes however short it is. It counts as half that much text, which gives the
    /// largest batch 8,192 Ed25519 records.
    const RECORD_BYTES: usize;

    /// Counts and reports each record of a batch. A failure that is not `out`'s must wrap an [`Error`].
    fn process(&self, batch: &Batch, out: &mut Output) -> io::Result<()>;
}

/// A batch for a worker and where its output goes, or `None` to stop that worker.
type Task = Option<(Batch, SyncSender<io::Result<Piece>>)>;

/// Where the next output comes from.
enum Turn {
    Worker(Receiver<io::Result<Piece>>),
    /// A large record, which the reading thread holds until it is taken. At most two exist at a time.
    Large(Receiver<Batch>),
}

pub fn run<J: Job>(reader: Reader, threads: NonZeroUsize, job: &J, console: &mut Console) -> Result<(), Error> {
    let workers = threads.get().min(MAX_WORKERS);
    let batch_bytes = (SHARED_TEXT_BYTES / workers).min(MAX_BATCH_BYTES);
    let batch_records = batch_bytes / (J::RECORD_BYTES / 2);
    let (task_sender, tasks) = mpsc::channel();
    let (turn_sender, turns) = mpsc::sync_channel(workers + 1);

    // Not scoped: after a write error nothing should wait for a thread that is blocked on a quiet pipe.
    let reading = thread::Builder::new()
        .spawn({
            let task_sender = task_sender.clone();
            move || deal(reader, batch_bytes, batch_records, &task_sender, &turn_sender)
        })
        .map_err(Error::Thread)?;

    thread::scope(|scope| {
        let _stop = StopWorkers { tasks: task_sender, workers };
        // The workers own their queue, so if they all die it closes, and nothing waits for them.
        for tasks in iter::repeat_n(Arc::new(Mutex::new(tasks)), workers) {
            thread::Builder::new().spawn_scoped(scope, move || work(&tasks, job)).map_err(Error::Thread)?;
        }
        print_in_turn(turns, job, console).map_err(|error| error.downcast().unwrap_or_else(Error::Write))
    })?;
    reading.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn deal(
    mut reader: Reader,
    batch_bytes: usize,
    batch_records: usize,
    tasks: &Sender<Task>,
    turns: &SyncSender<Turn>,
) -> Result<(), Error> {
    while let Some(batch) = reader.next_batch(batch_bytes, batch_records)? {
        let taken = if batch.text_len() > batch_bytes {
            let (sender, receiver) = mpsc::sync_channel(0);
            turns.send(Turn::Large(receiver)).is_ok() && sender.send(batch).is_ok()
        } else {
            let (sender, receiver) = mpsc::sync_channel(batch_bytes / PIECE_BYTES);
            turns.send(Turn::Worker(receiver)).is_ok() && tasks.send(Some((batch, sender))).is_ok()
        };
        if !taken {
            break;
        }
    }
    Ok(())
}

fn work(tasks: &Mutex<Receiver<Task>>, job: &impl Job) {
    while let Some((batch, pieces)) = tasks.lock().ok().and_then(|tasks| tasks.recv().ok().flatten()) {
        let mut send = |piece| pieces.send(Ok(piece)).map_err(|_| io::ErrorKind::BrokenPipe.into());
        if let Err(error) = process(job, &batch, &mut send) {
            // If this cannot be sent, printing has stopped, and its thread reports why.
            let _ = pieces.send(Err(error));
            return;
        }
    }
}

fn print_in_turn(turns: Receiver<Turn>, job: &impl Job, console: &mut Console) -> io::Result<()> {
    let mut print = |piece| console.print(&piece);
    turns.into_iter().try_for_each(|turn| match turn {
        Turn::Worker(pieces) => pieces.into_iter().try_for_each(|piece| print(piece?)),
        Turn::Large(batches) => batches.into_iter().try_for_each(|batch| process(job, &batch, &mut print)),
    })
}

fn process(job: &impl Job, batch: &Batch, deliver: &mut dyn FnMut(Piece) -> io::Result<()>) -> io::Result<()> {
    let mut out = Output::new(deliver);
    job.process(batch, &mut out)?;
    out.deliver()
}

/// Ends the workers however their scope is left. The channel cannot be closed for that: the reading thread shares it.
struct StopWorkers {
    tasks: Sender<Task>,
    workers: usize,
}

impl Drop for StopWorkers {
    fn drop(&mut self) {
        for _ in 0..self.workers {
            let _ = self.tasks.send(None);
        }
    }
}

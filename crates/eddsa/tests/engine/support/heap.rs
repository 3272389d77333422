//! An allocator that watches one thread at a time, so that tests beside it do not disturb the result.
#![allow(unsafe_code, reason = "an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::mem::ManuallyDrop;

/// Bytes allocated and not yet freed.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub now: isize,
    pub peak: isize,
}

// Neither has a destructor, so they can be reached until the thread's very end.
thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { now: 0, peak: 0 }) };
    static FREED: Cell<Option<ManuallyDrop<Vec<u8>>>> = const { Cell::new(None) };
}

/// What `work` returns, and its use of the heap on this thread.
pub fn measure<R>(work: impl FnOnce() -> R) -> (R, Usage) {
    USAGE.set(Usage { now: 0, peak: 0 });
    (black_box(work()), USAGE.get())
}

/// The contents of every block that `work` frees on this thread, end to end.
pub fn freed_by(work: impl FnOnce()) -> Vec<u8> {
    FREED.set(Some(ManuallyDrop::default()));
    work();
    ManuallyDrop::into_inner(FREED.take().unwrap())
}

fn count(change: isize) {
    let Usage { now, peak } = USAGE.get();
    USAGE.set(Usage { now: now + change, peak: peak.max(now + change) });
}

/// The log is taken out meanwhile, so that its own growth is not logged.
fn if_logging(work: impl FnOnce(&mut Vec<u8>)) {
    if let Some(mut log) = FREED.take() {
        work(&mut log);
        FREED.set(Some(log));
    }
}

struct Watcher;

#[global_allocator]
static ALLOCATOR: Watcher = Watcher;

// SAFETY: every block comes from `System` and goes back to it with the same layout. The provided `realloc` always
// moves a block, so the copy that growth can leave behind is seen too.
unsafe impl GlobalAlloc for Watcher {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            count(layout.size().cast_signed());
            // What the block's last owner left in it must not be blamed on the next.
            // SAFETY: the block has this size, and nobody else has it yet.
            if_logging(|_| unsafe { block.write_bytes(0, layout.size()) });
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: the block is still allocated, with this size. Its padding may count as uninitialised, so the reads
        // are volatile: the compiler assumes nothing of their values.
        if_logging(|log| log.extend((0..layout.size()).map(|i| unsafe { block.add(i).read_volatile() })));
        // SAFETY: the block came from `System` with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

//! Reads dead stack through `/proc`, since Rust may not read it directly.

use std::fs::File;
use std::hint::black_box;
use std::io;
use std::os::unix::fs::FileExt;

/// What the stack holds wherever the work did not write.
pub const PAINT: u8 = 0xa5;
const SNAPSHOT_LEN: usize = 256 << 10;
/// Room above the work for the calls that take the snapshot, which would otherwise overwrite what it left.
const GAP_LEN: usize = 4 << 10;

/// The stack below the caller of `work`, deepest byte first.
pub fn stack_after(work: &mut dyn FnMut()) -> io::Result<Vec<u8>> {
    let (memory, mut stack) = (File::open("/proc/self/mem")?, vec![0; SNAPSHOT_LEN]);
    paint();
    let top = run_below_gap(work);
    memory.read_exact_at(&mut stack, (top - SNAPSHOT_LEN) as u64)?;
    Ok(stack)
}

#[inline(never)]
fn paint() {
    black_box(&mut [PAINT; SNAPSHOT_LEN + 2 * GAP_LEN]);
}

/// Gives the gap's lowest address.
#[inline(never)]
fn run_below_gap(work: &mut dyn FnMut()) -> usize {
    let mut gap = [PAINT; GAP_LEN];
    black_box(&mut gap);
    black_box(work)();
    black_box(&gap).as_ptr().addr()
}

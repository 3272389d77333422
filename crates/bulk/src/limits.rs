//! Every limit of a job. `docs/bulk.md` lists them for users.
//!
//! Under the fuzzer the sizes are tiny, so that its short inputs cross them.

const fn unless_fuzzing(real: usize, tiny: usize) -> usize {
    if cfg!(fuzzing) { tiny } else { real }
}

/// The most that a record may take as UTF-8, without its last line end.
pub const MAX_RECORD_BYTES: usize = unless_fuzzing(16 << 20, 1024);
/// The same for `Layout::Solana`, where one record may be a whole block with its logs.
pub const MAX_REPLY_BYTES: usize = 3 * MAX_RECORD_BYTES;
/// A record that is too large is passed over for so long. One that has still not ended stops the job.
pub const MAX_SKIPPED_BYTES: usize = 64 * MAX_RECORD_BYTES;
/// The most that a template may make of a record.
pub const MAX_MESSAGE_BYTES: usize = 2 * MAX_RECORD_BYTES;
/// The most that templates may read of one row, over all its elements.
pub const MAX_WORK_BYTES: usize = 64 * MAX_RECORD_BYTES;
/// The elements of an array that makes records, and the members of an object in canonical JSON.
pub const MAX_ELEMENTS: usize = unless_fuzzing(100_000, 20);
/// The nesting in canonical JSON.
pub const MAX_DEPTH: usize = 64;
/// Decoding base58 is quadratic. The largest Solana transaction takes a third of this.
pub const MAX_BASE58_CHARS: usize = 16_384;
/// How many keys are tried on a record that names its key.
pub const MAX_KEYS_FOR_ONE_NAME: usize = 64;

/// How much of the input decides its format.
pub const HEAD_BYTES: usize = unless_fuzzing(1 << 20, 512);
/// A CSV header must end within this many bytes, which are fewer than `HEAD_BYTES`.
pub const MAX_HEADER_BYTES: usize = unless_fuzzing(64 << 10, 256);
/// And within this many lines that are not empty.
pub const MAX_HEADER_LINES: usize = 100;
/// One read. Small enough that the bytes are still in cache when they are copied to a batch.
pub const READ_BYTES: usize = unless_fuzzing(128 << 10, 61);

/// A file is refused whole if this many records at its start lack the needed fields.
pub const MAX_RECORDS_WITHOUT_FIELDS: u64 = 100_000;
/// Or if their reports, which are held back meanwhile, take this much.
pub const MAX_HELD_BYTES: usize = 32 << 20;
/// Distinct signers are counted up to here.
pub const MAX_COUNTED_SIGNERS: usize = 1_000_000;
/// More threads than this would only wait for their turn to read.
pub const MAX_THREADS: usize = 64;

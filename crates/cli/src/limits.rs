//! The sizes that bound reading. The fuzz target supplies small ones instead, so that short inputs cross them.

/// The most that a record may take as UTF-8, without its last line end.
pub const MAX_RECORD_BYTES: usize = 16 << 20;
/// How much of the input decides its format.
pub const HEAD_BYTES: usize = 1 << 20;
/// A CSV header must end within this many bytes, which are fewer than `HEAD_BYTES`.
pub const MAX_HEADER_BYTES: usize = 64 << 10;
/// One read. Small enough that the bytes are still in cache when they are copied to a batch.
pub const READ_BYTES: usize = 128 << 10;

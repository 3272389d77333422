//! What a job writes to. It is passed on in small pieces, because a report can be many times the size of its batch.

use std::io::{self, Write};
use std::mem;

pub const PIECE_BYTES: usize = 64 << 10;
/// Past this a piece ends with its record, so that ordinary lines are never split around the progress bar.
const NEARLY_FULL_BYTES: usize = PIECE_BYTES - (4 << 10);

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
}

impl Tally {
    pub fn total(self) -> u64 {
        self.passed + self.failed
    }
}

#[derive(Default)]
pub struct Piece {
    pub results: Vec<u8>,
    pub messages: Vec<u8>,
    pub tally: Tally,
}

impl Piece {
    fn len(&self) -> usize {
        self.results.len() + self.messages.len()
    }
}

/// Writing to this goes to stdout.
pub struct Output<'a> {
    piece: Piece,
    deliver: &'a mut dyn FnMut(Piece) -> io::Result<()>,
}

impl<'a> Output<'a> {
    pub(super) fn new(deliver: &'a mut dyn FnMut(Piece) -> io::Result<()>) -> Self {
        Self { piece: Piece::default(), deliver }
    }

    pub fn pass(&mut self) {
        self.piece.tally.passed += 1;
    }

    /// Call this before writing the report, so that the failure counts even if the report cannot be printed.
    pub fn fail(&mut self) {
        self.piece.tally.failed += 1;
    }

    pub fn end_record(&mut self) -> io::Result<()> {
        if self.piece.len() >= NEARLY_FULL_BYTES { self.deliver() } else { Ok(()) }
    }

    /// A writer to stderr, whose text keeps its place in the order of the input.
    pub fn messages(&mut self) -> impl Write {
        Messages(self)
    }

    pub(super) fn deliver(&mut self) -> io::Result<()> {
        (self.deliver)(mem::take(&mut self.piece))
    }

    #[inline]
    fn append(&mut self, stream: impl Fn(&mut Piece) -> &mut Vec<u8>, bytes: &[u8]) -> io::Result<usize> {
        if self.piece.len() == PIECE_BYTES {
            self.deliver()?;
        }
        let taken = bytes.len().min(PIECE_BYTES - self.piece.len());
        let stream = stream(&mut self.piece);
        if stream.is_empty() {
            stream.reserve_exact(PIECE_BYTES);
        }
        stream.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(|piece| &mut piece.results, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.deliver()
    }
}

struct Messages<'a, 'b>(&'a mut Output<'b>);

impl Write for Messages<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.append(|piece| &mut piece.messages, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.deliver()
    }
}

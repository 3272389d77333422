//! A window on the input that can look ahead by lines, up to the size of a record.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter};

use crate::limits::{MAX_RECORD_BYTES, READ_BYTES};

/// CR CR LF, which Windows makes of a CSV writer's CR LF in text mode.
const LONGEST_LINE_END: usize = 3;

/// Offsets count from the first byte not yet consumed.
#[derive(Clone, Copy)]
pub struct Line {
    /// Where the text ends, before any CR or LF.
    pub end: usize,
    pub next: usize,
}

pub enum Ahead {
    Line(Line),
    /// The line ends more than a record's length from the first byte not yet consumed.
    TooFar,
    End,
}

pub struct Lines {
    source: Box<dyn Read + Send>,
    window: Vec<u8>,
    consumed: usize,
    exhausted: bool,
    /// LF, or CR in a file from an old Mac.
    pub terminator: u8,
    pub from_utf16: bool,
}

impl Lines {
    pub fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        // The decoder does not say whether it replaced anything, so note whether it can have.
        let mut mark = Vec::new();
        source.by_ref().take(2).read_to_end(&mut mark)?;
        let from_utf16 = encoding_rs::Encoding::for_bom(&mark).is_some();
        let source = io::Cursor::new(mark).chain(source);
        let source = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source));
        Ok(Self { source, window: Vec::new(), consumed: 0, exhausted: false, terminator: b'\n', from_utf16 })
    }

    pub fn unread(&self) -> &[u8] {
        &self.window[self.consumed..]
    }

    pub fn consume(&mut self, bytes: usize) {
        self.consumed += bytes;
    }

    /// Reads until so many bytes are ahead, and tells whether the input ended first.
    pub fn look_ahead(&mut self, bytes: usize) -> io::Result<bool> {
        while self.unread().len() < bytes && self.read_more()? {}
        Ok(self.exhausted)
    }

    pub fn line_at(&mut self, start: usize) -> io::Result<Ahead> {
        let mut searched = start;
        let (end, next) = loop {
            if let Some(at) = memchr(self.terminator, &self.unread()[searched..]) {
                break (searched + at, searched + at + 1);
            }
            searched = self.unread().len();
            if searched >= MAX_RECORD_BYTES + LONGEST_LINE_END {
                return Ok(Ahead::TooFar);
            }
            if !self.read_more()? {
                if searched == start {
                    return Ok(Ahead::End);
                }
                break (searched, searched);
            }
        };
        let end = end - self.unread()[start..end].iter().rev().take_while(|&&byte| byte == b'\r').count();
        Ok(if end > MAX_RECORD_BYTES { Ahead::TooFar } else { Ahead::Line(Line { end, next }) })
    }

    /// Consumes a line of any length without keeping it, and counts its quotes.
    pub fn discard_line(&mut self) -> io::Result<u64> {
        let mut quotes = 0;
        loop {
            let end = memchr(self.terminator, self.unread());
            let length = end.map_or(self.unread().len(), |end| end + 1);
            quotes += memchr_iter(b'"', &self.unread()[..length]).count() as u64;
            self.consume(length);
            if end.is_some() || !self.read_more()? {
                return Ok(quotes);
            }
        }
    }

    fn read_more(&mut self) -> io::Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        self.window.drain(..self.consumed);
        self.consumed = 0;
        let read = self.source.by_ref().take(READ_BYTES as u64).read_to_end(&mut self.window)?;
        self.exhausted = read < READ_BYTES;
        Ok(read > 0)
    }
}

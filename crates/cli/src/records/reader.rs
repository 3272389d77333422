//! Cuts the input into records and gathers them in batches. This is the serial part, so it parses no more than it must.

use std::io::{self, Read};
use std::sync::Arc;

use memchr::{memchr, memchr_iter};

use super::batch::{Batch, Place};
use super::csv::Table;
use super::format::{self, Format};
use super::lines::{Ahead, Line, Lines};
use super::{FormatError, Purpose, RecordError};
use crate::error::Error;
use crate::input::Input;
use crate::limits::HEAD_BYTES;

/// A broken row is read again from its second line, so this bounds how often any byte is scanned.
pub const MAX_MULTILINE_CELLS: usize = 100;

pub struct Reader {
    input: Input,
    lines: Lines,
    format: Arc<Format>,
    /// The number of the first line not yet consumed.
    line: u64,
    /// What stopped the reading, kept until the records before it have been handed over.
    stop: Option<Error>,
}

/// How far the record at the start of the window reaches.
enum Extent {
    Lines {
        last: Line,
        count: u64,
    },
    TooLarge,
    /// Its quoting is broken, so the lines after the first may be rows or the inside of a cell.
    InDoubt {
        first: Line,
        cause: RecordError,
    },
}

impl Reader {
    pub fn new(input: &Input, source: impl Read + Send + 'static, purpose: Purpose) -> Result<Self, Error> {
        let mut lines = Lines::new(source).map_err(|error| input.unreadable(error))?;
        let is_whole = lines.look_ahead(HEAD_BYTES).map_err(|error| input.unreadable(error))?;
        let layout =
            format::detect(lines.unread(), is_whole, purpose).map_err(|error| Error::Format(input.clone(), error))?;
        lines.terminator = layout.terminator;
        lines.consume(layout.start);
        Ok(Self { input: input.clone(), lines, format: Arc::new(layout.format), line: layout.line, stop: None })
    }

    /// The next records, within both limits; a record of more than `max_bytes` comes alone.
    pub fn next_batch(&mut self, max_bytes: usize, max_records: usize) -> Result<Option<Batch>, Error> {
        let mut batch = Batch::new(Arc::clone(&self.format), self.lines.from_utf16, max_bytes, max_records);
        if self.stop.is_none() {
            self.stop = match self.fill(&mut batch, max_bytes, max_records) {
                Ok(doubt) => {
                    doubt.map(|cause| Error::Format(self.input.clone(), FormatError::RowWithoutEnd(self.line, cause)))
                }
                Err(error) => Some(self.input.unreadable(error)),
            };
        }
        if batch.len() > 0 { Ok(Some(batch)) } else { self.stop.take().map_or(Ok(None), Err) }
    }

    /// Where the end of a row is in doubt, verifying goes on at the next line, since a wrong guess only adds failures.
    /// Signing would vouch for text that was never a record, so it stops there and returns the cause.
    fn fill(&mut self, batch: &mut Batch, max_bytes: usize, max_records: usize) -> io::Result<Option<RecordError>> {
        let signs_csv = matches!(&*self.format, Format::Csv(table) if table.purpose == Purpose::Sign);
        while batch.len() < max_records && batch.text_len() <= max_bytes {
            let extent = match (self.lines.line_at(0)?, &*self.format) {
                (Ahead::End, _) => break,
                (Ahead::TooFar, _) => Extent::TooLarge,
                (Ahead::Line(last), Format::JsonLines) => Extent::Lines { last, count: 1 },
                (Ahead::Line(first), Format::Csv(table)) => row_extent(&mut self.lines, table, first)?,
            };
            let (last, count) = match extent {
                Extent::Lines { last, count } => (last, count),
                Extent::InDoubt { cause, .. } if signs_csv => return Ok(Some(cause)),
                Extent::InDoubt { first, .. } => (first, 1),
                Extent::TooLarge => {
                    let quotes = self.lines.discard_line()?;
                    if signs_csv && quotes > 0 {
                        return Ok(Some(RecordError::TooLarge));
                    }
                    let count = 1 + self.discard_quoted_lines(quotes)?;
                    batch.push(Place::new(self.line, count), None);
                    self.line += count;
                    continue;
                }
            };
            let text = &self.lines.unread()[..last.end];
            if !self.format.is_filler(text) {
                if batch.len() > 0 && batch.text_len() + text.len() > max_bytes {
                    break;
                }
                batch.push(Place::new(self.line, count), Some(text));
            }
            self.lines.consume(last.next);
            self.line += count;
        }
        Ok(None)
    }

    /// Skips the rest of a CSV row that is too large, after a line with so many quotes, and counts the lines. It may be
    /// a long cell or just a stray quote, so it ends where the quote closes, or before the first signed row.
    fn discard_quoted_lines(&mut self, mut quotes: u64) -> io::Result<u64> {
        let mut count = 0;
        while !quotes.is_multiple_of(2)
            && let Format::Csv(table) = &*self.format
        {
            match self.lines.line_at(0)? {
                Ahead::End => break,
                Ahead::Line(line) => {
                    let text = &self.lines.unread()[..line.end];
                    if memchr_iter(b'"', text).count().is_multiple_of(2) && table.is_signed_row(text) {
                        break;
                    }
                }
                Ahead::TooFar => {}
            }
            quotes += self.lines.discard_line()?;
            count += 1;
        }
        Ok(count)
    }
}

/// Follows quoted line breaks to the end of a CSV row.
fn row_extent(lines: &mut Lines, table: &Table, first: Line) -> io::Result<Extent> {
    if memchr(b'"', &lines.unread()[..first.end]).is_none() {
        return Ok(Extent::Lines { last: first, count: 1 });
    }
    let in_doubt = |cause| Ok(Extent::InDoubt { first, cause });
    let (mut start, mut last, mut count) = (0, first, 1);
    let (mut column, mut multiline_cells, mut row_follows) = (0, 0, false);
    loop {
        let text = &lines.unread()[start..last.end];
        let continues = count > 1;
        if continues && !table.holds_message(column) && table.is_signed_row(text) {
            return in_doubt(RecordError::UnclosedQuote);
        }
        row_follows |= count == 2 && table.is_signed_row(text);
        let column_before = column;
        let mut cells = if continues { table.dialect.cells_inside_quotes(text) } else { table.dialect.cells(text) };
        let ending = cells.try_for_each(|cell| {
            let cell = cell?;
            // On one line, too many cells are a fault of the row that leaves its end plain.
            if continues {
                table.check_width(column, cell)?;
            }
            column += 1;
            Ok(())
        });
        multiline_cells += usize::from(!continues || column > column_before);
        match ending {
            Ok(()) => return Ok(Extent::Lines { last, count }),
            Err(RecordError::UnclosedQuote) if multiline_cells <= MAX_MULTILINE_CELLS => {}
            Err(RecordError::UnclosedQuote) => return in_doubt(RecordError::MultilineCells),
            Err(cause) => return in_doubt(cause),
        }
        start = last.next;
        last = match lines.line_at(start)? {
            Ahead::Line(line) => line,
            // With a signed row right after it, a stray quote is a likelier cause than a huge cell.
            Ahead::TooFar if row_follows => return in_doubt(RecordError::UnclosedQuote),
            Ahead::TooFar => return Ok(Extent::TooLarge),
            Ahead::End if continues => return in_doubt(RecordError::UnclosedQuote),
            Ahead::End => return Ok(Extent::Lines { last, count }),
        };
        count += 1;
    }
}

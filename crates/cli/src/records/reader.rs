//! Cuts the input into records and gathers them in batches. This is the serial part, so it parses no more than it must.

use std::io::{self, Read};
use std::sync::Arc;

use memchr::{memchr, memchr_iter};

use super::batch::{Batch, Place};
use super::csv::Table;
use super::format::{self, Format, HEAD_BYTES};
use super::lines::{Ahead, Line, Lines};
use super::{Purpose, RecordError};
use crate::error::Error;
use crate::input::Input;

/// A broken row is read again from its second line, so this bounds how often any byte is scanned.
const MAX_MULTILINE_CELLS: usize = 100;

pub struct Reader {
    input: Input,
    lines: Lines,
    format: Arc<Format>,
    /// The number of the first line not yet consumed.
    line: u64,
}

/// How far the record at the start of the window reaches.
enum Extent {
    Lines { last: Line, count: u64 },
    TooLarge,
}

impl Reader {
    pub fn new(input: &Input, source: impl Read + Send + 'static, purpose: Purpose) -> Result<Self, Error> {
        let mut lines = Lines::new(source).map_err(|error| input.unreadable(error))?;
        let is_whole = lines.look_ahead(HEAD_BYTES).map_err(|error| input.unreadable(error))?;
        let layout =
            format::detect(lines.unread(), is_whole, purpose).map_err(|error| Error::Format(input.clone(), error))?;
        lines.terminator = layout.terminator;
        lines.consume(layout.start);
        Ok(Self { input: input.clone(), lines, format: Arc::new(layout.format), line: layout.line })
    }

    /// The next records, within both limits; a record of more than `max_bytes` comes alone.
    pub fn next_batch(&mut self, max_bytes: usize, max_records: usize) -> Result<Option<Batch>, Error> {
        let mut batch = Batch::new(Arc::clone(&self.format), self.lines.from_utf16, max_bytes, max_records);
        self.fill(&mut batch, max_bytes, max_records).map_err(|error| self.input.unreadable(error))?;
        Ok((batch.len() > 0).then_some(batch))
    }

    fn fill(&mut self, batch: &mut Batch, max_bytes: usize, max_records: usize) -> io::Result<()> {
        while batch.len() < max_records && batch.text_len() <= max_bytes {
            let extent = match (self.lines.line_at(0)?, &*self.format) {
                (Ahead::End, _) => break,
                (Ahead::TooFar, _) => Extent::TooLarge,
                (Ahead::Line(last), Format::JsonLines) => Extent::Lines { last, count: 1 },
                (Ahead::Line(first), Format::Csv(table)) => row_extent(&mut self.lines, table, first)?,
            };
            let count = match extent {
                Extent::TooLarge => {
                    let count = self.discard_record()?;
                    batch.push(Place::new(self.line, count), None);
                    count
                }
                Extent::Lines { last, count } => {
                    let text = &self.lines.unread()[..last.end];
                    if !self.format.is_blank(text) {
                        if batch.len() > 0 && batch.text_len() + text.len() > max_bytes {
                            break;
                        }
                        batch.push(Place::new(self.line, count), Some(text));
                    }
                    self.lines.consume(last.next);
                    count
                }
            };
            self.line += count;
        }
        Ok(())
    }

    /// Skips a record that is too large, and counts its lines. In CSV it may be a long quoted cell or just a stray
    /// quote, so it ends where the quote closes, or before the first line that is a row by itself.
    fn discard_record(&mut self) -> io::Result<u64> {
        let mut in_quotes = self.lines.discard_line()?;
        let mut count = 1;
        while in_quotes && let Format::Csv(table) = &*self.format {
            match self.lines.line_at(0)? {
                Ahead::End => break,
                Ahead::Line(line) => {
                    let text = &self.lines.unread()[..line.end];
                    if memchr_iter(b'"', text).count().is_multiple_of(2) && table.is_whole_row(text) {
                        break;
                    }
                }
                Ahead::TooFar => {}
            }
            in_quotes ^= self.lines.discard_line()?;
            count += 1;
        }
        Ok(count)
    }
}

/// Follows quoted line breaks to the end of a CSV row. If the lines do not make a well-formed row, the quote was
/// stray: the first line is then a record by itself, which fails, and the next is read afresh.
fn row_extent(lines: &mut Lines, table: &Table, first: Line) -> io::Result<Extent> {
    let alone = Extent::Lines { last: first, count: 1 };
    if memchr(b'"', &lines.unread()[..first.end]).is_none() {
        return Ok(alone);
    }
    let (mut start, mut last, mut count) = (0, first, 1);
    let (mut column, mut multiline_cells, mut row_follows) = (0, 0, false);
    loop {
        let text = &lines.unread()[start..last.end];
        let continues = count > 1;
        if continues && !table.holds_message(column) && table.is_signed_row(text) {
            return Ok(alone);
        }
        row_follows |= count == 2 && table.is_whole_row(text);
        let column_before = column;
        let mut cells = if continues { table.dialect.cells_inside_quotes(text) } else { table.dialect.cells(text) };
        let ending = cells.try_for_each(|cell| {
            table.check_width(column, cell?)?;
            column += 1;
            Ok(())
        });
        multiline_cells += usize::from(!continues || column > column_before);
        match ending {
            Ok(()) => return Ok(Extent::Lines { last, count }),
            Err(RecordError::UnclosedQuote) if multiline_cells <= MAX_MULTILINE_CELLS => {}
            Err(_) => return Ok(alone),
        }
        start = last.next;
        last = match lines.line_at(start)? {
            Ahead::Line(line) => line,
            // With a whole row right after it, a stray quote is a likelier cause than a huge cell.
            Ahead::TooFar if row_follows => return Ok(alone),
            Ahead::TooFar => return Ok(Extent::TooLarge),
            Ahead::End => return Ok(alone),
        };
        count += 1;
    }
}

//! Rows that have been cut from one file, and what is known of that file.

use std::ops::Range;
use std::sync::Arc;

use super::Mark;
use crate::Fault;
use crate::record::csv::Table;

#[derive(Default)]
pub enum Format {
    /// Nothing but white space.
    #[default]
    Empty,
    JsonLines,
    /// One value after another, each on any number of lines.
    JsonValues,
    JsonArray,
    /// Plain text, a row on each line.
    Lines,
    Csv(Table),
    #[cfg(feature = "parquet")]
    Parquet(super::parquet::Table),
}

#[derive(Default)]
pub struct FileInfo {
    pub name: Arc<str>,
    pub format: Format,
    pub mark: Mark,
    pub line_end: &'static [u8],
    /// Excel's `sep=` line, without which the rows may not be read again.
    pub declares_separator: bool,
    /// The lines above a CSV header that were taken for a title.
    pub title_lines: Vec<u64>,
    pub max_row_bytes: usize,
}

/// A row's first and last lines, counted from 1. In an array or Parquet they are its number.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: u64,
    pub last_line: u64,
}

struct Entry {
    place: Place,
    /// A row that was too large to keep has no text.
    text: Option<Range<u32>>,
    /// Where its line end ends.
    next: u32,
}

/// A worker keeps one, so that its memory is used again.
#[derive(Default)]
pub struct Batch {
    pub file: Arc<FileInfo>,
    text: Vec<u8>,
    entries: Vec<Entry>,
    #[cfg(feature = "parquet")]
    pub(super) columns: Option<arrow_array::StructArray>,
    /// How many of the file's rows came before these.
    pub first_row: u64,
    pub ends_file: bool,
    /// Whether it was cut short because a pipe had no more for now.
    pub went_quiet: bool,
    /// Of all the sources, so far.
    pub bytes_read: u64,
}

impl Batch {
    pub(super) fn begin(&mut self, file: &Arc<FileInfo>, first_row: u64) {
        let (mut text, mut entries) = (std::mem::take(&mut self.text), std::mem::take(&mut self.entries));
        text.clear();
        entries.clear();
        *self = Self { file: Arc::clone(file), text, entries, first_row, ..Self::default() };
    }

    /// Adds a row with these lengths: without its line end, and with it. Its text is due in the next `copy_text`.
    #[inline(always)]
    pub(super) fn push(&mut self, place: Place, lengths: Option<(usize, usize)>) {
        let start = self.text_len() as u32;
        let text = lengths.map(|(text_len, _)| start..start + text_len as u32);
        self.entries.push(Entry { place, text, next: start + lengths.map_or(0, |(_, len)| len as u32) });
    }

    /// Takes the text that is due from the end of `consumed`. One long copy is much faster than one for each row.
    pub(super) fn copy_text(&mut self, consumed: &[u8]) {
        let due = self.text_len() - self.text.len();
        self.text.extend_from_slice(&consumed[consumed.len() - due..]);
    }

    #[inline]
    pub fn len(&self) -> usize {
        #[cfg(feature = "parquet")]
        if let Some(columns) = &self.columns {
            return arrow_array::Array::len(columns);
        }
        self.entries.len()
    }

    /// Whether it has rows of Parquet, and not of text.
    pub fn is_columns(&self) -> bool {
        self.len() > self.entries.len()
    }

    #[inline]
    pub(super) fn text_len(&self) -> usize {
        self.entries.last().map_or(0, |entry| entry.next as usize)
    }

    pub fn place(&self, row: usize) -> Place {
        let number = self.first_row + row as u64 + 1;
        self.entries.get(row).map_or(Place { line: number, last_line: number }, |entry| entry.place)
    }

    /// A row without its line end.
    #[inline]
    pub fn text(&self, row: usize) -> Result<&[u8], Fault> {
        match &self.entries[row].text {
            Some(at) => Ok(&self.text[at.start as usize..at.end as usize]),
            None => Err(Fault::TooLarge { what: "the record", limit: self.file.max_row_bytes }),
        }
    }

    /// A row's own line end, or the file's where it has none.
    pub fn line_end(&self, row: usize) -> &[u8] {
        let Entry { text, next, .. } = &self.entries[row];
        let own = &self.text[text.as_ref().map_or(*next, |at| at.end) as usize..*next as usize];
        if own.last() == self.file.line_end.last() { own } else { self.file.line_end }
    }

    #[cfg(feature = "parquet")]
    pub fn columns(&self) -> &arrow_array::StructArray {
        self.columns.as_ref().expect("a batch with rows of Parquet has columns")
    }
}

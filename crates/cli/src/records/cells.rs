//! Splits a CSV row into cells, with the quoting of RFC 4180.
//!
//! The usual CSV parsers accept any quoting and make the best of it. Here a bad quote has to be an error, or it
//! would change a message and hide the rows after it.

use memchr::memchr;

use super::{RecordError, Value};

#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// Whether a space follows each separator, as in `id, message`.
    pub spaced: bool,
}

impl Dialect {
    pub fn cells(self, row: &[u8]) -> Cells<'_> {
        Cells { dialect: self, rest: Some(row), inside_quotes: false, is_first: true }
    }

    /// For a line that continues a quoted cell.
    pub fn cells_inside_quotes(self, line: &[u8]) -> Cells<'_> {
        Cells { inside_quotes: true, ..self.cells(line) }
    }
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub bytes: &'a [u8],
    pub is_quoted: bool,
    quotes_doubled: bool,
    /// Whether a space lies between the separator and the cell's text. An unquoted cell's bytes include it.
    pub is_spaced: bool,
}

impl<'a> Cell<'a> {
    pub fn is_blank(self) -> bool {
        if self.is_quoted { self.bytes.is_empty() } else { self.bytes.trim_ascii_start().is_empty() }
    }

    /// Whether the separator before this cell may be one with a space. Only unquoted text can show that it is not.
    pub fn may_be_spaced(self) -> bool {
        self.is_spaced || self.is_quoted || self.bytes.is_empty()
    }

    pub fn value(self, drop_space: bool) -> Result<Value<'a>, RecordError> {
        let bytes = &self.bytes[usize::from(drop_space && self.is_spaced && !self.is_quoted)..];
        let text = str::from_utf8(bytes).map_err(|_| RecordError::NotUtf8)?;
        Ok(Value::Text { text, quotes_doubled: self.quotes_doubled })
    }
}

/// Ends after the first error.
pub struct Cells<'a> {
    dialect: Dialect,
    rest: Option<&'a [u8]>,
    inside_quotes: bool,
    is_first: bool,
}

impl<'a> Iterator for Cells<'a> {
    type Item = Result<Cell<'a>, RecordError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let rest = self.rest.take()?;
        let is_spaced = !std::mem::take(&mut self.is_first) && self.dialect.spaced && rest.starts_with(b" ");
        if std::mem::take(&mut self.inside_quotes) {
            return Some(self.quoted(rest, is_spaced));
        }
        if let [b'"', inside @ ..] = &rest[usize::from(is_spaced)..] {
            return Some(self.quoted(inside, is_spaced));
        }
        let end = memchr(self.dialect.separator, rest);
        self.rest = end.map(|end| &rest[end + 1..]);
        let bytes = &rest[..end.unwrap_or(rest.len())];
        Some(Ok(Cell { bytes, is_quoted: false, quotes_doubled: false, is_spaced }))
    }
}

impl<'a> Cells<'a> {
    fn quoted(&mut self, inside: &'a [u8], is_spaced: bool) -> Result<Cell<'a>, RecordError> {
        let mut searched = 0;
        loop {
            let quote = searched + memchr(b'"', &inside[searched..]).ok_or(RecordError::UnclosedQuote)?;
            self.rest = match &inside[quote + 1..] {
                [b'"', ..] => {
                    searched = quote + 2;
                    continue;
                }
                [] => None,
                [separator, rest @ ..] if *separator == self.dialect.separator => Some(rest),
                _ => return Err(RecordError::TextAfterQuote),
            };
            return Ok(Cell { bytes: &inside[..quote], is_quoted: true, quotes_doubled: searched > 0, is_spaced });
        }
    }
}

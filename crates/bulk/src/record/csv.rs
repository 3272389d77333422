//! A CSV header, and the cells of the rows under it, with the quoting of RFC 4180.
//!
//! The usual CSV parsers accept any quoting and make the best of it. Here a bad quote has to be an error, or it would
//! change a message and hide the rows after it.

use std::collections::HashSet;

use bumpalo::Bump;
use memchr::memchr;

use super::{Slot, Wanted};
use crate::Fault;

#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub separator: u8,
    /// Whether a space follows each separator, as in `id, message`.
    pub spaced: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BadQuote {
    Unclosed,
    TextAfter,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// Without its quotes, though any inside it are still doubled.
    pub bytes: &'a [u8],
    /// As it was written, between its separators.
    pub source: &'a [u8],
    is_quoted: bool,
    quotes_doubled: bool,
    /// Whether a space lies between the separator and the cell's text. An unquoted cell's bytes include it.
    is_spaced: bool,
}

impl<'a> Cell<'a> {
    pub fn is_blank(self) -> bool {
        if self.is_quoted { self.bytes.is_empty() } else { self.bytes.trim_ascii_start().is_empty() }
    }

    /// Whether the separator before this cell may be one with a space. Only unquoted text can show that it is not.
    fn may_be_spaced(self) -> bool {
        self.is_spaced || self.is_quoted || self.bytes.is_empty()
    }

    #[inline]
    fn text(self, drop_space: bool, arena: &'a Bump) -> Result<&'a str, Fault> {
        let bytes = &self.bytes[usize::from(drop_space && self.is_spaced && !self.is_quoted)..];
        let text = str::from_utf8(bytes).map_err(|_| Fault::NotUtf8)?;
        Ok(if self.quotes_doubled { arena.alloc_str(&text.replace("\"\"", "\"")) } else { text })
    }
}

impl Dialect {
    /// Ends after the first error.
    #[inline]
    pub fn cells(self, row: &[u8]) -> impl Iterator<Item = Result<Cell<'_>, BadQuote>> {
        let (mut rest, mut is_first) = (Some(row), true);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let cell = self.first_cell(text, !std::mem::take(&mut is_first) && self.spaced && text.starts_with(b" "));
            rest = cell.ok().and_then(|cell| text.get(cell.source.len() + 1..));
            Some(cell)
        })
    }

    #[inline]
    fn first_cell(self, text: &[u8], is_spaced: bool) -> Result<Cell<'_>, BadQuote> {
        let [b'"', inside @ ..] = &text[usize::from(is_spaced)..] else {
            let bytes = &text[..memchr(self.separator, text).unwrap_or(text.len())];
            return Ok(Cell { bytes, source: bytes, is_quoted: false, quotes_doubled: false, is_spaced });
        };
        let mut searched = 0;
        loop {
            let quote = searched + memchr(b'"', &inside[searched..]).ok_or(BadQuote::Unclosed)?;
            match inside.get(quote + 1) {
                Some(b'"') => searched = quote + 2,
                Some(&next) if next != self.separator => return Err(BadQuote::TextAfter),
                _ => {
                    let (bytes, source) = (&inside[..quote], &text[..text.len() - inside.len() + quote + 1]);
                    return Ok(Cell { bytes, source, is_quoted: true, quotes_doubled: searched > 0, is_spaced });
                }
            }
        }
    }
}

pub struct Column {
    /// Unique, so that it can name a JSON member.
    pub name: String,
    /// A trailing separator makes a column without a name, which rows may leave out.
    pub is_named: bool,
    pub slots: Vec<Slot>,
}

pub struct Table {
    pub dialect: Dialect,
    /// As it was written, without its line end.
    pub header: Vec<u8>,
    pub columns: Vec<Column>,
    for_signing: bool,
}

impl Table {
    pub fn new(header: &[u8], separator: u8, wanted: &Wanted) -> Result<Self, BadQuote> {
        let split = |spaced| Dialect { separator, spaced }.cells(header).collect::<Result<Vec<_>, _>>();
        let is_spaced = |cells: &Vec<Cell>| {
            cells.iter().any(|it| it.is_spaced) && cells.iter().skip(1).all(|it| it.may_be_spaced())
        };
        let spaced = split(true).is_ok_and(|cells| is_spaced(&cells));
        let cells = split(spaced)?;

        let arena = Bump::new();
        let names: Vec<_> = cells.iter().map(|cell| cell.text(true, &arena).unwrap_or_default().trim()).collect();
        let mut taken = HashSet::new();
        let columns = names.iter().zip(wanted.slots_of_columns(&names)).zip(&cells).zip(1..);
        let columns = columns.map(|(((&name, slots), cell), number)| {
            // A signed row is JSON, where names are exact.
            let name = wanted.users_name(&slots).filter(|_| wanted.for_signing).unwrap_or(name);
            let mut name =
                if name.is_empty() || taken.contains(name) { format!("column_{number}") } else { name.into() };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            Column { name, is_named: !cell.is_blank(), slots }
        });
        let dialect = Dialect { separator, spaced };
        Ok(Self { dialect, header: header.into(), columns: columns.collect(), for_signing: wanted.for_signing })
    }

    /// The slots that its columns fill.
    pub fn slots(&self) -> Vec<Slot> {
        self.columns.iter().flat_map(|column| column.slots.iter().copied()).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter(|column| column.is_named).map(|column| column.name.as_str())
    }

    /// Whether a row holds no record: its cells are empty, or it is the header again, as in files joined with `cat`.
    /// Under one column, `""` is how an empty message is written, and the header's word may be a message.
    #[inline]
    pub fn is_filler(&self, row: &[u8]) -> bool {
        let is_blank =
            row.iter().all(|&byte| byte == self.dialect.separator || byte == b'"' || byte.is_ascii_whitespace())
                && self.dialect.cells(row).all(|cell| cell.is_ok_and(Cell::is_blank));
        match self.columns.len() {
            1 => is_blank && row != b"\"\"",
            _ => is_blank || row.strip_prefix("\u{feff}".as_bytes()).unwrap_or(row) == self.header,
        }
    }

    /// Visits each cell with its column, up to the first fault. The row's quoting was checked when it was cut.
    #[inline]
    pub fn members<'a>(
        &'a self,
        row: &'a [u8],
        arena: &'a Bump,
        mut visit: impl FnMut(&'a Column, &'a str),
    ) -> Result<(), Fault> {
        // A space belongs to the separator only if the header and this row have one after every separator.
        let drop_spaces = self.dialect.spaced && self.dialect.cells(row).flatten().skip(1).all(Cell::may_be_spaced);
        let (width, mut found) = (self.columns.len(), 0);
        for cell in self.dialect.cells(row) {
            let cell = cell.map_err(|_| Fault::ExtraCells(width))?;
            match self.columns.get(found) {
                Some(column) if column.is_named || !cell.is_blank() => visit(column, cell.text(drop_spaces, arena)?),
                Some(_) => {}
                // When signing, even a bare separator could be the last character of a message.
                None if cell.is_blank() && (!self.for_signing || self.columns[width - 1].slots.is_empty()) => {}
                None => return Err(Fault::ExtraCells(width)),
            }
            found += 1;
        }
        // A verdict rests on the fields that are there. But a row cut short must not be signed as if it were whole.
        if self.for_signing && self.columns.iter().skip(found).any(|column| column.is_named) {
            return Err(Fault::MissingCells { found, expected: width });
        }
        Ok(())
    }
}

//! A CSV header, and the rows read under it.

use std::collections::HashSet;

use super::cells::{Cell, Dialect};
use super::{Field, Fields, Purpose, RecordError, Value};

const SEPARATORS: [u8; 4] = *b",;\t|";

struct Column {
    field: Option<Field>,
    /// Unique, so that it can name a JSON member.
    name: String,
    /// A trailing separator makes a column without a name, which rows may leave out.
    is_named: bool,
}

pub struct Table {
    pub dialect: Dialect,
    header: Vec<u8>,
    columns: Vec<Column>,
    pub purpose: Purpose,
}

impl Table {
    /// Reads a header under whichever separator finds the most known columns, if any does. `spans` offers the same
    /// text with one more line each time; the first whose quotes close is taken, and returned.
    pub fn from_header<'a>(
        spans: impl Iterator<Item = &'a [u8]> + Clone,
        declared_separator: Option<u8>,
        purpose: Purpose,
    ) -> Option<(Self, &'a [u8])> {
        let tables = declared_separator.into_iter().chain(SEPARATORS).filter_map(|separator| {
            let dialect = Dialect { separator, spaced: true };
            let (cells, header) = spans
                .clone()
                .map(|header| (dialect.cells(header).collect::<Result<Vec<_>, _>>(), header))
                .find(|(cells, _)| !matches!(cells, Err(RecordError::UnclosedQuote)))?;
            Some((Self::new(separator, header, &cells.ok()?, purpose), header))
        });
        // Of equals the last is kept, and the earlier separator should be.
        tables.rev().filter(|(table, _)| table.known_columns() > 0).max_by_key(|(table, _)| table.known_columns())
    }

    fn new(separator: u8, text: &[u8], header: &[Cell], purpose: Purpose) -> Self {
        let spaced = header.iter().any(|cell| cell.is_spaced) && header.iter().skip(1).all(|cell| cell.may_be_spaced());
        let mut taken = HashSet::new();
        let columns = header.iter().enumerate().map(|(index, cell)| {
            let name = cell.value(true).ok().and_then(|name| name.with_text(|name| name.trim().to_owned()));
            let mut name = name.unwrap_or_default();
            let field = Field::from_name(&name);
            if name.is_empty() || taken.contains(&name) {
                name = format!("column_{}", index + 1);
            }
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            Column { field, name, is_named: !cell.is_blank() }
        });
        Self { dialect: Dialect { separator, spaced }, header: text.to_vec(), columns: columns.collect(), purpose }
    }

    fn fields(&self) -> impl Iterator<Item = Field> {
        self.columns.iter().filter_map(|column| column.field)
    }

    pub fn known_columns(&self) -> usize {
        self.fields().count()
    }

    pub fn missing_column(&self) -> Option<&'static str> {
        let needed = if self.purpose == Purpose::Sign { &[][..] } else { &[Field::PublicKey, Field::Signature] };
        let missing = needed.iter().find(|&&needed| self.fields().all(|field| field != needed));
        let has_message = self.fields().any(|field| Field::MESSAGES.contains(&field));
        missing.map(|field| field.name()).or((!has_message).then_some("message, message_hex or message_base64"))
    }

    pub fn repeated_column(&self) -> Option<Field> {
        Field::ALL.into_iter().find(|&known| self.fields().filter(|&field| field == known).count() > 1)
    }

    pub fn holds_message(&self, column: usize) -> bool {
        self.columns.get(column).is_some_and(|column| column.field == Some(Field::Message))
    }

    /// Content beyond the last column is most likely the rest of a message that lacked its quotes.
    pub fn check_width(&self, column: usize, cell: Cell) -> Result<(), RecordError> {
        // When signing, even a bare separator could be the last character of a message.
        let is_padding =
            cell.is_blank() && !(self.purpose == Purpose::Sign && self.holds_message(self.columns.len() - 1));
        if column < self.columns.len() || is_padding {
            Ok(())
        } else {
            Err(RecordError::ExtraCells(self.columns.len()))
        }
    }

    /// In a table of one column, `""` is how an empty message is written.
    pub fn is_blank(&self, row: &[u8]) -> bool {
        row.iter().all(|&byte| byte == self.dialect.separator || byte == b'"' || byte.is_ascii_whitespace())
            && self.dialect.cells(row).all(|cell| cell.is_ok_and(Cell::is_blank))
            && !(self.columns.len() == 1 && row == b"\"\"")
    }

    /// Joining files with `cat` repeats the header, with any byte-order mark. Under one column it may be a message.
    pub fn is_header(&self, row: &[u8]) -> bool {
        self.columns.len() > 1 && row.strip_prefix("\u{feff}".as_bytes()).unwrap_or(row) == self.header
    }

    /// Whether a line has a key and a signature of either algorithm in their columns, as ordinary text does not.
    pub fn is_signed_row(&self, line: &[u8]) -> bool {
        let Purpose::Verify(encoding) = self.purpose else { return false };
        let mut fields = Fields::default();
        for (cell, column) in self.dialect.cells(line).flatten().zip(&self.columns) {
            if let (Some(field @ (Field::PublicKey | Field::Signature)), Ok(value)) = (column.field, cell.value(false))
            {
                fields.insert(field, value);
            }
        }
        fields.algorithm(encoding).is_some()
    }

    pub fn parse<'a>(&self, row: &'a [u8], fields: &mut Fields<'a>) -> Result<(), RecordError> {
        self.for_each_member(row, |field, _, value| {
            if let Some(field) = field {
                fields.insert(field, value);
            }
        })
    }

    /// Visits each cell's field, column name and value, up to the first fault.
    pub fn for_each_member<'a>(
        &self,
        row: &'a [u8],
        mut visit: impl FnMut(Option<Field>, Value, Value<'a>),
    ) -> Result<(), RecordError> {
        // A space belongs to the separator only if the header and this row have one after every separator.
        let drop_spaces = self.dialect.spaced && self.dialect.cells(row).flatten().skip(1).all(Cell::may_be_spaced);
        let mut found = 0;
        for cell in self.dialect.cells(row) {
            let cell = cell?;
            self.check_width(found, cell)?;
            if let Some(column) = self.columns.get(found).filter(|column| column.is_named || !cell.is_blank()) {
                visit(column.field, Value::text(&column.name), cell.value(drop_spaces)?);
            }
            found += 1;
        }
        // A verdict rests on the fields that are there. But a row cut short must not be signed as if it were whole.
        if self.purpose == Purpose::Sign && self.columns.iter().skip(found).any(|column| column.is_named) {
            return Err(RecordError::MissingCells { found, expected: self.columns.len() });
        }
        Ok(())
    }
}

//! Records that have been cut from the input but not yet parsed.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;

use super::format::Format;
use super::{Field, Fields, RecordError, Value, json};

/// The physical lines of a record, counted from 1.
#[derive(Clone, Copy)]
pub struct Place {
    pub line: u64,
    pub last_line: u64,
}

impl Place {
    pub(super) fn new(line: u64, count: u64) -> Self {
        Self { line, last_line: line + count - 1 }
    }
}

pub struct Batch {
    format: Arc<Format>,
    from_utf16: bool,
    text: Vec<u8>,
    /// A record that was too large to keep has no text.
    entries: Vec<(Place, Option<Range<usize>>)>,
}

impl Batch {
    /// Reserved memory is not touched, so a small file does not pay for it.
    pub(super) fn new(format: Arc<Format>, from_utf16: bool, bytes: usize, records: usize) -> Self {
        Self { format, from_utf16, text: Vec::with_capacity(bytes), entries: Vec::with_capacity(records) }
    }

    pub(super) fn push(&mut self, place: Place, text: Option<&[u8]>) {
        let start = self.text.len();
        self.text.extend_from_slice(text.unwrap_or_default());
        self.entries.push((place, text.map(|_| start..self.text.len())));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The bytes of all the records, which is also a bound on their decoded messages.
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.entries.iter().map(|(place, at)| Record {
            batch: self,
            place: *place,
            text: at.clone().map(|at| &self.text[at]),
        })
    }
}

pub struct Record<'a> {
    batch: &'a Batch,
    pub place: Place,
    text: Option<&'a [u8]>,
}

impl<'a> Record<'a> {
    pub fn text_len(&self) -> usize {
        self.text.map_or(0, <[u8]>::len)
    }

    /// Parses the record and hands its fields to `decode`. The id comes back whenever it could be read, so that a
    /// broken record is still named.
    pub fn read<T>(
        &self,
        decode: impl FnOnce(&Fields<'a>) -> Result<T, RecordError>,
    ) -> (Option<Value<'a>>, Result<T, RecordError>) {
        let mut fields = Fields::default();
        let decoded = self.parse(&mut fields).and_then(|()| decode(&fields));
        (fields.get(Field::Id), decoded)
    }

    fn parse(&self, fields: &mut Fields<'a>) -> Result<(), RecordError> {
        let text = self.text.ok_or(RecordError::TooLarge)?;
        match &*self.batch.format {
            Format::JsonLines => json::parse(text, fields)?,
            Format::Csv(table) => table.parse(text, fields)?,
        }
        // Decoding UTF-16 turns damage into U+FFFD, and that must not be taken for what was signed.
        if self.batch.from_utf16
            && fields.get(Field::Message).is_some_and(|text| text.source().contains(char::REPLACEMENT_CHARACTER))
        {
            return Err(RecordError::DamagedUtf16);
        }
        fields.check_unambiguous()
    }

    /// Writes every field but the key and the signature as `"name":value,`. The record must have been read.
    pub fn write_unsigned_members(&self, out: &mut impl Write) -> io::Result<()> {
        let mut written = Ok(());
        let mut write_member = |field, name: Value, value: Value| {
            if written.is_ok() && !matches!(field, Some(Field::PublicKey | Field::Signature)) {
                written = (|| {
                    match field {
                        Some(field) => Value::text(field.name()).write_json(out)?,
                        None => name.write_json(out)?,
                    }
                    out.write_all(b":")?;
                    value.write_json(out)?;
                    out.write_all(b",")
                })();
            }
        };
        let text = self.text.unwrap_or_default();
        let parsed = match &*self.batch.format {
            Format::JsonLines => json::for_each_member(text, &mut write_member),
            Format::Csv(table) => table.for_each_member(text, &mut write_member),
        };
        written.and(parsed.map_err(io::Error::other))
    }
}

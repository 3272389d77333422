//! One row taken apart into the fields that a job wants, whichever format it came in.

#[cfg(feature = "parquet")]
mod arrow;
pub mod csv;
pub mod json;
mod value;
mod wanted;

use std::borrow::Cow;
use std::cell::Cell;

use bumpalo::Bump;
pub use value::{Shape, Value};
pub use wanted::{Slot, Wanted, is_spelling, list_names};

use crate::limits::MAX_WORK_BYTES;
use crate::source::{Batch, Format, Mark};
use crate::{Fault, Problem};

/// The members of this many places are remembered from one JSON row to the next.
const MAX_REMEMBERED_NAMES: usize = 256;

/// The row that was read last. It is used again for each row of a batch, and then allocates nothing.
pub struct Record<'a> {
    wanted: &'a Wanted,
    /// For text that had to be unquoted.
    arena: &'a Bump,
    fields: Vec<Option<Value<'a>>>,
    repeated: Option<Slot>,
    whole: Value<'a>,
    /// What `@` stands for.
    pub element: Option<Value<'a>>,
    from_utf16: bool,
    work: Cell<usize>,
    /// Rows mostly have the same members in the same order, so the slots of each are worked out once.
    remembered: Vec<(Cow<'a, str>, Vec<Slot>)>,
    #[cfg(feature = "parquet")]
    columns: Vec<(Slot, arrow::Column<'a>)>,
}

impl<'a> Record<'a> {
    pub fn new(wanted: &'a Wanted, arena: &'a Bump, batch: &Batch) -> Self {
        Self {
            wanted,
            arena,
            fields: vec![None; wanted.len()],
            repeated: None,
            whole: Value::Null,
            element: None,
            from_utf16: batch.file.mark == Mark::Utf16,
            work: Cell::new(0),
            remembered: Vec::new(),
            #[cfg(feature = "parquet")]
            columns: Vec::new(),
        }
    }

    /// After a fault, the fields before it are still there, so that a broken row is named by its ID.
    pub fn read(&mut self, batch: &'a Batch, row: usize) -> Result<(), Fault> {
        self.clear();
        match &batch.file.format {
            Format::JsonLines | Format::JsonValues | Format::JsonArray => self.fill_from_json(batch.text(row)?)?,
            Format::Lines | Format::Empty => {
                let line = str::from_utf8(json::trim_start(batch.text(row)?)).map_err(|_| Fault::NotUtf8)?;
                self.whole = Value::Text(line.trim_end().trim_matches('"'));
            }
            Format::Csv(table) => self.fill_from_csv(table, batch.text(row)?)?,
            #[cfg(feature = "parquet")]
            Format::Parquet(table) => self.read_columns(batch.columns(), &table.slots, row),
        }
        Ok(())
    }

    pub fn read_json(&mut self, text: &'a [u8]) -> Result<(), Fault> {
        self.clear();
        self.fill_from_json(text)
    }

    /// `slots` has those of each column. Every call on one record has the same columns.
    #[cfg(feature = "parquet")]
    pub fn read_columns(&mut self, columns: &'a arrow_array::StructArray, slots: &[Vec<Slot>], row: usize) {
        if self.columns.is_empty() {
            for (slots, column) in slots.iter().zip(columns.columns()) {
                self.columns.extend(slots.iter().map(|&slot| (slot, arrow::Column::new(column))));
            }
        }
        for &(slot, column) in &self.columns {
            column.read(row, &mut self.fields[slot]);
        }
        self.whole = Value::Column(columns, row);
        self.work.set(0);
    }

    fn fill_from_json(&mut self, text: &'a [u8]) -> Result<(), Fault> {
        if self.wanted.any_value {
            self.whole = Value::json(json::whole_value(text)?);
            return Ok(());
        }
        let mut place = 0;
        let object = json::row_members(text, |name, value| {
            self.insert(place, name, Value::json(value));
            place += 1;
        })?;
        self.whole = Value::Json(object);
        // Programs disagree on which of two values wins, so a verdict on one could be read as vouching for the other.
        self.repeated.map_or(Ok(()), |slot| Err(Problem::Repeated.in_field(&self.wanted.name(slot).into())))
    }

    fn fill_from_csv(&mut self, table: &'a csv::Table, text: &'a [u8]) -> Result<(), Fault> {
        let mut cells = Vec::new();
        table.members(text, self.arena, |column, value| {
            column.slots.iter().for_each(|&slot| self.fields[slot] = Some(Value::Text(value)));
            if self.wanted.whole_record {
                cells.push((column.name.as_str(), value));
            }
        })?;
        self.whole = Value::Cells(self.arena.alloc_slice_copy(&cells));
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, place: usize, name: Cow<'a, str>, value: Value<'a>) {
        let place = place.min(MAX_REMEMBERED_NAMES);
        if self.remembered.get(place).is_none_or(|(known, _)| *known != name) {
            let slots = self.wanted.slots_of_member(&name);
            self.remembered.resize_with(self.remembered.len().max(place + 1), Default::default);
            self.remembered[place] = (name, slots);
        }
        for &slot in &self.remembered[place].1 {
            match &mut self.fields[slot] {
                Some(_) => self.repeated = self.repeated.or(Some(slot)),
                empty => *empty = Some(value),
            }
        }
    }

    #[inline]
    fn clear(&mut self) {
        self.fields.fill(None);
        (self.repeated, self.whole, self.element) = (None, Value::Null, None);
        self.work.set(0);
    }

    #[inline]
    pub fn field(&self, slot: Slot) -> Option<Value<'a>> {
        self.fields[slot]
    }

    pub fn whole(&self) -> Value<'a> {
        self.whole
    }

    /// Decoding UTF-16 turns damage into U+FFFD, and that must not be taken for what was signed.
    #[inline]
    pub fn may_be_damaged(&self, value: Value) -> bool {
        self.from_utf16 && value.has_replacement_character()
    }

    /// Bounds what is read of this row, since each of its elements may read all of it again.
    #[inline]
    pub fn count_work(&self, value: Value) -> Result<(), Problem> {
        self.work.set(self.work.get().saturating_add(value.source_len()));
        if self.work.get() > MAX_WORK_BYTES { Err(Problem::ReadTooOften) } else { Ok(()) }
    }
}

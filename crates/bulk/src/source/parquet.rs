//! Reads Parquet, a batch of rows at a time, and only the columns that the job wants.

use std::cell::Cell;
use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Once};

use arrow_array::StructArray;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Compression;
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::schema::types::TypePtr;

use super::{Batch, FileInfo, Filled, Format, Room, Stop};
use crate::error::SourceError;
use crate::record::{Slot, Wanted, list_names};
use crate::{FormatError, parquet_types};

pub struct Table {
    /// As the file has it.
    pub schema: SchemaRef,
    pub stored_types: Vec<TypePtr>,
    /// Those of each column that is read.
    pub slots: Vec<Vec<Slot>>,
}

pub struct ParquetRows {
    file: Arc<FileInfo>,
    reader: ParquetRecordBatchReader,
    rows: u64,
    total_rows: u64,
    /// The count of bytes read, and this file's part of it.
    progress: (Arc<AtomicU64>, u64),
}

impl ParquetRows {
    pub fn new(
        name: &str,
        file: File,
        wanted: &Wanted,
        room: Room,
        progress: (Arc<AtomicU64>, u64),
    ) -> Result<Self, FormatError> {
        let stored = guarded(|| ArrowReaderMetadata::load(&file, ArrowReaderOptions::new()))?;
        let mut schema = Arc::clone(stored.schema());
        let names: Vec<_> = schema.fields().iter().map(|field| field.name().as_str()).collect();
        let slots = wanted.slots_of_columns(&names);
        if let Some(missing) = wanted.first_unmet(&slots.concat()) {
            return Err(FormatError::TableLacks { missing: missing.into(), found: list_names(names) });
        }
        wanted.check_distinct(&slots.concat())?;
        let read: Vec<_> = (0..names.len())
            .filter(|&column| wanted.whole_record || wanted.all_columns || !slots[column].is_empty())
            .collect();
        let columns = ProjectionMask::roots(stored.parquet_schema(), read.iter().copied());

        let groups = stored.metadata().row_groups();
        let is_foreign =
            |leaf: &ColumnChunkMetaData| matches!(leaf.compression(), Compression::BROTLI(_) | Compression::LZO);
        if groups.iter().flat_map(|group| leaves(group, &columns)).any(is_foreign) {
            return Err(FormatError::Foreign(
                "Parquet compressed with Brotli or LZO; write it with Snappy, zstd, gzip or LZ4",
            ));
        }
        if wanted.all_columns || wanted.for_signing {
            schema = guarded(|| parquet_types::exact_schema(&file, &stored))?.map_err(FormatError::Uncopied)?.into();
        }
        let row_bytes = |group| {
            let bytes = leaves(group, &columns).map(unpacked_bytes).fold(0, i64::saturating_add);
            usize::try_from(bytes / group.num_rows().max(1)).unwrap_or(0)
        };
        let batch_rows = (room.bytes / groups.iter().map(row_bytes).max().unwrap_or(0).max(1)).clamp(1, room.rows);
        let total_rows = groups.iter().map(|group| group.num_rows()).fold(0, i64::saturating_add);
        if total_rows != stored.metadata().file_metadata().num_rows() {
            return Err(damaged("its counts of rows disagree"));
        }

        let stored_types = stored.parquet_schema().root_schema().get_fields().to_vec();
        let reader = guarded(|| {
            let options = ArrowReaderOptions::new().with_schema(viewed(&schema).into());
            let stored = ArrowReaderMetadata::try_new(Arc::clone(stored.metadata()), options)?;
            let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file, stored);
            builder.with_projection(columns).with_batch_size(batch_rows).build()
        })?;
        let slots = read.iter().map(|&column| slots[column].clone()).collect();
        let file = FileInfo {
            name: name.into(),
            format: Format::Parquet(Table { schema, stored_types, slots }),
            ..FileInfo::default()
        };
        Ok(Self { file: file.into(), reader, rows: 0, total_rows: total_rows as u64, progress })
    }

    pub fn fill(&mut self, batch: &mut Batch, stop: Stop) -> Result<Filled, SourceError> {
        batch.begin(&self.file, self.rows);
        if stop.is_set() {
            return Ok(Filled::Nothing);
        }
        let Some(columns) = guarded(|| self.reader.next().transpose())? else {
            batch.ends_file = true;
            let is_whole = self.rows == self.total_rows;
            return if is_whole {
                Ok(Filled::Batch)
            } else {
                Err(damaged("it has other rows than its index says").into())
            };
        };
        let share =
            |rows: u64| (u128::from(self.progress.1) * u128::from(rows) / u128::from(self.total_rows.max(1))) as u64;
        let rows = self.rows + columns.num_rows() as u64;
        self.progress.0.fetch_add(share(rows).wrapping_sub(share(self.rows)), Ordering::Relaxed);
        (self.rows, batch.columns) = (rows, Some(StructArray::from(columns)));
        Ok(Filled::Batch)
    }
}

fn leaves<'a>(group: &'a RowGroupMetaData, read: &ProjectionMask) -> impl Iterator<Item = &'a ColumnChunkMetaData> {
    let all = group.columns().iter().enumerate().take(group.schema_descr().num_columns());
    all.filter(|&(leaf, _)| read.leaf_included(leaf)).map(|(_, leaf)| leaf)
}

/// About what a column takes once it is read. Runs of equal values take almost nothing in the file.
fn unpacked_bytes(leaf: &ColumnChunkMetaData) -> i64 {
    const VALUE_BYTES: i32 = 16;
    let values = leaf.num_values().saturating_mul(leaf.column_descr().type_length().max(VALUE_BYTES).into());
    values.saturating_add(leaf.uncompressed_size().max(leaf.unencoded_byte_array_data_bytes().unwrap_or(0)))
}

/// A schema as it is read. Views point into the file's pages, so nothing is copied, and a long value that many rows
/// share is held once.
pub fn viewed(schema: &Schema) -> Schema {
    let viewed = |field: &Field| {
        field.clone().with_data_type(match field.data_type() {
            DataType::Utf8 | DataType::LargeUtf8 => DataType::Utf8View,
            DataType::Binary | DataType::LargeBinary => DataType::BinaryView,
            other => other.clone(),
        })
    };
    Schema::new(schema.fields().iter().map(|field| viewed(field)).collect::<Vec<_>>())
}

fn damaged(cause: impl ToString) -> FormatError {
    FormatError::Damaged("Parquet", cause.to_string())
}

/// The Parquet library panics on some damaged files. Here that is an error like any other, and prints nothing.
fn guarded<T, E: ToString>(read: impl FnOnce() -> Result<T, E>) -> Result<T, FormatError> {
    thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                usual(panic);
            }
        }));
    });
    IS_GUARDED.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(false);
    result.map_err(|_| damaged("its pages contradict its index"))?.map_err(damaged)
}

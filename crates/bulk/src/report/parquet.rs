//! Writes rows of Parquet as Parquet, with columns added.

use std::sync::Arc;
use std::{io, mem};

use arrow_array::{Array, ArrayRef, BooleanArray, RecordBatch, RecordBatchOptions, StringArray, StructArray};
use arrow_schema::{Field, Schema};
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::arrow::{ArrowWriter, add_encoded_arrow_schema_to_metadata};
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use parquet::schema::types::TypePtr;

use super::rows::name_beside_verdict;
use crate::source::Batch;
use crate::source::parquet::Table;
use crate::{Error, parquet_types};

/// A row group is held in memory until it is written.
const ROW_GROUP_BYTES: usize = 16 << 20;

fn failed(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::Write(io::Error::other(error))
}

/// A batch's columns, each with the field that the input had for it. They were read as views, and are stored as before.
pub struct Rows {
    columns: Vec<(Field, ArrayRef)>,
    /// Each column's type in the input, or `None` if it was added.
    stored_types: Vec<Option<TypePtr>>,
    len: usize,
    metadata: arrow_schema::Metadata,
}

impl Rows {
    /// All of the batch's columns were read.
    pub fn new(table: &Table, batch: &Batch) -> Self {
        let fields = table.schema.fields().iter().map(|field| Field::clone(field));
        let columns = fields.zip(batch.columns().columns().iter().cloned()).collect();
        let stored_types = table.stored_types.iter().cloned().map(Some).collect();
        Self { columns, stored_types, len: batch.len(), metadata: table.schema.metadata().clone() }
    }

    pub fn remove(&mut self, is_removed: impl Fn(&str) -> bool) {
        let mut names = self.columns.iter().map(|(field, _)| field.name());
        self.stored_types.retain(|_| names.next().is_some_and(|name| !is_removed(name)));
        self.columns.retain(|(field, _)| !is_removed(field.name()));
    }

    pub fn add(&mut self, name: &str, column: impl Array + 'static) {
        self.columns.push((Field::new(name, column.data_type().clone(), true), Arc::new(column)));
        self.stored_types.push(None);
    }

    pub fn keep(&mut self, kept: impl IntoIterator<Item = bool>) -> Result<(), Error> {
        let kept: BooleanArray = kept.into_iter().map(Some).collect();
        for (_, column) in &mut self.columns {
            *column = arrow_select::filter::filter(column, &kept).map_err(failed)?;
        }
        self.len = kept.true_count();
        Ok(())
    }

    pub fn add_verdicts(&mut self, errors: &[Option<String>]) {
        let taken: Vec<_> = self.columns.iter().map(|(field, _)| field.name().to_lowercase()).collect();
        for (field, _) in &mut self.columns {
            if let Some(name) = name_beside_verdict(field.name(), |name| taken.contains(&name.to_lowercase())) {
                field.set_name(name);
            }
        }
        self.add("valid", errors.iter().map(|error| Some(error.is_none())).collect::<BooleanArray>());
        self.add("error", errors.iter().map(Option::as_deref).collect::<StringArray>());
    }

    pub fn to_struct(&self) -> Result<StructArray, Error> {
        self.to_batch().map(Into::into)
    }

    fn to_batch(&self) -> Result<RecordBatch, Error> {
        let as_read = |(field, column): &(Field, ArrayRef)| field.clone().with_data_type(column.data_type().clone());
        let schema = Schema::new(self.columns.iter().map(as_read).collect::<Vec<_>>());
        let columns = self.columns.iter().map(|(_, column)| Arc::clone(column)).collect();
        let options = RecordBatchOptions::new().with_row_count(Some(self.len));
        RecordBatch::try_new_with_options(schema.into(), columns, &options).map_err(failed)
    }
}

/// Turns rows into the next bytes of a file.
#[derive(Default)]
pub struct Writer(Option<ArrowWriter<Vec<u8>>>);

impl Writer {
    pub fn write(&mut self, rows: Rows) -> Result<Vec<u8>, Error> {
        let batch = rows.to_batch()?;
        let writer = match self.0.take() {
            Some(writer) => writer,
            None => {
                let stored = rows.columns.into_iter().map(|(field, _)| field).collect::<Vec<_>>();
                let mut properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
                add_encoded_arrow_schema_to_metadata(
                    &Schema::new_with_metadata(stored, rows.metadata),
                    &mut properties,
                );
                let options = ArrowWriterOptions::new().with_properties(properties).with_skip_arrow_metadata(true);
                let types = parquet_types::annotated(&batch.schema(), &rows.stored_types).map_err(failed)?;
                let options = options.with_parquet_schema(types);
                ArrowWriter::try_new_with_options(Vec::new(), batch.schema(), options).map_err(failed)?
            }
        };
        let writer = self.0.insert(writer);
        writer.write(&batch).map_err(failed)?;
        if writer.memory_size() > ROW_GROUP_BYTES {
            writer.flush().map_err(failed)?;
        }
        Ok(mem::take(writer.inner_mut()))
    }

    pub fn finish(&mut self) -> Result<Vec<u8>, Error> {
        self.0.take().map_or(Ok(Vec::new()), |writer| writer.into_inner().map_err(failed))
    }
}

//! Keeps the values and types of Parquet columns that are written again. Arrow's own conversion would change some.

use std::fs::File;
use std::sync::Arc;

use arrow_schema::{DataType, Schema, TimeUnit};
use parquet::arrow::ArrowSchemaConverter;
use parquet::arrow::arrow_reader::ArrowReaderMetadata;
use parquet::basic::{ConvertedType, Type as Physical};
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::Int96Type;
use parquet::errors::Result;
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::{SchemaDescriptor, Type, TypePtr};

/// A schema under which every value of the file is read exactly, or else the name of a column that has none.
pub fn exact_schema(file: &File, stored: &ArrowReaderMetadata) -> Result<Result<Schema, String>> {
    let (mut schema, columns) = (Schema::clone(stored.schema()), stored.parquet_schema());
    let mut fields = schema.fields().to_vec();
    for (leaf, column) in columns.columns().iter().enumerate() {
        let field = &mut fields[columns.get_column_root_idx(leaf)];
        let is_exact = match column.physical_type() {
            // Arrow drops an interval's months.
            Physical::FIXED_LEN_BYTE_ARRAY => column.converted_type() != ConvertedType::INTERVAL,
            Physical::INT96 => match (units_that_fit(file, stored, leaf)?, field.data_type().clone()) {
                ([true, _], DataType::Timestamp(_, zone)) => {
                    let in_micros = DataType::Timestamp(TimeUnit::Microsecond, zone);
                    *field = field.as_ref().clone().with_data_type(in_micros).into();
                    true
                }
                ([_, in_nanos], _) => in_nanos,
            },
            _ => true,
        };
        if !is_exact {
            return Ok(Err(field.name().clone()));
        }
    }
    schema.fields = fields.into();
    Ok(Ok(schema))
}

/// Whether 64 bits of microseconds, and of nanoseconds, hold every time of a column of Spark's 96-bit ones. Nanoseconds
/// end in the year 2262, and tables often say "never" with 9999.
fn units_that_fit(file: &File, stored: &ArrowReaderMetadata, leaf: usize) -> Result<[bool; 2]> {
    const UNIX_JULIAN_DAY: i128 = 2_440_588;
    const NANOS_IN_DAY: i128 = 86_400_000_000_000;
    let (file, mut in_micros, mut in_nanos) = (Arc::new(file.try_clone()?), true, true);
    for group in stored.metadata().row_groups() {
        let pages = SerializedPageReader::new(Arc::clone(&file), group.column(leaf), group.num_rows() as usize, None)?;
        let mut column = ColumnReaderImpl::<Int96Type>::new(stored.parquet_schema().column(leaf), Box::new(pages));
        let mut times = Vec::new();
        while column.read_records(4096, Some(&mut Vec::new()), Some(&mut Vec::new()), &mut times)?.0 > 0 {
            for time in times.drain(..) {
                let [low, high, day] = [0, 1, 2].map(|word| time.data()[word]);
                let in_day = i128::from(high as i32) << 32 | i128::from(low);
                let nanos = (i128::from(day as i32) - UNIX_JULIAN_DAY) * NANOS_IN_DAY + in_day;
                in_micros &= nanos % 1000 == 0 && i64::try_from(nanos / 1000).is_ok();
                in_nanos &= i64::try_from(nanos).is_ok();
            }
        }
    }
    Ok([in_micros, in_nanos])
}

/// The Parquet schema to write: Arrow's, with the annotations, such as UUID or JSON, of each column's original.
pub fn annotated(schema: &Schema, originals: &[Option<TypePtr>]) -> Result<SchemaDescriptor> {
    let converted = ArrowSchemaConverter::new().convert(schema)?.root_schema_ptr();
    let columns = converted.get_fields().iter().zip(originals);
    let columns = columns.map(|(column, original)| annotate(column, &mut original.iter().flat_map(leaves)));
    let fields = columns.collect::<Result<_>>()?;
    Ok(SchemaDescriptor::new(Type::GroupType { basic_info: converted.get_basic_info().clone(), fields }.into()))
}

fn leaves(column: &TypePtr) -> Vec<&Type> {
    if column.is_primitive() { vec![column] } else { column.get_fields().iter().flat_map(leaves).collect() }
}

fn annotate(column: &TypePtr, originals: &mut dyn Iterator<Item = &Type>) -> Result<TypePtr> {
    let (own, own_storage) = match &**column {
        Type::PrimitiveType { basic_info, physical_type, type_length, .. } => {
            (basic_info, (physical_type, type_length))
        }
        Type::GroupType { basic_info, fields } => {
            let fields = fields.iter().map(|field| annotate(field, originals)).collect::<Result<_>>()?;
            return Ok(Type::GroupType { basic_info: basic_info.clone(), fields }.into());
        }
    };
    let Some(Type::PrimitiveType { basic_info, physical_type, type_length, scale, precision }) = originals.next()
    else {
        return Ok(Arc::clone(column));
    };
    let has_length = *physical_type == Physical::FIXED_LEN_BYTE_ARRAY;
    let is_stored_alike = own_storage.0 == physical_type && (own_storage.1 == type_length || !has_length);
    if !is_stored_alike && basic_info.converted_type() != ConvertedType::DATE {
        return Ok(Arc::clone(column));
    }
    let annotated = Type::primitive_type_builder(own.name(), *physical_type)
        .with_repetition(own.repetition())
        .with_id(own.has_id().then(|| own.id()))
        .with_logical_type(basic_info.logical_type_ref().cloned())
        .with_converted_type(basic_info.converted_type());
    annotated.with_length(*type_length).with_precision(*precision).with_scale(*scale).build().map(Into::into)
}

//! Taking a column from the Python object that offers it.

use std::ffi::CStr;
use std::{mem, ptr};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::abi::{Array, Owned, Schema, Stream};
use super::chunk::{Chunk, Layout};
use crate::column::Cell;

#[derive(Clone, Copy)]
pub struct DataType {
    pub is_text: bool,
    values: Layout,
    /// If the values are in a dictionary, the bytes of an index.
    index_width: Option<usize>,
}

/// A column whose type is known, and whose arrays have yet to be read.
pub struct Source {
    schema: Schema,
    arrays: Vec<Array>,
    stream: Option<Stream>,
}

impl Source {
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        if object.hasattr("__arrow_c_array__")? {
            let (schema, array) = object.call_method0("__arrow_c_array__")?.extract()?;
            return Ok(Self { schema: take(&schema)?, arrays: vec![take(&array)?], stream: None });
        }
        let mut stream: Stream = take(&object.call_method0("__arrow_c_stream__")?.cast_into()?)?;
        let schema = pull(stream.get_schema, &mut stream)?.ok_or_else(damaged)?;
        Ok(Self { schema, arrays: Vec::new(), stream: Some(stream) })
    }

    /// The error is the format string of a type that holds neither bytes nor text.
    pub fn data_type(&self) -> Result<DataType, String> {
        // SAFETY: a schema owns its dictionary, if it has one.
        let dictionary = unsafe { self.schema.dictionary.as_ref() };
        let format = format_of(dictionary.unwrap_or(&self.schema));
        let values = match format {
            "n" => Layout::Null,
            "z" | "u" => Layout::Offsets(4),
            "Z" | "U" => Layout::Offsets(8),
            "vz" | "vu" => Layout::Views,
            _ => Layout::Fixed(format.strip_prefix("w:").and_then(|width| width.parse().ok()).ok_or(format)?),
        };
        let index_width = dictionary.map(|_| match format_of(&self.schema) {
            "c" | "C" => Ok(1),
            "s" | "S" => Ok(2),
            "i" | "I" => Ok(4),
            "l" | "L" => Ok(8),
            other => Err(other),
        });
        Ok(DataType { is_text: matches!(format, "u" | "U" | "vu"), values, index_width: index_width.transpose()? })
    }

    /// Takes every array, and copies none. The type is what [`Source::data_type`] gave.
    pub fn read(self, data_type: DataType) -> PyResult<Column> {
        let Self { mut arrays, stream, .. } = self;
        if let Some(mut stream) = stream {
            while let Some(array) = pull(stream.get_next, &mut stream)? {
                arrays.push(array);
            }
        }
        let mut column = Column { arrays, data_type, len: 0 };
        let add = |len: usize, array| len.checked_add(column.chunks_of(array)?.0.len);
        column.len = column.arrays.iter().try_fold(0, add).ok_or_else(damaged)?;
        Ok(column)
    }
}

/// Arrays of one type, kept alive for as long as their cells are borrowed.
pub struct Column {
    arrays: Vec<Array>,
    data_type: DataType,
    len: usize,
}

impl Column {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.arrays.iter().flat_map(|array| {
            let (rows, dictionary) = self.chunks_of(array).expect("the array was whole when it was read");
            (0..rows.len).map(move |row| match &dictionary {
                Some(values) => values.cell(index(rows.cell(row)?)?),
                None => rows.cell(row),
            })
        })
    }

    /// The rows, and the dictionary if they are indices into one.
    fn chunks_of<'a>(&self, array: &'a Array) -> Option<(Chunk<'a>, Option<Chunk<'a>>)> {
        let DataType { values, index_width, .. } = self.data_type;
        // SAFETY: the layouts are those of the schema that came with the array, which owns its dictionary.
        unsafe {
            Some(match index_width {
                None => (Chunk::new(array, values)?, None),
                Some(width) => {
                    (Chunk::new(array, Layout::Fixed(width))?, Some(Chunk::new(array.dictionary.as_ref()?, values)?))
                }
            })
        }
    }
}

/// No index is negative, so signed ones read the same.
fn index(bytes: &[u8]) -> Option<usize> {
    match *bytes {
        [byte] => Some(byte.into()),
        [a, b] => Some(u16::from_ne_bytes([a, b]).into()),
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).try_into().ok(),
        _ => u64::from_ne_bytes(bytes.try_into().ok()?).try_into().ok(),
    }
}

fn format_of(schema: &Schema) -> &str {
    // SAFETY: a schema's format is a C string, which it owns.
    let format = (!schema.format.is_null()).then(|| unsafe { CStr::from_ptr(schema.format) });
    format.and_then(|format| format.to_str().ok()).unwrap_or_default()
}

/// Moves a struct out of its capsule, and leaves an empty one for the capsule to free.
fn take<T: Owned>(capsule: &Bound<'_, PyCapsule>) -> PyResult<T> {
    let mut pointer = capsule.pointer_checked(Some(T::CAPSULE))?.cast::<T>();
    // SAFETY: the name says what the capsule holds, and the protocol gives a new one to each consumer.
    let taken = mem::take(unsafe { pointer.as_mut() });
    if taken.is_empty() { Err(damaged()) } else { Ok(taken) }
}

/// Calls `get_schema` or `get_next`. Nothing marks the end of the stream.
fn pull<T: Owned>(
    callback: Option<unsafe extern "C" fn(*mut Stream, *mut T) -> i32>,
    stream: &mut Stream,
) -> PyResult<Option<T>> {
    let (callback, mut pulled) = (callback.ok_or_else(damaged)?, T::default());
    // SAFETY: the callback is this live stream's own.
    if unsafe { callback(stream, &mut pulled) } == 0 {
        return Ok((!pulled.is_empty()).then_some(pulled));
    }
    // After a failure its contents are undefined.
    mem::forget(pulled);
    // SAFETY: the last call failed, so the stream may be asked why. The text lasts until its next call.
    let cause = unsafe {
        let text = stream.get_last_error.map_or(ptr::null(), |last_error| last_error(stream));
        if text.is_null() { c"no reason was given" } else { CStr::from_ptr(text) }
    };
    Err(PyValueError::new_err(format!("the Arrow stream failed: {}", cause.to_string_lossy())))
}

fn damaged() -> PyErr {
    PyValueError::new_err("the column breaks the rules of Arrow's C data interface")
}

//! Columns in and out, by Arrow's PyCapsule protocol. The arrays themselves are `arrow-array`'s, and none is copied.

use std::ffi::CStr;
use std::iter;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{Array, ArrayRef, NullArray, downcast_dictionary_array, make_array};
use arrow_schema::{ArrowError, DataType};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::cells::{Cell, Cells};

const SCHEMA: &CStr = c"arrow_schema";
const ARRAY: &CStr = c"arrow_array";
const STREAM: &CStr = c"arrow_array_stream";

/// What a column's type says that it holds.
pub enum Holds {
    Bytes(DataType),
    /// With the binary type of the same layout. It is read as that, so text that is not UTF-8 spoils no other row.
    Text(DataType),
    /// With a description of the type.
    Other(String),
}

/// A column whose type is known, and whose arrays have yet to be read.
pub struct Source {
    schema: FFI_ArrowSchema,
    array: Option<FFI_ArrowArray>,
    stream: Option<FFI_ArrowArrayStream>,
}

impl Source {
    pub fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let address = |capsule: &Bound<'_, PyCapsule>, name| capsule.pointer_checked(Some(name)).map(|it| it.as_ptr());
        let source = if object.hasattr("__arrow_c_array__")? {
            let (schema, array) = object.call_method0("__arrow_c_array__")?.extract()?;
            // SAFETY: a capsule's name says what it holds, and the protocol lets the consumer move that out.
            let (schema, array) = unsafe {
                let schema = FFI_ArrowSchema::from_raw(address(&schema, SCHEMA)?.cast());
                (schema, FFI_ArrowArray::from_raw(address(&array, ARRAY)?.cast()))
            };
            Self { schema, array: Some(array), stream: None }
        } else {
            let capsule = object.call_method0("__arrow_c_stream__")?.cast_into()?;
            // SAFETY: as above.
            let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(address(&capsule, STREAM)?.cast()) };
            let schema = pull(stream.get_schema(), &mut stream, FFI_ArrowSchema::empty())?;
            Self { schema, array: None, stream: Some(stream) }
        };
        if source.schema.release().is_none() || source.array.as_ref().is_some_and(FFI_ArrowArray::is_released) {
            return Err(already_taken());
        }
        Ok(source)
    }

    pub fn holds(&self) -> PyResult<Holds> {
        // An extension's storage need not be its value: it may be an address, or a number in this machine's order.
        for schema in iter::once(&self.schema).chain(self.schema.dictionary()) {
            let name = schema.metadata().map_err(damaged)?.remove("ARROW:extension:name");
            if let Some(name) = name.filter(|name| name != "arrow.json") {
                return Ok(Holds::Other(format!(
                    "the Arrow extension type {name:?}; cast it to binary if its storage is meant"
                )));
            }
        }
        let Ok(whole) = DataType::try_from(&self.schema) else {
            return Ok(Holds::Other(format!("the Arrow type whose format is {:?}", self.schema.format())));
        };
        let (index, values) = match &whole {
            DataType::Dictionary(index, values) if index.is_dictionary_key_type() => (Some(index), &**values),
            values => (None, values),
        };
        let with_values = |values: DataType| match index {
            Some(index) => DataType::Dictionary(index.clone(), values.into()),
            None => values,
        };
        Ok(match values {
            DataType::Utf8 => Holds::Text(with_values(DataType::Binary)),
            DataType::LargeUtf8 => Holds::Text(with_values(DataType::LargeBinary)),
            DataType::Utf8View => Holds::Text(with_values(DataType::BinaryView)),
            DataType::Binary
            | DataType::LargeBinary
            | DataType::BinaryView
            | DataType::FixedSizeBinary(0..)
            | DataType::Null => Holds::Bytes(with_values(values.clone())),
            DataType::Struct(_) => Holds::Other("a table or a struct; give one of its columns".into()),
            other => Holds::Other(format!("the Arrow type {other}")),
        })
    }

    /// Takes every array, as the type that [`Source::holds`] gave, and checks its offsets, views and indices.
    pub fn read(mut self, py: Python<'_>, data_type: &DataType) -> PyResult<Vec<ArrayRef>> {
        let mut arrays = Vec::new();
        while let Some(array) = self.next_array()? {
            py.check_signals()?;
            if !array.is_empty() {
                arrays.push(py.detach(|| import(array, data_type)).map_err(damaged)?);
            }
        }
        Ok(arrays)
    }

    fn next_array(&mut self) -> PyResult<Option<FFI_ArrowArray>> {
        let Some(stream) = &mut self.stream else { return Ok(self.array.take()) };
        Ok(Some(pull(stream.get_next(), stream, FFI_ArrowArray::empty())?).filter(|array| !array.is_released()))
    }
}

fn import(array: FFI_ArrowArray, data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    // Producers disagree on how many buffers this type has.
    if *data_type == DataType::Null {
        return Ok(make_array(NullArray::new(array.len()).into()));
    }
    // SAFETY: the type has the layout of the schema that came with the array. What the buffers hold is checked next.
    let data = unsafe { from_ffi_and_data_type(array, data_type.clone()) }?;
    data.validate_full()?;
    Ok(make_array(data))
}

/// Calls `get_schema` or `get_next`. Arrow's own reader of streams takes only tables, not single columns.
fn pull<T>(
    callback: Option<unsafe extern "C" fn(*mut FFI_ArrowArrayStream, *mut T) -> i32>,
    stream: &mut FFI_ArrowArrayStream,
    mut pulled: T,
) -> PyResult<T> {
    let callback = stream.release().and(callback).ok_or_else(already_taken)?;
    // SAFETY: the callback is this live stream's own.
    if unsafe { callback(stream, &mut pulled) } == 0 {
        return Ok(pulled);
    }
    // After a failure its contents are undefined.
    std::mem::forget(pulled);
    // SAFETY: the last call failed, so the stream may be asked why. The text lasts until its next call.
    let cause = unsafe {
        let text = stream.get_last_error().map_or(std::ptr::null(), |last_error| last_error(stream));
        if text.is_null() { c"no reason was given" } else { CStr::from_ptr(text) }
    };
    Err(PyValueError::new_err(format!("the Arrow stream failed: {}", cause.to_string_lossy())))
}

fn already_taken() -> PyErr {
    PyValueError::new_err("the Arrow column has been read already")
}

fn damaged(cause: ArrowError) -> PyErr {
    PyValueError::new_err(format!("the Arrow column is damaged: {cause}"))
}

/// The cells of an array that [`Source::read`] gave.
pub fn cells(array: &dyn Array) -> Cells<'_> {
    downcast_dictionary_array! {
        array => {
            let value = cell_at(array.values());
            Box::new(array.keys_iter().map(move |index| value(index?)))
        }
        _ => Box::new((0..array.len()).map(cell_at(array)))
    }
}

fn cell_at<'a>(array: &'a dyn Array) -> Box<dyn Fn(usize) -> Cell<'a> + Send + 'a> {
    macro_rules! value_of {
        ($typed:expr) => {{
            let array = $typed;
            Box::new(move |row| array.is_valid(row).then(|| array.value(row)))
        }};
    }
    match array.data_type() {
        DataType::Binary => value_of!(array.as_binary::<i32>()),
        DataType::LargeBinary => value_of!(array.as_binary::<i64>()),
        DataType::BinaryView => value_of!(array.as_binary_view()),
        DataType::FixedSizeBinary(_) => value_of!(array.as_fixed_size_binary()),
        // Only the null type is left.
        _ => Box::new(|_| None),
    }
}

/// An Arrow array. pyarrow.array and polars.Series take it without a copy.
#[pyclass(frozen, name = "ArrowArray", module = "tughra._native")]
pub struct Output(pub ArrayRef);

#[pymethods]
impl Output {
    /// The protocol lets a producer ignore the schema that is asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
        drop(requested_schema);
        let array = FFI_ArrowArray::new(&self.0.to_data());
        let field = arrow_schema::Field::new("", self.0.data_type().clone(), true);
        let schema = FFI_ArrowSchema::try_from(field).map_err(damaged)?;
        Ok((PyCapsule::new_with_value(py, schema, SCHEMA)?, PyCapsule::new_with_value(py, array, ARRAY)?))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

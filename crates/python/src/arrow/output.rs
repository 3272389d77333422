//! A result that any Arrow library can take.

use std::ffi::CString;
use std::ptr;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::abi::{Array, Owned, Schema};

const NULLABLE: i64 = 2;

/// An Arrow array. pyarrow.array and polars.Series take it without a copy.
#[pyclass(frozen, name = "ArrowArray", module = "tughra._native")]
pub struct Output(Arc<Contents>);

struct Contents {
    format: CString,
    len: usize,
    nulls: usize,
    validity: Vec<u8>,
    values: Vec<u8>,
}

/// What an exported array keeps alive.
struct Lent {
    buffers: [*const u8; 2],
    _contents: Arc<Contents>,
}

impl Output {
    pub fn booleans(values: &[bool]) -> Self {
        let (format, len) = (c"b".into(), values.len());
        Self(Arc::new(Contents { format, len, nulls: 0, validity: Vec::new(), values: bitmap(values) }))
    }

    pub fn fixed_size_binary(width: usize, present: &[bool], values: Vec<u8>) -> Self {
        assert_eq!(values.len(), width * present.len());
        let format = CString::new(format!("w:{width}")).expect("digits are not NUL");
        let nulls = present.iter().filter(|present| !**present).count();
        Self(Arc::new(Contents { format, len: present.len(), nulls, validity: bitmap(present), values }))
    }
}

fn bitmap(bits: &[bool]) -> Vec<u8> {
    bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect()
}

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
        let Contents { format, len, nulls, validity, values } = &*self.0;

        let mut schema = Schema::default();
        (schema.format, schema.name, schema.flags) = (format.clone().into_raw(), c"".as_ptr(), NULLABLE);
        schema.release = Some(release_schema);

        let buffers = [if *nulls == 0 { ptr::null() } else { validity.as_ptr() }, values.as_ptr()];
        let lent = Box::into_raw(Box::new(Lent { buffers, _contents: Arc::clone(&self.0) }));
        let mut array = Array::default();
        (array.length, array.null_count, array.n_buffers) = (*len as i64, *nulls as i64, 2);
        // SAFETY: the box was made above, and only `release_array` frees it.
        array.buffers = unsafe { &raw const (*lent).buffers }.cast();
        array.private_data = lent.cast();
        array.release = Some(release_array);

        Ok((
            PyCapsule::new_with_value(py, schema, Schema::CAPSULE)?,
            PyCapsule::new_with_value(py, array, Array::CAPSULE)?,
        ))
    }

    fn __len__(&self) -> usize {
        self.0.len
    }
}

unsafe extern "C" fn release_schema(schema: *mut Schema) {
    // SAFETY: the owner calls this once, on a schema whose format came from `CString::into_raw`.
    unsafe {
        drop(CString::from_raw((*schema).format.cast_mut()));
        (*schema).release = None;
    }
}

unsafe extern "C" fn release_array(array: *mut Array) {
    // SAFETY: the owner calls this once, on an array whose private data came from `Box::into_raw`.
    unsafe {
        drop(Box::from_raw((*array).private_data.cast::<Lent>()));
        (*array).release = None;
    }
}

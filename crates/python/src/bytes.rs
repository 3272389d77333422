//! Bytes from Python that nothing can change.

use std::ops::Deref;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyMemoryView, PyString};
use pyo3::{Borrowed, intern};

/// A `bytes` object as it is, or a copy of any other buffer. Even a read-only view may be of memory that another thread
/// or process writes, and a message that changed between signing's two passes would give away the key.
pub struct Bytes(PyBackedBytes);

impl<'py> FromPyObject<'_, 'py> for Bytes {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(bytes) = object.cast::<PyBytes>() {
            return Ok(Self(bytes.to_owned().into()));
        }
        let copy = PyMemoryView::from(&object)?.call_method0(intern!(object.py(), "tobytes"))?;
        Ok(Self(copy.cast_into::<PyBytes>()?.into()))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Bytes, or a `str` as its UTF-8.
pub struct Text(pub Bytes);

impl<'py> FromPyObject<'_, 'py> for Text {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.cast::<PyString>() {
            Ok(text) => Ok(Self(Bytes(text.encode_utf8()?.into()))),
            Err(_) => object.extract().map(Self),
        }
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// The contents of a key file, given as they are or by an `os.PathLike`.
pub struct KeyFile(pub Text);

impl<'py> FromPyObject<'_, 'py> for KeyFile {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let contents = object.py().import("tughra._io")?.getattr("contents")?;
        contents.call1((object, tughra_keys::MAX_FILE_BYTES))?.extract().map(Self)
    }
}

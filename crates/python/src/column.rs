//! One argument of a bulk call, as cells that can be read without the GIL.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arrow;
use crate::bytes::{Bytes, Text};
use crate::keys::VerifyingKey;

/// Bytes, or a null.
pub type Cell<'a> = Option<&'a [u8]>;

/// Which argument a column is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    PublicKeys,
    Messages,
    Signatures,
}

impl Role {
    /// Keys or signatures as text would all be false, with nothing to say why.
    fn refuse(self, found: &str) -> PyErr {
        PyTypeError::new_err(match self {
            Self::PublicKeys => format!("public_keys must hold bytes, not {found}; decode hex or base64 first"),
            Self::Messages => format!("messages must hold bytes or text, not {found}"),
            Self::Signatures => format!("signatures must hold bytes, not {found}; decode hex or base64 first"),
        })
    }
}

pub enum Column {
    List(Vec<Option<Bytes>>),
    Arrow(arrow::Column),
}

impl Column {
    /// Takes a list, or an object with Arrow's PyCapsule interface.
    pub fn new(object: &Bound<'_, PyAny>, role: Role) -> PyResult<Self> {
        if let Ok(list) = object.cast::<PyList>() {
            let cells = list.iter().enumerate().map(|(row, item)| cell(&item, row, role));
            return cells.collect::<PyResult<_>>().map(Self::List);
        }
        let source = arrow::Source::new(object)?;
        match source.data_type() {
            Ok(data_type) if role == Role::Messages || !data_type.is_text => source.read(data_type).map(Self::Arrow),
            Ok(_) => Err(role.refuse("text")),
            Err(format) => Err(role.refuse(&format!("the Arrow type whose format is {format:?}"))),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::List(cells) => cells.len(),
            Self::Arrow(column) => column.len(),
        }
    }

    pub fn cells(&self) -> Box<dyn Iterator<Item = Cell<'_>> + Send + '_> {
        match self {
            Self::List(cells) => Box::new(cells.iter().map(Option::as_deref)),
            Self::Arrow(column) => Box::new(column.cells()),
        }
    }
}

fn cell(item: &Bound<'_, PyAny>, row: usize, role: Role) -> PyResult<Option<Bytes>> {
    if item.is_none() {
        return Ok(None);
    }
    let bytes = match role {
        Role::Messages if item.is_instance_of::<PyString>() => item.extract().map(|Text(bytes)| bytes),
        Role::PublicKeys if item.is_exact_instance_of::<VerifyingKey>() => item.call_method0("__bytes__")?.extract(),
        _ => item.extract(),
    };
    match bytes {
        Err(error) if error.is_instance_of::<PyTypeError>(item.py()) => {
            Err(role.refuse(&format!("{} (row {row})", item.get_type().name()?)))
        }
        bytes => bytes.map(Some),
    }
}

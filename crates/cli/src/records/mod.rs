//! Reads bulk records from JSON Lines or CSV.
//!
//! The serial half finds where records begin and end: `lines`, `format` and `reader`. The parallel half takes each
//! record of a `batch` apart: `json` or `csv`, then `fields` and `decode`.

mod batch;
mod cells;
mod csv;
mod decode;
mod error;
mod fields;
mod format;
mod json;
mod lines;
mod reader;
mod value;

pub use batch::{Batch, Place, Record};
pub use decode::Encoding;
pub use error::{FormatError, RecordError};
pub use fields::{Field, Fields};
pub use format::plain_terminator;
pub use lines::{Ahead, Lines};
pub use reader::Reader;
pub use value::Value;

/// What the records are read for, which decides the fields they need.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Verify(Encoding),
    Sign,
}

//! The line that reports one failed record.

use std::io::{self, Write};

use crate::escape;
use crate::records::{Place, RecordError, Value};

pub struct Failure<'a> {
    pub place: Place,
    pub id: Option<Value<'a>>,
    pub error: &'a RecordError,
}

impl Failure<'_> {
    /// The id is written as JSON here too: the quotes show where the user's text ends.
    pub fn write_plain(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "line {}", self.place.line)?;
        if let Some(id) = self.id {
            out.write_all(b", id ")?;
            id.write_json(out)?;
        }
        out.write_all(b": ")?;
        escape::write_text(out, &self.cause())?;
        out.write_all(b"\n")
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        write!(out, "{{\"line\": {}, \"id\": ", self.place.line)?;
        self.id.unwrap_or(Value::Json("null")).write_json(out)?;
        out.write_all(b", \"error\": ")?;
        escape::write_json_string(out, &self.cause())?;
        out.write_all(b"}\n")
    }

    /// Two stray quotes can make one valid CSV row of many lines, so the last line is named as well.
    fn cause(&self) -> String {
        match self.place {
            Place { line, last_line } if line == last_line => self.error.to_string(),
            Place { last_line, .. } => format!("{} (the record runs to line {last_line})", self.error),
        }
    }
}

//! The report of one failed record.

use std::fmt;
use std::sync::Arc;

use tughra_output::escape;

use crate::Fault;
use crate::source::{Batch, Place};

/// A record that is not valid, or could not be signed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The name of its source, if the job has several.
    pub file: Option<Arc<str>>,
    /// Where its row begins, counted from 1. In a JSON array or Parquet it is the row's number.
    pub line: u64,
    /// Where its row ends.
    pub last_line: u64,
    /// Its index in an array of the row, counted from 0.
    pub element: Option<usize>,
    /// Its ID, as JSON that is safe to print.
    pub id: Option<String>,
    /// Why it failed.
    pub fault: Fault,
    /// Another way of reading under which it would verify. Only the first rows of a file are tried so.
    pub advice: Option<String>,
}

impl Failure {
    pub(crate) fn new(batch: &Batch, row: usize, id: Option<String>, fault: Fault) -> Self {
        let Place { line, last_line } = batch.place(row);
        Self { file: None, line, last_line, element: None, id, fault, advice: None }
    }

    /// The cause in words. Two stray quotes can make one valid CSV row of many lines, so the last line is named as well.
    pub fn cause(&self) -> String {
        let mut cause = self.fault.to_string();
        if let Some(advice) = &self.advice {
            cause += &format!("; it would verify with {advice}");
        }
        if self.last_line != self.line {
            cause += &format!(" (the record runs to line {})", self.last_line);
        }
        cause
    }

    /// One line of JSON, without its line end.
    pub fn to_json(&self) -> String {
        let string = |text: &str| escape::json(&serde_json::Value::from(text).to_string());
        let file = self.file.as_ref().map(|file| format!("\"file\": {}, ", string(file))).unwrap_or_default();
        let element = self.element.map(|element| format!("\"element\": {element}, ")).unwrap_or_default();
        let (line, id, error) = (self.line, self.id.as_deref().unwrap_or("null"), string(&self.cause()));
        let (class, code) = (self.fault.class().name(), self.fault.code());
        format!(
            r#"{{{file}"line": {line}, {element}"id": {id}, "error": {error}, "class": "{class}", "code": "{code}"}}"#
        )
    }
}

/// One line that is safe to print. The ID is JSON here too: the quotes show where the user's text ends.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{}: ", escape::text(file)))?;
        write!(f, "line {}", self.line)?;
        self.element.iter().try_for_each(|element| write!(f, ", element {element}"))?;
        self.id.iter().try_for_each(|id| write!(f, ", id {id}"))?;
        write!(f, ": {}", escape::text(&self.cause()))
    }
}

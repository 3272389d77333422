//! A field's value, borrowed from the input as it was written there.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use memchr::memchr;
use serde::Deserializer as _;
use serde::de::Visitor;

use crate::escape;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// Valid JSON of any type.
    Json(&'a str),
    /// A CSV cell or a JSON string that has no escapes, without the quotes around it.
    Text { text: &'a str, quotes_doubled: bool },
}

impl<'a> Value<'a> {
    pub(super) fn text(text: &'a str) -> Self {
        Self::Text { text, quotes_doubled: false }
    }

    pub(super) fn source(self) -> &'a str {
        match self {
            Self::Json(source) | Self::Text { text: source, .. } => source,
        }
    }

    pub(super) fn is_string(self) -> bool {
        !matches!(self, Self::Json(json) if !json.starts_with('"'))
    }

    pub(super) fn is_empty(self) -> bool {
        matches!(self, Self::Json("\"\"") | Self::Text { text: "", .. })
    }

    /// Lends the unescaped text. There is none if this is not a string, or if it escapes half a surrogate pair.
    pub(super) fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> Option<T> {
        match self {
            Self::Text { text, quotes_doubled } => Some(read(&undouble(text, quotes_doubled))),
            Self::Json(json) => match json.strip_prefix('"')?.strip_suffix('"')? {
                text if memchr(b'\\', text.as_bytes()).is_none() => Some(read(text)),
                _ => serde_json::Deserializer::from_str(json).deserialize_str(Lend(read)).ok(),
            },
        }
    }

    pub fn write_json(self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Json(json) => escape::write_json(out, json),
            Self::Text { text, quotes_doubled } => escape::write_json_string(out, &undouble(text, quotes_doubled)),
        }
    }
}

fn undouble(text: &str, quotes_doubled: bool) -> Cow<'_, str> {
    if quotes_doubled { text.replace("\"\"", "\"").into() } else { text.into() }
}

/// Reads a string in the parser's own buffer, which saves a copy of up to a whole record.
struct Lend<F>(F);

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for Lend<F> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}

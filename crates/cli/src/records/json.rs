//! One record of JSON Lines.

use std::fmt;

use memchr::memchr;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Field, Fields, RecordError, Value};

/// Joining files with `cat` leaves their byte-order marks at the starts of lines.
pub fn trim_start(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start()
}

pub fn is_object(line: &[u8]) -> bool {
    for_each_member(line, |_, _, _| {}).is_ok()
}

pub fn parse<'a>(line: &'a [u8], fields: &mut Fields<'a>) -> Result<(), RecordError> {
    for_each_member(line, |field, _, value| {
        if let Some(field) = field {
            fields.insert(field, value);
        }
    })
}

/// Visits each member's field, name and value, up to the first fault.
pub fn for_each_member<'a>(
    line: &'a [u8],
    visit: impl FnMut(Option<Field>, Value, Value<'a>),
) -> Result<(), RecordError> {
    let object = trim_start(line);
    if !object.starts_with(b"{") {
        return Err(RecordError::NotAnObject);
    }
    let Ok(text) = str::from_utf8(object) else {
        // The members before the bad byte may include the id.
        let _ = visit_object(object.utf8_chunks().next().map_or("", |chunk| chunk.valid()), visit);
        return Err(RecordError::NotUtf8);
    };
    visit_object(text, visit).map_err(|error| {
        if error.is_eof() {
            return RecordError::CutShort;
        }
        // The parser sees one line at a time, so its own "at line 1" would mislead.
        let mut cause = error.to_string();
        cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
        RecordError::Json { column: line.len() - object.len() + error.column(), cause }
    })
}

fn visit_object<'a>(text: &'a str, visit: impl FnMut(Option<Field>, Value, Value<'a>)) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(text);
    parser.deserialize_map(Members { visit, has_escapes: memchr(b'\\', text.as_bytes()).is_some() })?;
    parser.end()
}

/// Nothing is allocated: values stay as written, so a long number keeps all its digits too. Taking a value raw scans
/// it twice, so in a line without escapes the names and the long fields are borrowed as strings instead.
struct Members<F> {
    visit: F,
    has_escapes: bool,
}

impl<'a, F: FnMut(Option<Field>, Value, Value<'a>)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        let raw = |json: &'a RawValue| Value::Json(json.get());
        loop {
            let name = if self.has_escapes { map.next_key()?.map(raw) } else { map.next_key()?.map(Value::text) };
            let Some(name) = name else { return Ok(()) };
            let field = name.with_text(Field::from_name).flatten();
            let value = match field {
                Some(field) if field != Field::Id && !self.has_escapes => map.next_value_seed(Unescaped)?,
                _ => raw(map.next_value()?),
            };
            (self.visit)(field, name, value);
        }
    }
}

/// Reads a field that should be a string or null. Of any other value, only the fact that it is neither is kept.
struct Unescaped;

const OTHER_TYPE: Value = Value::Json("{}");

impl<'a> DeserializeSeed<'a> for Unescaped {
    type Value = Value<'a>;

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> Result<Value<'a>, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Unescaped {
    type Value = Value<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        Ok(Value::text(text))
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(Value::Json("null"))
    }

    fn visit_bool<E>(self, _: bool) -> Result<Value<'a>, E> {
        Ok(OTHER_TYPE)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Value<'a>, E> {
        Ok(OTHER_TYPE)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Value<'a>, E> {
        Ok(OTHER_TYPE)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Value<'a>, E> {
        Ok(OTHER_TYPE)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, items: A) -> Result<Value<'a>, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| OTHER_TYPE)
    }

    fn visit_map<A: MapAccess<'a>>(self, members: A) -> Result<Value<'a>, A::Error> {
        IgnoredAny.visit_map(members).map(|_| OTHER_TYPE)
    }
}

//! Walks JSON one level at a time. Values stay as they were written, so nothing is allocated and no digit is lost.

use std::borrow::Cow;
use std::fmt;

use memchr::memchr;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use wide::u8x16;

use crate::{Fault, Problem};

/// Joining files with `cat` leaves their byte-order marks at the starts of lines.
#[inline]
pub fn trim_start(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start()
}

/// Visits a row's members, up to the first fault, and gives the object's text.
#[inline]
pub fn row_members<'a>(row: &'a [u8], visit: impl FnMut(Cow<'a, str>, &'a str)) -> Result<&'a str, Fault> {
    let object = trim_start(row);
    if !object.starts_with(b"{") {
        return Err(Fault::NotAnObject);
    }
    let Ok(text) = str::from_utf8(object) else {
        // The members before the bad byte may include the id.
        _ = members(object.utf8_chunks().next().map_or("", |chunk| chunk.valid()), visit);
        return Err(Fault::NotUtf8);
    };
    members(text, visit).map(|()| text.trim_ascii_end()).map_err(|error| fault(&error, row.len() - object.len()))
}

/// Checks that a row is one value of any type, and gives its text.
pub fn whole_value(row: &[u8]) -> Result<&str, Fault> {
    let text = str::from_utf8(trim_start(row)).map_err(|_| Fault::NotUtf8)?;
    serde_json::from_str(text).map(RawValue::get).map_err(|error| fault(&error, row.len() - text.len()))
}

fn fault(error: &serde_json::Error, skipped: usize) -> Fault {
    if error.is_eof() {
        return Fault::CutShort;
    }
    // The parser sees one row at a time, so its own "at line 1" would mislead.
    let mut cause = error.to_string();
    cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
    if error.line() > 1 {
        cause += &format!(", on line {} of the record", error.line());
    }
    Fault::Json { column: (skipped + error.column()) as u32, cause: cause.into() }
}

#[inline]
pub fn members<'a>(object: &'a str, mut visit: impl FnMut(Cow<'a, str>, &'a str)) -> serde_json::Result<()> {
    let mut visited = 0_usize;
    let count_and_visit = |name: &'a str, value| {
        visited += 1;
        visit(name.into(), value);
    };
    if plain_members(object, count_and_visit).is_some() {
        return Ok(());
    }
    let mut parser = serde_json::Deserializer::from_str(object);
    parser.deserialize_map(Members(|name, value| match visited.checked_sub(1) {
        Some(left) => visited = left,
        None => visit(name, value),
    }))?;
    parser.end()
}

/// Walks an object whose names have no escapes. Rows are mostly long strings, whose ends a vector search
/// finds sooner than serde does. Any other value is left to serde, and so is the whole object at the first doubt.
#[inline(always)]
fn plain_members<'a>(object: &'a str, mut visit: impl FnMut(&'a str, &'a str)) -> Option<()> {
    let trim = |text: &'a str| &text[text.bytes().take_while(|byte| b" \t\r\n".contains(byte)).count()..];
    let after = |text: &'a str, mark: char| text.strip_prefix(mark).or_else(|| trim(text).strip_prefix(mark));
    let mut rest = after(object, '{')?;
    loop {
        let name = after(rest, '"')?;
        let name_end = plain_len(name)?;
        let value = trim(after(&name[name_end + 1..], ':')?);
        let end = match value.strip_prefix('"').and_then(plain_len) {
            Some(end) => end + 2,
            None => <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(value)).ok()?.get().len(),
        };
        let more = after(&value[end..], ',');
        if more.is_none() && !trim(after(&value[end..], '}')?).is_empty() {
            return None;
        }
        visit(&name[..name_end], &value[..end]);
        let Some(more) = more else { return Some(()) };
        rest = more;
    }
}

/// Where a string's closing quote is, if no escape or control character comes before it.
#[inline(always)]
fn plain_len(text: &str) -> Option<usize> {
    const STEP: usize = 16;
    let is_special = |byte: u8| byte == b'"' || byte == b'\\' || byte < b' ';
    let (steps, tail) = text.as_bytes().as_chunks::<STEP>();
    let in_steps = steps.iter().enumerate().find_map(|(number, step)| {
        let (step, all) = (u8x16::from_array(*step), u8x16::splat);
        let marks = step.simd_eq(all(b'"')) | step.simd_eq(all(b'\\')) | step.min(all(b' ' - 1)).simd_eq(step);
        (marks.to_bitmask() != 0).then(|| number * STEP + marks.to_bitmask().trailing_zeros() as usize)
    });
    let end = in_steps.or_else(|| Some(steps.len() * STEP + tail.iter().position(|&byte| is_special(byte))?))?;
    (text.as_bytes()[end] == b'"').then_some(end)
}

pub fn elements<'a>(array: &'a str, visit: impl FnMut(&'a str)) -> serde_json::Result<()> {
    serde_json::Deserializer::from_str(array).deserialize_seq(Elements(visit))
}

/// Lends the text of a valid JSON string.
#[inline(always)]
pub fn with_string<T>(json: &str, read: impl FnOnce(&str) -> T) -> Result<T, Problem> {
    match &json[1..json.len() - 1] {
        text if memchr(b'\\', text.as_bytes()).is_none() => Ok(read(text)),
        _ => serde_json::Deserializer::from_str(json).deserialize_str(Lend(read)).map_err(|_| Problem::LoneSurrogate),
    }
}

/// A string, which is borrowed unless it has escapes.
#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

struct Members<F>(F);

impl<'a, F: FnMut(Cow<'a, str>, &'a str)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    #[inline]
    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some((Name(name), value)) = map.next_entry::<_, &RawValue>()? {
            (self.0)(name, value.get());
        }
        Ok(())
    }
}

struct Elements<F>(F);

impl<'a, F: FnMut(&'a str)> Visitor<'a> for Elements<F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(value) = items.next_element::<&RawValue>()? {
            (self.0)(value.get());
        }
        Ok(())
    }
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

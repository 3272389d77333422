//! Writes users' text so that a terminal shows it and never obeys it.
//!
//! Escapes take JSON's form, `\u001b`, so escaped JSON still holds the same values.

use std::io::{self, Write};

use serde::Serializer as _;
use serde_json::ser::{Formatter, Serializer};

/// C0, DEL and C1, the line and paragraph separators, and the marks that reorder text.
fn is_control(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Without an early exit the loop is vectorised.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |printable, byte| printable & matches!(byte, b' '..=b'~'))
}

/// Writes text with its control characters escaped.
pub fn write_text<W: Write + ?Sized>(out: &mut W, text: &str) -> io::Result<()> {
    let mut written = 0;
    if !is_printable_ascii(text) {
        for (at, control) in text.char_indices().filter(|&(_, character)| is_control(character)) {
            out.write_all(&text.as_bytes()[written..at])?;
            write!(out, "\\u{:04x}", u32::from(control))?;
            written = at + control.len_utf8();
        }
    }
    out.write_all(&text.as_bytes()[written..])
}

/// Writes text as a JSON string.
pub fn write_json_string(out: &mut impl Write, text: &str) -> io::Result<()> {
    struct Escaping;
    impl Formatter for Escaping {
        fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
            write_text(out, fragment)
        }
    }
    Ok(Serializer::with_formatter(out, Escaping).serialize_str(text)?)
}

/// Copies valid JSON. Tabs and line ends can only lie between its tokens, where they are dropped; any other
/// control character can only lie in a string, where an escape means the same.
pub fn write_json(out: &mut impl Write, json: &str) -> io::Result<()> {
    if is_printable_ascii(json) {
        return out.write_all(json.as_bytes());
    }
    json.split(['\t', '\r', '\n']).try_for_each(|part| write_text(out, part))
}

/// What [`write_text`] writes.
pub fn text(text: &str) -> String {
    in_memory(|out| write_text(out, text))
}

/// What [`write_json`] writes.
pub fn json(json: &str) -> String {
    in_memory(|out| write_json(out, json))
}

fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).expect("memory takes any bytes");
    String::from_utf8(out).expect("text and escapes were written")
}

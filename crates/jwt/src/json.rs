//! Walking the members of a header or a claims set, without building a tree and without losing a repeated name.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::Invalid;

/// How deep arrays and objects may be nested, counting the outermost object.
pub const MAX_DEPTH: usize = 64;

/// Checks that bytes are text that may be a JSON object of no more than the allowed depth.
pub fn object_text<'a>(part: &'static str, bytes: &'a [u8]) -> Result<&'a str, Invalid> {
    check_depth(part, bytes)?;
    let text = str::from_utf8(bytes).ok().filter(|text| text.trim_ascii_start().starts_with('{'));
    text.ok_or_else(|| Invalid::Malformed(format!("the {part} is not a JSON object")))
}

fn check_depth(part: &'static str, json: &[u8]) -> Result<(), Invalid> {
    // `[` and `{` differ in one bit. Counting in bytes lets the loop be vectorised.
    let openings = |chunk: &[u8]| chunk.iter().map(|byte| u8::from(byte | 0x20 == b'{')).sum::<u8>();
    if json.chunks(128).map(|chunk| usize::from(openings(chunk))).sum::<usize>() <= MAX_DEPTH {
        return Ok(());
    }
    let mut depth = 0usize;
    for (byte, _) in marking_strings(json).filter(|&(_, in_string)| !in_string) {
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Invalid::TooDeep(part)),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// Each byte, and whether a string is open after it.
fn marking_strings(json: &[u8]) -> impl Iterator<Item = (u8, bool)> {
    let (mut in_string, mut escaped) = (false, false);
    json.iter().map(move |&byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        (byte, in_string)
    })
}

/// Valid JSON without the white space between its tokens. Numbers keep every digit.
pub fn compact(json: &str) -> Vec<u8> {
    let kept = marking_strings(json.as_bytes()).filter(|&(byte, in_string)| in_string || !byte.is_ascii_whitespace());
    kept.map(|(byte, _)| byte).collect()
}

/// Gives each member's name, unescaped, and its value as JSON. The whole text is checked to be JSON.
pub fn members<'a>(part: &str, json: &'a str, each: impl FnMut(Cow<'a, str>, &'a str)) -> Result<(), Invalid> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let walked = reader.deserialize_map(Members(each)).and_then(|()| reader.end());
    walked.map_err(|error| not_json(part, &error))
}

pub fn not_json(part: &str, error: &serde_json::Error) -> Invalid {
    Invalid::Malformed(format!("the {part} is not valid JSON: {error}"))
}

struct Members<F>(F);

impl<'a, F: FnMut(Cow<'a, str>, &'a str)> Visitor<'a> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<(), M::Error> {
        while let Some((Text(name), value)) = map.next_entry::<Text, &RawValue>()? {
            (self.0)(name, value.get());
        }
        Ok(())
    }
}

/// A string, which is borrowed unless it has escapes.
#[derive(serde::Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// A string, or an array of nothing else.
pub enum OneOrSeveral<'a> {
    One([Cow<'a, str>; 1]),
    Several(Vec<Cow<'a, str>>),
}

impl<'a> serde::Deserialize<'a> for OneOrSeveral<'a> {
    fn deserialize<D: Deserializer<'a>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_any(Strings)
    }
}

struct Strings;

impl<'a> Visitor<'a> for Strings {
    type Value = OneOrSeveral<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("strings")
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Self::Value, E> {
        Ok(OneOrSeveral::One([text.into()]))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(OneOrSeveral::One([text.to_owned().into()]))
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<Self::Value, S::Error> {
        let texts = std::iter::from_fn(|| list.next_element::<Text>().transpose());
        texts.map(|text| Ok(text?.0)).collect::<Result<_, _>>().map(OneOrSeveral::Several)
    }
}

//! Finding a name that an object has twice, at any depth. Readers differ on which of the two counts.
//!
//! The exact [`check`] is a pass of its own, so a [`Sieve`] first rules repeats out while the JSON is read or written.

use std::borrow::Cow;
use std::io;

use serde_json::ser::Formatter;

use crate::error::quote;
use crate::{Invalid, json};

/// `json` is valid.
pub fn check(part: &'static str, json: &str) -> Result<(), Invalid> {
    // The names of all the open objects, and where each object's begin.
    let (mut names, mut starts) = (Vec::<Cow<str>>::new(), Vec::new());
    let (bytes, mut at, mut string) = (json.as_bytes(), 0, 0..0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => {
                string = at..end_of_string(bytes, at);
                at = string.end - 1;
            }
            b':' => names.push(unescaped(part, &json[string.clone()])?),
            b'{' => starts.push(names.len()),
            b'}' => {
                let start = starts.pop().unwrap_or_default();
                names[start..].sort_unstable();
                if let Some(pair) = names[start..].windows(2).find(|pair| pair[0] == pair[1]) {
                    return Err(Invalid::Repeated { part, name: quote(&pair[0]) });
                }
                names.truncate(start);
            }
            _ => {}
        }
        at += 1;
    }
    Ok(())
}

/// Just past the quote that closes the one at `start`.
fn end_of_string(json: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(&byte) = json.get(at).filter(|&&byte| byte != b'"') {
        at += 1 + usize::from(byte == b'\\');
    }
    at + 1
}

fn unescaped<'a>(part: &str, string: &'a str) -> Result<Cow<'a, str>, Invalid> {
    match string.contains('\\') {
        true => serde_json::from_str::<String>(string).map(Into::into).map_err(|error| json::not_json(part, &error)),
        false => Ok(string[1..string.len() - 1].into()),
    }
}

/// A bit for each hash of a name. Names with different bits differ; any others need the exact check.
#[derive(Default)]
pub struct Sieve {
    seen: [u64; 16],
    pub may_repeat: bool,
}

impl Sieve {
    #[inline]
    pub fn add(&mut self, name: &str) {
        let byte = |at: usize| name.as_bytes().get(at).copied().unwrap_or_default();
        let sample = [name.len() as u8, byte(0), byte(name.len() / 2), byte(name.len().wrapping_sub(1))];
        let hash = u32::from_le_bytes(sample).wrapping_mul(0x9e37_79b1) >> 22;
        let (word, bit) = (&mut self.seen[hash as usize / 64], 1 << (hash % 64));
        self.may_repeat |= *word & bit != 0;
        *word |= bit;
    }
}

/// Writes compact JSON, and sieves the names. A name is sieved by its first run of characters that need no escape.
pub struct Sieving<'a> {
    sieve: &'a mut Sieve,
    awaits_name: bool,
}

impl<'a> Sieving<'a> {
    pub fn new(sieve: &'a mut Sieve) -> Self {
        Self { sieve, awaits_name: false }
    }
}

impl Formatter for Sieving<'_> {
    #[inline]
    fn begin_object_key<W: io::Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.awaits_name = true;
        if is_first { Ok(()) } else { out.write_all(b",") }
    }

    #[inline]
    fn write_string_fragment<W: io::Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        if std::mem::take(&mut self.awaits_name) {
            self.sieve.add(fragment);
        }
        out.write_all(fragment.as_bytes())
    }

    /// An empty name or a number gave no fragment.
    #[inline]
    fn end_object_key<W: io::Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.sieve.may_repeat |= self.awaits_name;
        Ok(())
    }

    fn write_raw_fragment<W: io::Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        self.sieve.may_repeat = true;
        out.write_all(fragment.as_bytes())
    }
}

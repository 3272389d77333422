//! The steps that a template applies to a value.

use memchr::memmem;
use sha2::{Digest, Sha256};
use tughra_keys::Encoding;

use super::{Kind, canonical};
use crate::record::Value;
use crate::{Problem, decode};

#[derive(Clone, Debug)]
pub enum Filter {
    Decode(Encoding),
    Base32,
    /// From and up to these places, where a negative one counts from the end.
    Slice(i64, Option<i64>),
    After(String),
    Sha256,
    Length,
    /// Without these members.
    Canonical(Vec<String>),
}

impl Filter {
    pub fn append(&self, bytes: &[u8], kind: Kind, out: &mut Vec<u8>) -> Result<Kind, Problem> {
        match self {
            Self::Decode(encoding) => decode::named(*encoding, bytes, out).map(|()| Kind::Binary),
            Self::Base32 => decode::base32(bytes, out).map(|()| Kind::Binary),
            Self::Slice(from, to) => {
                let len = bytes.len() as i64;
                let place = |at: i64| if at < 0 { len + at } else { at }.clamp(0, len) as usize;
                out.extend_from_slice(bytes.get(place(*from)..place(to.unwrap_or(len))).unwrap_or_default());
                Ok(kind)
            }
            Self::After(marker) => {
                let at = memmem::find(bytes, marker.as_bytes()).ok_or(Problem::NoMarker)?;
                out.extend_from_slice(&bytes[at + marker.len()..]);
                Ok(kind)
            }
            Self::Sha256 => {
                out.extend_from_slice(&Sha256::digest(bytes));
                Ok(Kind::Binary)
            }
            Self::Length => {
                out.extend_from_slice(bytes.len().to_string().as_bytes());
                Ok(Kind::Text)
            }
            Self::Canonical(without) => canonical::append(Value::Bytes(bytes), without, out).map(|()| Kind::Text),
        }
    }
}

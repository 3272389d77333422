//! The fields that mean something in a record, whichever format it came in.

use std::fmt;
use std::ops::Range;

use super::decode::{self, Encoding};
use super::{RecordError, Value};
use crate::algorithm::{Algorithm, Curve};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Id,
    PublicKey,
    Signature,
    Message,
    MessageHex,
    MessageBase64,
}

impl Field {
    pub(super) const ALL: [Self; 6] =
        [Self::Id, Self::PublicKey, Self::Signature, Self::Message, Self::MessageHex, Self::MessageBase64];
    pub(super) const MESSAGES: [Self; 3] = [Self::Message, Self::MessageHex, Self::MessageBase64];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::PublicKey => "public_key",
            Self::Signature => "signature",
            Self::Message => "message",
            Self::MessageHex => "message_hex",
            Self::MessageBase64 => "message_base64",
        }
    }

    /// Takes a name in any case, with a space, a hyphen or nothing for the underscore: `Public Key`, `publicKey`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let is_spelling = |field: &Self| {
            let (first, second) = field.name().split_once('_').unwrap_or((field.name(), ""));
            name.trim().split_at_checked(first.len()).is_some_and(|(start, rest)| {
                let rest = rest.strip_prefix(['_', ' ', '-']).filter(|rest| !rest.is_empty()).unwrap_or(rest);
                start.eq_ignore_ascii_case(first) && rest.eq_ignore_ascii_case(second)
            })
        };
        Self::ALL.into_iter().find(|field| field.name() == name).or_else(|| Self::ALL.into_iter().find(is_spelling))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Default)]
pub struct Fields<'a> {
    values: [Option<Value<'a>>; Field::ALL.len()],
    repeated: Option<Field>,
}

impl<'a> Fields<'a> {
    pub(super) fn insert(&mut self, field: Field, value: Value<'a>) {
        match &mut self.values[field as usize] {
            Some(_) => self.repeated = self.repeated.or(Some(field)),
            empty => *empty = Some(value),
        }
    }

    /// Programs disagree on which of two values wins, so a verdict on one could be read as vouching for the other.
    pub(super) fn check_unambiguous(&self) -> Result<(), RecordError> {
        self.repeated.map_or(Ok(()), |field| Err(RecordError::Repeated(field)))
    }

    /// JSON's `null` counts as absent, and so does a CSV row's empty id.
    pub(super) fn get(&self, field: Field) -> Option<Value<'a>> {
        self.values[field as usize].filter(|value| {
            !matches!((field, value), (_, Value::Json("null")) | (Field::Id, Value::Text { text: "", .. }))
        })
    }

    pub fn key_and_signature<C: Curve>(&self, encoding: Encoding) -> Result<(C::PublicKey, C::Signature), RecordError> {
        let key = self.decode(Field::PublicKey, |text| decode::fixed(Field::PublicKey, text, encoding));
        let key = key.map_err(|error| {
            // Both flags may be wrong at once.
            let algorithm = self.algorithm(Encoding::Auto).or_else(|| self.algorithm(Encoding::Base58));
            algorithm.filter(|&algorithm| algorithm != C::ALGORITHM).map_or(error, RecordError::OtherAlgorithm)
        })?;
        Ok((key, self.decode(Field::Signature, |text| decode::fixed(Field::Signature, text, encoding))?))
    }

    /// The algorithm whose lengths the key and the signature have, if any.
    pub(super) fn algorithm(&self, encoding: Encoding) -> Option<Algorithm> {
        let (key, signature) = (self.get(Field::PublicKey)?, self.get(Field::Signature)?);
        key.with_text(|key| signature.with_text(|signature| decode::algorithm_of(key, signature, encoding)))??
    }

    /// Appends the bytes of the message to `buffer`, and tells where they lie.
    pub fn append_message(&self, buffer: &mut Vec<u8>) -> Result<Range<usize>, RecordError> {
        // A table may have a column for each form and fill one in each row. If all are empty, so is the message.
        let present = Field::MESSAGES.into_iter().filter_map(|field| Some((field, self.get(field)?)));
        let mut filled = present.clone().filter(|(_, value)| !value.is_empty());
        let (field, _) = match (filled.next(), filled.next()) {
            (Some((first, _)), Some((second, _))) => return Err(RecordError::TwoMessages(first, second)),
            (filled, _) => filled.or_else(|| present.clone().next()).ok_or(RecordError::NoMessage)?,
        };
        let start = buffer.len();
        self.decode(field, |text| decode::append_message(field, text, buffer))?;
        Ok(start..buffer.len())
    }

    fn decode<T>(&self, field: Field, decode: impl FnOnce(&str) -> Result<T, RecordError>) -> Result<T, RecordError> {
        match self.get(field) {
            None => Err(RecordError::Missing(field)),
            Some(value) if !value.is_string() => Err(RecordError::NotAString(field)),
            Some(value) => value.with_text(decode).unwrap_or(Err(RecordError::LoneSurrogate(field))),
        }
    }
}

//! Turns the text of keys, signatures and messages into bytes.

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use memchr::memchr2;

use super::{Field, RecordError};
use crate::algorithm::{Algorithm, Bytes, Curve, Ed448, Ed25519};

/// Base58 and base64 can have the same lengths and overlapping alphabets, so the user has to say which it is.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Encoding {
    /// Hex, base64 or base64url, told apart by length
    #[default]
    Auto,
    /// Hex or base58
    Base58,
}

/// Decodes exactly as many bytes as `B` holds. Their hex is longer than their base64 or base58 can be.
pub fn fixed<B: Bytes>(field: Field, text: &str, encoding: Encoding) -> Result<B, RecordError> {
    let text = text.trim();
    let mut decoded = B::ZERO;
    let bytes = decoded.as_mut();
    let length = bytes.len();
    // Base64 can begin with "0x" too, so the prefix counts only if what follows has the length of hex.
    let digits = without_hex_prefix(text);
    if digits.len() == 2 * length {
        const_hex::decode_to_slice(digits, bytes).map_err(|_| RecordError::NotHex(field))?;
    } else if text.is_empty() {
        return Err(RecordError::Missing(field));
    } else if encoding == Encoding::Base58 {
        if !fill_from_base58(text, bytes) {
            return Err(RecordError::NotBase58Bytes(field, length));
        }
    } else if ((4 * length).div_ceil(3)..=4 * length.div_ceil(3)).contains(&text.len()) {
        if base64_for(text).decode_slice(text, bytes) != Ok(length) {
            return Err(RecordError::NotBase64Bytes(field, length));
        }
    } else if fill_from_base58(text, bytes) {
        // Ed448's base58 is mostly longer than its base64.
        return Err(RecordError::NotBase64Bytes(field, length));
    } else {
        return Err(RecordError::Length { field, found: text.chars().count(), bytes: length });
    }
    Ok(decoded)
}

fn fill_from_base58(text: &str, bytes: &mut [u8]) -> bool {
    // The length is checked first because decoding is quadratic. A byte takes from 1 to 1.37 characters.
    let length = bytes.len();
    (length..length * 3 / 2).contains(&text.len()) && bs58::decode(text).onto(bytes) == Ok(length)
}

/// The algorithm whose key and signature these are, if any.
pub fn algorithm_of(key: &str, signature: &str, encoding: Encoding) -> Option<Algorithm> {
    fn fits<C: Curve>(key: &str, signature: &str, encoding: Encoding) -> Option<Algorithm> {
        fixed::<C::PublicKey>(Field::PublicKey, key, encoding).ok()?;
        fixed::<C::Signature>(Field::Signature, signature, encoding).ok().map(|_| C::ALGORITHM)
    }
    fits::<Ed25519>(key, signature, encoding).or_else(|| fits::<Ed448>(key, signature, encoding))
}

/// Space around hex or base64 is not part of the message. In plain text it is.
pub fn append_message(field: Field, text: &str, buffer: &mut Vec<u8>) -> Result<(), RecordError> {
    match field {
        Field::MessageHex => {
            let digits = without_hex_prefix(text.trim());
            let start = buffer.len();
            buffer.resize(start + digits.len() / 2, 0);
            const_hex::decode_to_slice(digits, &mut buffer[start..]).map_err(|_| {
                let all_digits = digits.bytes().all(|digit| digit.is_ascii_hexdigit());
                if all_digits { RecordError::OddHex(field) } else { RecordError::NotHex(field) }
            })
        }
        Field::MessageBase64 => {
            base64_for(text).decode_vec(text.trim(), buffer).map_err(|_| RecordError::NotBase64(field))
        }
        _ => {
            buffer.extend_from_slice(text.as_bytes());
            Ok(())
        }
    }
}

fn without_hex_prefix(text: &str) -> &str {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(text)
}

fn base64_for(text: &str) -> &'static GeneralPurpose {
    if memchr2(b'-', b'_', text.as_bytes()).is_some() { &URL_SAFE_PAD_INDIFFERENT } else { &STANDARD_PAD_INDIFFERENT }
}

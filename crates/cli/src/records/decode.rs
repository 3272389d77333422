//! Turns the text of keys, signatures and messages into bytes.

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};
use memchr::memchr2;

use super::{Field, RecordError};

/// Base58 and base64 have the same lengths and overlapping alphabets, so the user has to say which it is.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Encoding {
    /// Hex, base64 or base64url, told apart by length
    #[default]
    Auto,
    /// Hex or base58
    Base58,
}

/// Decodes exactly `N` bytes.
pub fn fixed<const N: usize>(field: Field, text: &str, encoding: Encoding) -> Result<[u8; N], RecordError> {
    let text = text.trim();
    let mut bytes = [0; N];
    // Base64 can begin with "0x" too, so the prefix counts only if what follows has the length of hex.
    let digits = without_hex_prefix(text);
    if digits.len() == 2 * N {
        const_hex::decode_to_slice(digits, &mut bytes).map_err(|_| RecordError::NotHex(field))?;
    } else if text.is_empty() {
        return Err(RecordError::Missing(field));
    } else if encoding == Encoding::Base58 {
        // The length is checked first because decoding is quadratic.
        if text.len() > 2 * N || bs58::decode(text).onto(&mut bytes[..]) != Ok(N) {
            return Err(RecordError::NotBase58Bytes(field, N));
        }
    } else if ((4 * N).div_ceil(3)..=4 * N.div_ceil(3)).contains(&text.len()) {
        if base64_for(text).decode_slice(text, &mut bytes) != Ok(N) {
            return Err(RecordError::NotBase64Bytes(field, N));
        }
    } else {
        return Err(RecordError::Length { field, found: text.chars().count(), bytes: N });
    }
    Ok(bytes)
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

//! The compact serialization: three parts of base64url, between dots (RFC 7515, section 7.1).

use base64_simd::URL_SAFE_NO_PAD;

use crate::Invalid;

/// The most that a token may hold. Servers refuse headers of a sixteenth of this.
pub const MAX_TOKEN_BYTES: usize = 256 << 10;

/// A token's parts, still encoded.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub header: &'a str,
    pub payload: &'a str,
    pub signature: &'a str,
    /// The first two, as received.
    pub signed: &'a [u8],
    allow_padding: bool,
}

impl<'a> Parts<'a> {
    pub fn split(token: &'a str, allow_padding: bool) -> Result<Self, Invalid> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(Invalid::TooLarge);
        }
        let mut dots = memchr::memchr_iter(b'.', token.as_bytes());
        let (Some(first), Some(second), None) = (dots.next(), dots.next(), dots.next()) else {
            return Err(Invalid::Malformed(match token.split('.').count() {
                _ if token.is_empty() => "it is empty".into(),
                5 => "it has five parts, as an encrypted token (JWE) has".into(),
                count => format!("it should have 3 parts between dots, and has {count}"),
            }));
        };
        let (header, payload, signature) = (&token[..first], &token[first + 1..second], &token[second + 1..]);
        let signed = &token.as_bytes()[..second];
        let is_padded = [header, payload, signature].iter().any(|part| part.ends_with('='));
        if is_padded && !allow_padding {
            Err(Invalid::Padded)
        } else {
            Ok(Self { header, payload, signature, signed, allow_padding })
        }
    }

    /// Each string of bytes has one encoding: spare bits are zero, and padding, if allowed, is exact.
    fn decode(&self, name: &str, part: &str, mut bytes: Vec<u8>) -> Result<Vec<u8>, Invalid> {
        let engine = if self.allow_padding && part.ends_with('=') { &base64_simd::URL_SAFE } else { &URL_SAFE_NO_PAD };
        let decoded = engine.decode_append(part, &mut bytes);
        decoded.map(|()| bytes).map_err(|_| Invalid::Malformed(format!("the {name} is not base64url")))
    }

    pub fn decode_header(&self) -> Result<Vec<u8>, Invalid> {
        self.decode("header", self.header, Vec::new())
    }

    pub fn decode_payload(&self) -> Result<Vec<u8>, Invalid> {
        self.decode("payload", self.payload, Vec::with_capacity(self.payload.len() + self.signature.len()))
    }

    /// Appends the signature to the payload, which has room for it.
    pub fn decode_signature(&self, payload: Vec<u8>) -> Result<Vec<u8>, Invalid> {
        self.decode("signature", self.signature, payload)
    }
}

pub fn append(token: &mut String, bytes: &[u8]) {
    URL_SAFE_NO_PAD.encode_append(bytes, token);
}

pub const fn encoded_len(bytes: usize) -> usize {
    URL_SAFE_NO_PAD.encoded_length(bytes)
}

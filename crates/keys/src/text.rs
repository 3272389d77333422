//! The text that keys and signatures are wrapped in. Hex and base64 are coded without tables, for secrets.

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};
use zeroize::Zeroizing;

use crate::{Format, SecretBytes};

/// UTF-8, or what a byte-order mark says. A bad byte becomes U+FFFD, which only a comment can hold.
pub fn decode_text(bytes: &[u8]) -> Zeroizing<String> {
    Zeroizing::new(encoding_rs::UTF_8.decode(bytes).0.into_owned())
}

/// Whether [`decode_text`] finds neither a bad byte nor a control code.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    !decode_text(bytes)
        .contains(|it: char| it == char::REPLACEMENT_CHARACTER || (it.is_control() && !it.is_whitespace()))
}

pub(crate) fn without_spaces(text: &str) -> Zeroizing<String> {
    let mut kept = Zeroizing::new(String::with_capacity(text.len()));
    kept.extend(text.split_whitespace());
    kept
}

/// Either alphabet, with or without padding and white space.
pub fn decode_base64(text: &str) -> Option<SecretBytes> {
    let text = without_spaces(text);
    let digits = text.trim_end_matches('=');
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let decoded = match digits.contains(['-', '_']) {
        true => Base64UrlUnpadded::decode(digits, &mut bytes),
        false => Base64Unpadded::decode(digits, &mut bytes),
    };
    let len = decoded.ok()?.len();
    bytes.truncate(len);
    Some(bytes)
}

/// Text made only of hex digits is hex: base64 of 32 random bytes looks so once in 2^66.
pub fn decode_hex_or_base64(text: &str) -> Option<(Format, SecretBytes)> {
    let text = without_spaces(text);
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")).unwrap_or(&text);
    let hex = decode_hex(digits).map(|bytes| (Format::Hex, bytes));
    hex.or_else(|| decode_base64(&text).map(|bytes| (Format::Base64, bytes)))
}

pub(crate) fn decode_hex(digits: &str) -> Option<SecretBytes> {
    let mut bytes = Zeroizing::new(vec![0; digits.len() / 2]);
    base16ct::mixed::decode(digits, &mut bytes).is_ok().then_some(bytes)
}

/// Its time is quadratic, and depends on the digits.
pub(crate) fn decode_base58(digits: &str) -> Option<SecretBytes> {
    let mut bytes = Zeroizing::new(vec![0; digits.len()]);
    let len = bs58::decode(digits).onto(&mut bytes[..]).ok()?;
    bytes.truncate(len);
    Some(bytes)
}

/// One block of PEM or of OpenSSH's armour.
pub struct Block<'a> {
    /// What follows `BEGIN`.
    pub label: &'a str,
    pub(crate) body: &'a str,
}

impl Block<'_> {
    /// The bytes. An environment variable may hold the line breaks as `\n` or `\r\n`, spelt out.
    pub fn decode(&self) -> Option<SecretBytes> {
        let mut digits = Zeroizing::new(String::with_capacity(self.body.len()));
        digits.extend(self.body.split("\\n").flat_map(|part| part.split("\\r")));
        decode_base64(&digits)
    }
}

/// Wraps bytes in `BEGIN` and `END` lines, with `width` digits on a line.
pub fn armour(label: &str, bytes: &[u8], width: usize) -> SecretBytes {
    let digits = Zeroizing::new(Base64::encode_string(bytes));
    let (begin, end) = (format!("-----BEGIN {label}-----"), format!("-----END {label}-----"));
    join_lines([begin.as_bytes()].into_iter().chain(digits.as_bytes().chunks(width)).chain([end.as_bytes()]))
}

/// Ends each line, in one allocation, so that no copy is left unwiped.
pub(crate) fn join_lines<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> SecretBytes {
    Zeroizing::new(lines.into_iter().flat_map(|line| [line, b"\n"]).collect::<Vec<_>>().concat())
}

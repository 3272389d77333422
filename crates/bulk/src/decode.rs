//! Text that stands for bytes. Each call appends to a buffer, and may leave scraps there when it fails.

use base64_simd::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use memchr::memchr2;
use tughra_keys::Encoding;

use crate::Problem;
use crate::limits::MAX_BASE58_CHARS;

pub fn named(encoding: Encoding, text: &[u8], out: &mut Vec<u8>) -> Result<(), Problem> {
    match encoding {
        Encoding::Hex => hex(text, out),
        Encoding::Base64 => base64(text, out),
        Encoding::Base58 => base58(text, out),
    }
}

/// PostgreSQL writes `\x`, and doubles the backslash in its text format.
pub fn hex_digits(text: &[u8]) -> &[u8] {
    match text.trim_ascii() {
        [b'0', b'x' | b'X', digits @ ..] | [b'\\', b'x', digits @ ..] | [b'\\', b'\\', b'x', digits @ ..] => digits,
        digits => digits,
    }
}

pub fn hex(text: &[u8], out: &mut Vec<u8>) -> Result<(), Problem> {
    let (digits, start) = (hex_digits(text), out.len());
    out.resize(start + digits.len() / 2, 0);
    // The decoder would take a second prefix too.
    match const_hex::decode_to_slice(digits, &mut out[start..]) {
        Ok(()) if !matches!(digits, [_, b'x' | b'X', ..]) => Ok(()),
        _ if digits.iter().all(u8::is_ascii_hexdigit) => Err(Problem::OddHex),
        _ => Err(Problem::NotHex),
    }
}

/// Either alphabet, with or without padding, and wrapped or not.
pub fn base64(text: &[u8], out: &mut Vec<u8>) -> Result<(), Problem> {
    let mut decode = |text: &[u8]| {
        let digits = text.strip_suffix(b"==").or(text.strip_suffix(b"=")).unwrap_or(text);
        let alphabet = if memchr2(b'-', b'_', digits).is_some() { URL_SAFE_NO_PAD } else { STANDARD_NO_PAD };
        alphabet.decode_append(digits, out).is_ok()
    };
    if decode(text) || decode(&unwrapped(text)) { Ok(()) } else { Err(Problem::NotEncoded("base64")) }
}

/// Without white space, nor the line breaks that PostgreSQL's text format spells with a backslash.
pub fn unwrapped(text: &[u8]) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::with_capacity(text.len()), text);
    loop {
        rest = match rest {
            [] => return kept,
            [b'\\', b'n' | b'r', rest @ ..] => rest,
            [byte, rest @ ..] => {
                kept.extend((!byte.is_ascii_whitespace()).then_some(byte));
                rest
            }
        };
    }
}

/// RFC 4648's, in either case, with or without padding.
pub fn base32(text: &[u8], out: &mut Vec<u8>) -> Result<(), Problem> {
    let text = text.trim_ascii().to_ascii_uppercase();
    let padding = text.iter().rev().take_while(|&&byte| byte == b'=').count();
    let bytes = data_encoding::BASE32_NOPAD.decode(&text[..text.len() - padding]);
    out.extend(bytes.map_err(|_| Problem::NotEncoded("base32"))?);
    Ok(())
}

pub const BASE58_DIGITS: &[u8; 58] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

/// Bitcoin's alphabet. It takes ten digits at a time into 64-bit words, where the usual decoders take one into bytes
/// and would spend longer on a transaction than verifying fifty.
pub fn base58(text: &[u8], out: &mut Vec<u8>) -> Result<(), Problem> {
    const NO_DIGIT: u8 = 0xff;
    const VALUES: [u8; 256] = {
        let (mut values, mut value) = ([NO_DIGIT; 256], 0);
        while value < BASE58_DIGITS.len() {
            values[BASE58_DIGITS[value] as usize] = value as u8;
            value += 1;
        }
        values
    };
    let text = text.trim_ascii();
    if text.iter().any(|&digit| VALUES[usize::from(digit)] == NO_DIGIT) {
        return Err(Problem::NotEncoded("base58"));
    } else if text.len() > MAX_BASE58_CHARS {
        return Err(Problem::LongBase58);
    }
    // The least significant first. 58^10 is below 2^59, so no sum overflows.
    let mut words: Vec<u64> = Vec::with_capacity(text.len() / 10 + 1);
    for digits in text.chunks(10) {
        let scale = 58u64.pow(digits.len() as u32);
        let mut carry = digits.iter().fold(0, |sum, &digit| sum * 58 + u64::from(VALUES[usize::from(digit)]));
        for word in &mut words {
            let sum = u128::from(*word) * u128::from(scale) + u128::from(carry);
            (*word, carry) = (sum as u64, (sum >> 64) as u64);
        }
        words.extend((carry != 0).then_some(carry));
    }
    // Each leading zero byte is written as a digit of its own.
    out.extend(text.iter().take_while(|&&digit| digit == BASE58_DIGITS[0]).map(|_| 0));
    out.extend(words.iter().rev().flat_map(|word| word.to_be_bytes()).skip_while(|&byte| byte == 0));
    Ok(())
}

/// Whether text has a run that may be a key or a signature, or a large part of one, as prose has not.
pub fn has_encoded_run(text: &[u8]) -> bool {
    const RUN: usize = 24;
    let runs = text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_".contains(byte));
    let is_word = |run: &[u8]| {
        run.iter().all(|byte| !byte.is_ascii_digit())
            || run.split(|it| b"-_".contains(it)).all(|part| part.len() < RUN / 2)
    };
    runs.into_iter().any(|run| run.len() >= RUN && !is_word(run))
}

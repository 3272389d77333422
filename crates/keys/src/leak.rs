//! Telling a secret that was given in place of a file's name, so that no message repeats it.

use std::path::Path;

use crate::{Contents, Error, StoredKey};

/// The digits of 128 bits in hex. Anything shorter is likelier a name.
const MIN_DIGITS: usize = 32;

const MARKS: [&str; 9] = [
    "PRIVATE KEY",
    "secret key\n",
    "untrusted comment:",
    "PuTTY-User-Key-File",
    "\"kty\"",
    "\"secret",
    "\"priv",
    "whsk_",
    "whsec_",
];

/// Whether what was given as a path could be a key. The name of a file is not, nor that of a missing one in a folder
/// that exists.
pub fn path_could_be_secret(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    let is_in_a_folder = || path.parent().is_some_and(|folder| folder.file_name().is_some() && folder.is_dir());
    !path.exists() && !is_in_a_folder() && could_be_secret(&path.to_string_lossy())
}

/// Whether text is, or may hold, a secret key: whole, cut short, or wrapped in base64. A message must not quote such
/// text. It errs towards `true`, and is `true` of most tokens, so it is no reason to refuse an argument.
pub fn could_be_secret(text: &str) -> bool {
    let is_random = |run: &str| run.len() >= MIN_DIGITS && run.contains(|it: char| it.is_ascii_digit());
    let is_base64_digit = |it: char| it.is_ascii_alphanumeric() || "+/-_".contains(it);
    MARKS.iter().any(|mark| text.contains(mark))
        || text.split(|it: char| !it.is_ascii_alphanumeric()).any(is_random)
        || text.split(|it| !is_base64_digit(it)).any(looks_encoded)
        || text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|word| is_byte(word)).count() >= MIN_DIGITS / 2
        || text.split('=').chain([text]).any(is_key)
}

/// One of a row of bytes, as in `[157, 97]`, `9d:61`, `0x9d, 0x61` or `\x9d\x61`.
fn is_byte(word: &str) -> bool {
    let digits = word.strip_prefix("0x").or(word.strip_prefix('x')).unwrap_or(word);
    word.parse::<u8>().is_ok() || (digits.len() == 2 && digits.bytes().all(|it| it.is_ascii_hexdigit()))
}

/// Two digits in five of base64 or base58 are capitals, and few letters of a path are.
fn looks_encoded(run: &str) -> bool {
    let capitals = run.bytes().filter(u8::is_ascii_uppercase).count();
    let is_words = run.matches(['/', '-', '_']).count() * 8 > run.len();
    run.len() >= MIN_DIGITS && capitals * 4 >= run.len() && !is_words
}

fn is_key(text: &str) -> bool {
    // Raw bytes are any 32 that are not ASCII, as a name may be.
    text.is_ascii()
        && StoredKey::parse(text)
            .map_or_else(|error| error == Error::AmbiguousEncoding, |key| key.contents() != Contents::Public)
}

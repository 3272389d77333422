//! A line that holds an OpenSSH public key: `[PRINCIPALS] [OPTIONS] TYPE BASE64 [COMMENT]`.

use crate::text::decode_base64;

/// The parts of a line of a `.pub`, `authorized_keys` or allowed-signers file.
pub struct KeyLine<'a> {
    /// At most two fields before the key.
    pub prefix: Vec<&'a str>,
    /// The key in SSH's wire form. Only its type has been checked.
    pub blob: Vec<u8>,
    /// What follows the key.
    pub comment: &'a str,
}

impl<'a> KeyLine<'a> {
    /// `None` for a `#` comment, and for a line without a key.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (mut prefix, mut rest) = (Vec::new(), line);
        while prefix.len() <= 2 && !line.starts_with('#') {
            let (kind, after) = split_unquoted(rest, char::is_whitespace)?;
            rest = after.trim_start();
            let (digits, comment) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
            // A key begins with the name of its own type, after the name's length.
            let start = [&(kind.len() as u32).to_be_bytes(), kind.as_bytes()].concat();
            if let Some(blob) = decode_base64(digits).filter(|blob| !kind.is_empty() && blob.starts_with(&start)) {
                return Some(Self { prefix, blob: blob.to_vec(), comment: comment.trim() });
            }
            prefix.push(kind);
        }
        None
    }

    /// The blob of the key itself, where the line holds a certificate for it.
    pub fn plain_blob(&self) -> Vec<u8> {
        let certificate = ssh_key::Certificate::from_bytes(&self.blob).ok();
        let key = certificate
            .and_then(|certificate| ssh_key::PublicKey::from(certificate.public_key().clone()).to_bytes().ok());
        key.unwrap_or_else(|| self.blob.clone())
    }
}

/// Splits at the first separator outside double quotes, within which `\"` is a quote. `None` if a quote is left open.
pub fn split_unquoted(text: &str, is_separator: impl Fn(char) -> bool) -> Option<(&str, &str)> {
    let (mut quoted, mut previous) = (false, ' ');
    for (at, character) in text.char_indices() {
        if character == '"' && previous != '\\' {
            quoted = !quoted;
        } else if !quoted && is_separator(character) {
            return Some((&text[..at], &text[at + character.len_utf8()..]));
        }
        previous = character;
    }
    (!quoted).then_some((text, ""))
}

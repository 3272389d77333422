//! PEM blocks (RFC 7468), and OpenSSH's armour, which looks the same.

use super::{der, foreign, openssh};
use crate::stored::State;
use crate::text::Block;
use crate::{Error, Format, Result, StoredKey};

pub const BEGIN: &str = "-----BEGIN ";
pub const END: &str = "-----END ";
const DASHES: &str = "-----";

pub const LATER_CERTIFICATE: Error =
    Error::Unsupported("only a file's first certificate counts, since the rest of a chain hold its issuers' keys");
pub const BESIDE_SECRET: Error = Error::Unsupported("beside a secret key, a certificate does not count");
pub const WITHIN_TEXT: Error =
    Error::Unsupported("PEM within other text is not a key; put it in a file of its own, with BEGIN starting its line");

/// The block that `text` begins with, wherever its line breaks went, and the bytes that it takes.
pub fn take_block(text: &str) -> Result<(Block<'_>, usize)> {
    let cut_short = || Error::malformed("it is cut short before its END line");
    let (label, rest) = text[BEGIN.len()..].split_once(DASHES).ok_or_else(cut_short)?;
    let Some((body, rest)) = rest.split_once(END).filter(|(body, _)| !body.contains(BEGIN)) else {
        return Err(if label.starts_with("PGP ") { foreign::PGP } else { cut_short() });
    };
    let rest = rest.trim_start_matches(|it: char| it.is_ascii_uppercase() || it.is_ascii_digit() || it == ' ');
    let mut rest = rest.strip_prefix(DASHES).unwrap_or_else(|| rest.trim_start_matches('-'));
    while let Some(after) = rest.strip_prefix("\\n").or(rest.strip_prefix("\\r")) {
        rest = after;
    }
    Ok((Block { label, body }, text.len() - rest.len()))
}

pub fn is_certificate(label: &str) -> bool {
    matches!(label, "CERTIFICATE" | "X509 CERTIFICATE")
}

pub fn read(block: &Block) -> Result<StoredKey> {
    if block.body.contains("Proc-Type:") {
        return Err(Error::Unsupported(
            "this key has OpenSSL's old PEM encryption; convert it with `openssl pkcs8 -topk8 -in OLD -out NEW`",
        ));
    }
    let bytes = || block.decode().ok_or_else(|| Error::malformed("the text between BEGIN and END is not base64"));
    match block.label {
        "OPENSSH PRIVATE KEY" => {
            Ok(StoredKey::new(Format::OpenSsh, State::OpenSsh(Box::new(openssh::Private::parse(&bytes()?)?))))
        }
        "PRIVATE KEY"
        | "ENCRYPTED PRIVATE KEY"
        | "PUBLIC KEY"
        | "RSA PRIVATE KEY"
        | "RSA PUBLIC KEY"
        | "EC PRIVATE KEY" => der::read(&bytes()?, Format::Pkcs8),
        label if is_certificate(label) => der::read(&bytes()?, Format::Pkcs8),
        "DSA PRIVATE KEY" => Err(Error::OtherAlgorithm("a DSA key".into())),
        label if label.starts_with("PGP ") => Err(foreign::PGP),
        label if label.len() <= 40 && !label.contains(char::is_lowercase) => {
            Err(Error::NotAKey(format!("a block of type {label:?}")))
        }
        _ => Err(Error::malformed("its BEGIN line is broken")),
    }
}

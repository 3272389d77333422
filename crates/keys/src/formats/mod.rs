//! A reader and a writer for each format, and the choice among them.

pub mod bare;
pub mod der;
pub mod jwk;
pub mod minisign;
pub mod openssh;
pub mod ssh_line;

use crate::stored::State;
use crate::text::{self, Block};
use crate::{Error, Format, Result, StoredKey};

/// Takes each key of a file, or the reason why it is unusable.
pub type Found<'a> = &'a mut dyn FnMut(Result<StoredKey>);

/// DER comes first, since its fields may hold any text. Each text format has a mark that a few random bytes never have,
/// so raw keys are what is left.
pub fn recognise(file: &[u8], found: Found) -> Result<()> {
    let text = text::decode_text(file);
    let text = text.trim();
    let is_plain_text = file.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    if text.is_empty() {
        return Err(Error::Empty);
    } else if is_der(file) {
        found(der::read(file, Format::Der));
    } else if text.starts_with('{') && jwk::is_marked(text) {
        return jwk::read(text, found);
    } else if text.contains("-----BEGIN ") {
        return read_pem(text, found);
    } else if text.starts_with(minisign::COMMENT) {
        found(minisign::read_file(text));
    } else if text::lines(text).any(|line| ssh_line::KeyLine::parse(line).is_some()) {
        return openssh::read_lines(text, found);
    } else if !is_plain_text && is_bare(file) && !is_marked_text(file, text) {
        found(bare::read(file, Format::Raw));
    } else if jwk::is_marked(text) {
        // Something stands before the JSON, and this says where.
        return jwk::read(text, found);
    } else if text.len() % 2 == 1 && text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(Error::malformed(format!("it has {} hex digits, which is an odd number", text.len())));
    } else {
        let (format, bytes) = text::decode_hex_or_base64(text).ok_or(Error::Unrecognised)?;
        found(read_decoded(&bytes, format));
    }
    Ok(())
}

/// Text that begins with "0" and a character for its length has the outline of DER too, but no tag's control code.
fn is_der(file: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    der::is_whole_sequence(file) && file.iter().any(is_control) && !is_bare(file)
}

/// The length alone does not decide: SEC1 without the public half has 64 bytes on P-384.
fn is_bare(bytes: &[u8]) -> bool {
    bare::has_key_length(bytes) && der::read(bytes, Format::Der).is_err()
}

/// Whether a byte-order mark began real text, and not a raw key by chance.
fn is_marked_text(file: &[u8], text: &str) -> bool {
    encoding_rs::Encoding::for_bom(file).is_some() && text.is_ascii()
}

/// Hex or base64 may hold a bare key, or another format's key without its wrapping.
fn read_decoded(bytes: &[u8], format: Format) -> Result<StoredKey> {
    if is_bare(bytes) {
        bare::read(bytes, format)
    } else if der::is_whole_sequence(bytes) {
        der::read(bytes, Format::Der)
    } else if bytes.starts_with(minisign::ALGORITHM) {
        minisign::read(bytes)
    } else {
        Err(Error::Length(bytes.len()))
    }
}

fn read_pem(text: &str, found: Found) -> Result<()> {
    let (mut certificate, mut has_key) = (None, false);
    for block in text::armoured_blocks(text) {
        let block = block?;
        match block.label {
            "EC PARAMETERS" => {}
            // The rest of a chain are the issuers' keys.
            "CERTIFICATE" | "X509 CERTIFICATE" => _ = certificate.get_or_insert(block),
            label => {
                has_key |= label.ends_with("KEY");
                match read_block(&block) {
                    // Skipped, a faulty secret would leave a public key beside it to stand for the file.
                    Err(error) if label.ends_with("PRIVATE KEY") => return Err(error),
                    key => found(key),
                }
            }
        }
    }
    if let Some(certificate) = certificate.filter(|_| !has_key) {
        found(read_block(&certificate));
    }
    Ok(())
}

fn read_block(block: &Block) -> Result<StoredKey> {
    if block.body.contains("Proc-Type:") {
        return Err(Error::Unsupported(
            "this key has OpenSSL's old PEM encryption; convert it with `openssl pkcs8 -topk8 -in OLD -out NEW`",
        ));
    }
    let bytes = || block.decode().ok_or_else(|| Error::malformed("the text between BEGIN and END is not base64"));
    match block.label {
        "OPENSSH PRIVATE KEY" => {
            let key = openssh::Private::parse(&bytes()?)?;
            Ok(StoredKey { format: Format::OpenSsh, state: State::OpenSsh(Box::new(key)) })
        }
        "PRIVATE KEY"
        | "ENCRYPTED PRIVATE KEY"
        | "PUBLIC KEY"
        | "RSA PRIVATE KEY"
        | "RSA PUBLIC KEY"
        | "EC PRIVATE KEY"
        | "CERTIFICATE"
        | "X509 CERTIFICATE" => der::read(&bytes()?, Format::Pkcs8),
        "DSA PRIVATE KEY" => Err(Error::OtherAlgorithm("a DSA key".into())),
        label if label.len() <= 40 && !label.contains(char::is_lowercase) => {
            Err(Error::NotAKey(format!("a block of type {label:?}")))
        }
        _ => Err(Error::malformed("its BEGIN line is broken")),
    }
}

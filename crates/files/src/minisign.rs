//! minisign's signature files. One signature covers the data, and a second covers the first and the trusted comment.

use std::io::Read;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use base64ct::{Base64, Encoding};
use tughra_keys::internal::decode_base64;
use tughra_keys::{PublicKey, SecretKey, Signer};

use crate::rule::Tool;
use crate::signify::{self, HASHED};
use crate::{Format, Invalid, Options, Result, stream};

pub const UNTRUSTED: &str = "untrusted comment:";
pub const TRUSTED: &str = "trusted comment:";

#[derive(Clone, Debug)]
pub struct Signature {
    /// Before minisign 0.10 it was of the data itself, and since then of its hash.
    of_data: signify::Signature,
    /// In whatever encoding the signer's shell used.
    trusted_comment: Vec<u8>,
    of_comment: Vec<u8>,
}

fn blake2b(data: &mut dyn Read) -> Result<blake2b_simd::Hash> {
    let mut hash = blake2b_simd::State::new();
    stream::feed(data, |piece| _ = hash.update(piece))?;
    Ok(hash.finalize())
}

/// As minisign writes it, so that a recipient sees which file was meant.
pub fn default_comment(file: Option<&Path>) -> String {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let name = file.and_then(Path::file_name).map(|name| name.to_string_lossy().replace(char::is_control, " "));
    format!("timestamp:{seconds}\t{}hashed", name.map(|name| format!("file:{name}\t")).unwrap_or_default())
}

impl Signature {
    pub fn sign(key: &SecretKey, options: &Options, data: &mut dyn Read) -> Result<Self> {
        let (signer, key_id) = (Signer::new(key)?, signify::key_id(key, Format::Minisign)?);
        let trusted_comment = Vec::from(options.trusted_comment.clone().unwrap_or_else(|| default_comment(None)));
        let bytes = signer.sign(blake2b(data)?.as_bytes())?;
        let of_comment = signer.sign(&[&bytes[..], &trusted_comment].concat())?;
        Ok(Self { of_data: signify::Signature { algorithm: HASHED, key_id, bytes }, trusted_comment, of_comment })
    }

    /// Takes the last two lines.
    pub fn from_lines(of_data: signify::Signature, comment: &[u8], of_comment: &[u8]) -> Option<Self> {
        let comment = comment.strip_prefix(TRUSTED.as_bytes())?;
        let of_comment = decode_base64(str::from_utf8(of_comment).ok()?).filter(|bytes| bytes.len() == 64)?.to_vec();
        Some(Self { of_data, trusted_comment: comment.strip_prefix(b" ").unwrap_or(comment).into(), of_comment })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let tail = format!("\n{}\n", Base64::encode_string(&self.of_comment));
        [&self.of_data.to_bytes("minisign"), TRUSTED.as_bytes(), b" ", &self.trusted_comment, tail.as_bytes()].concat()
    }

    /// Finds the key by the comment's signature, so that a wrong key is known before the data is read. Gives its
    /// index, and the comment as it was signed: spaces at its end may have come from an editor.
    pub fn signer(&self, keys: &[PublicKey]) -> Result<(usize, &[u8])> {
        let mut fault = self.of_data.wrong_key(keys);
        for (index, key) in self.of_data.candidates(keys) {
            for comment in [&self.trusted_comment, self.trusted_comment.trim_ascii_end()] {
                match Tool::Minisign.verify(key, &[&self.of_data.bytes, comment].concat(), &self.of_comment)? {
                    Ok(()) => return Ok((index, comment)),
                    Err(refusal) if self.of_data.names(key) => {
                        fault = Invalid::from_refusal(refusal, Invalid::CommentChanged);
                    }
                    Err(_) => {}
                }
            }
        }
        Err(fault.into())
    }

    pub fn verify(&self, keys: &[PublicKey], data: &mut dyn Read) -> Result<(usize, &[u8])> {
        let ((index, comment), signature) = (self.signer(keys)?, &self.of_data.bytes);
        let verdict = match self.of_data.algorithm {
            HASHED => Tool::Minisign.verify(&keys[index], blake2b(data)?.as_bytes(), signature)?,
            _ => Tool::Minisign.verify_stream(&[(index, &keys[index])], data, signature)?.map(drop),
        };
        verdict.map_err(|refusal| Invalid::from_refusal(refusal, Invalid::DataChanged))?;
        Ok((index, comment))
    }
}

//! minisign's signature files. One signature covers the data, and a second covers the first and the trusted comment.

use std::io::Read;
use std::time::{SystemTime, UNIX_EPOCH};

use base64ct::{Base64, Encoding};
use tughra_eddsa::{Rule, Variant, ed25519};
use tughra_keys::internal::{decode_base64, decode_text};
use tughra_keys::{MinisignId, PublicKey, SecretKey};

use crate::{Error, Format, Invalid, Options, Result, stream};

pub const UNTRUSTED: &str = "untrusted comment:";
const TRUSTED: &[u8] = b"trusted comment:";
/// The signature is of the data's BLAKE2b-512 hash.
const HASHED: [u8; 2] = *b"ED";
/// The signature is of the data itself, as before minisign 0.10.
const LEGACY: [u8; 2] = *b"Ed";

#[derive(Clone, Debug)]
pub struct Signature {
    algorithm: [u8; 2],
    key_id: MinisignId,
    of_data: ed25519::Signature,
    /// In whatever encoding the signer's shell used.
    trusted_comment: Vec<u8>,
    of_comment: ed25519::Signature,
}

fn blake2b(data: &mut dyn Read) -> Result<blake2b_simd::Hash> {
    let mut hash = blake2b_simd::State::new();
    stream::feed(data, |piece| _ = hash.update(piece))?;
    Ok(hash.finalize())
}

fn with_comment(of_data: &ed25519::Signature, comment: &[u8]) -> Vec<u8> {
    [of_data.as_bytes(), comment].concat()
}

impl Signature {
    pub fn sign(key: &SecretKey, options: &Options, data: &mut dyn Read) -> Result<Self> {
        let key_id = key.public_key().ok().and_then(|public| public.minisign_id());
        let (key, key_id) =
            key.as_ed25519().zip(key_id).ok_or(Error::KeyAlgorithm(Format::Minisign, key.algorithm()))?;
        let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let comment = options.trusted_comment.clone().unwrap_or_else(|| format!("timestamp:{seconds}\thashed"));
        let of_data = key.sign(blake2b(data)?.as_bytes());
        let of_comment = key.sign(&with_comment(&of_data, comment.as_bytes()));
        Ok(Self { algorithm: HASHED, key_id, of_data, trusted_comment: comment.into(), of_comment })
    }

    pub fn parse(file: &[u8]) -> Result<Self, Invalid> {
        // The trusted comment is signed byte for byte, so text is decoded only if it begins with a byte-order mark.
        let decoded = decode_text(file);
        let file = if file.first().is_some_and(u8::is_ascii) { file } else { decoded.as_bytes() };
        let lines = file.split(|byte| matches!(byte, b'\r' | b'\n')).map(<[u8]>::trim_ascii_start);
        let [_, first, comment, second] = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] else {
            return Err(Invalid::Malformed("a minisign signature has four lines"));
        };
        let read = || {
            let decode = |line| decode_base64(str::from_utf8(line).ok()?);
            let (first, comment) = (decode(first)?, comment.strip_prefix(TRUSTED)?);
            let (&algorithm, rest) = first.split_first_chunk().filter(|(name, _)| [HASHED, LEGACY].contains(name))?;
            let (&key_id, of_data) = rest.split_first_chunk()?;
            Some(Self {
                algorithm,
                key_id: MinisignId(key_id),
                of_data: of_data.try_into().ok()?,
                trusted_comment: comment.strip_prefix(b" ").unwrap_or(comment).into(),
                of_comment: decode(second)?.as_slice().try_into().ok()?,
            })
        };
        read().ok_or(Invalid::Malformed("its lines are not those of a minisign signature"))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let first = Base64::encode_string(&[&self.algorithm[..], &self.key_id.0, self.of_data.as_bytes()].concat());
        let head = format!("{UNTRUSTED} signature from minisign key {}\n{first}\n", self.key_id);
        let tail = format!("\n{}\n", Base64::encode_string(self.of_comment.as_bytes()));
        [head.as_bytes(), TRUSTED, b" ", &self.trusted_comment, tail.as_bytes()].concat()
    }

    /// Finds the key by the comment's signature, so that a wrong key is known before the data is read. A key from
    /// another format has no ID of its own to compare.
    fn signer<'a>(&self, keys: &'a [PublicKey], comment: &[u8]) -> Result<(usize, &'a ed25519::VerifyingKey), Invalid> {
        let signed = with_comment(&self.of_data, comment);
        let mut fault = Invalid::wrong_key(
            format!("key {}", self.key_id),
            keys.iter().filter_map(PublicKey::minisign_id).map(|id| format!("key {id}")),
        );
        for (index, key) in keys.iter().enumerate() {
            let is_named = key.minisign_id() == Some(self.key_id);
            let Some(candidate) = key.as_ed25519().filter(|_| is_named || key.labels().minisign_id.is_none()) else {
                continue;
            };
            match candidate.verify(&signed, &self.of_comment) {
                Ok(()) => return Ok((index, candidate)),
                Err(error) if is_named => fault = Invalid::from_engine(error, Invalid::CommentChanged),
                Err(_) => {}
            }
        }
        Err(fault)
    }

    /// Gives the key's index, and the comment as it was signed. Spaces at its end may have come from an editor.
    pub fn verify(&self, keys: &[PublicKey], data: &mut dyn Read) -> Result<(usize, &[u8])> {
        let signed = |comment| self.signer(keys, comment).map(|signer| (signer, comment));
        let ((index, key), comment) =
            signed(&self.trusted_comment).or_else(|_| signed(self.trusted_comment.trim_ascii_end()))?;
        let verdict = if self.algorithm == HASHED {
            key.verify(blake2b(data)?.as_bytes(), &self.of_data)
        } else {
            let mut check = key.verify_stream(Rule::Strict, Variant::Pure, &self.of_data).map_err(Invalid::Refused)?;
            stream::feed(data, |piece| check.update(piece))?;
            check.finish()
        };
        Ok(verdict.map(|()| (index, comment)).map_err(|error| Invalid::from_engine(error, Invalid::DataChanged))?)
    }
}

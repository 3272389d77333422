//! minisign's key files: a comment line, and a line of base64. signify's public keys are the same.

use base64ct::{Base64, Encoding};
use tughra_eddsa::ed25519::VerifyingKey;
use zeroize::Zeroizing;

use super::foreign;
use crate::public::Public;
use crate::secret::Secret;
use crate::stored::State;
use crate::{Algorithm, Error, Format, Labels, MinisignId, PublicKey, Result, SecretBytes, SecretKey, StoredKey};
use crate::{random, text, work};

pub const COMMENT: &str = "untrusted comment:";
pub const ALGORITHM: &[u8] = b"Ed";

/// The algorithm, the ID and the key.
const PUBLIC_LEN: usize = 2 + 8 + 32;
/// Three algorithm names, the salt, and scrypt's two limits.
const HEADER_LEN: usize = 6 + 32 + 8 + 8;
/// The ID, the seed, the public key and a checksum. A password's key stream covers all of it.
const BODY_LEN: usize = 8 + 32 + 32 + 32;
/// The algorithm, the ID and the signature, for both programs.
const SIGNATURE_LEN: usize = 2 + 8 + 64;
const SIGNIFY_SECRET_LEN: usize = 104;
const CHECKED_LEN: usize = BODY_LEN - 32;
const PLAIN: &[u8] = b"Ed\0\0B2";
const SCRYPT: &[u8] = b"EdScB2";

/// What minisign itself writes: 1 GiB of memory.
const OPERATIONS_LIMIT: u64 = 1 << 25;
const MEMORY_LIMIT: u64 = 1 << 30;

fn blake2b_256(parts: &[&[u8]]) -> blake2b_simd::Hash {
    parts
        .iter()
        .fold(&mut blake2b_simd::Params::new().hash_length(32).to_state(), |state, part| state.update(part))
        .finalize()
}

pub fn derive_id(key: &VerifyingKey) -> MinisignId {
    MinisignId(blake2b_256(&[key.as_bytes()]).as_bytes().as_chunks().0[0])
}

fn labels(id: &[u8]) -> Labels {
    Labels { minisign_id: id.try_into().ok().map(MinisignId), ..Labels::default() }
}

pub fn has_known_length(bytes: &[u8]) -> bool {
    [PUBLIC_LEN, SIGNIFY_SECRET_LEN, HEADER_LEN + BODY_LEN].contains(&bytes.len())
}

/// The line that follows the comment.
pub fn read_line(line: &str) -> Result<StoredKey> {
    let bytes = text::decode_base64(line).filter(|bytes| !bytes.is_empty());
    read(&bytes.ok_or_else(|| Error::malformed("no line of base64 follows its comment"))?)
}

pub fn read(bytes: &[u8]) -> Result<StoredKey> {
    let state = match bytes.len() {
        PUBLIC_LEN if bytes.starts_with(ALGORITHM) => {
            let (id, key) = bytes[ALGORITHM.len()..].split_at(8);
            PublicKey::labelled(Public::eddsa(Algorithm::Ed25519, key)?, labels(id)).into()
        }
        SIGNATURE_LEN => return Err(Error::NotAKey("a minisign signature, or one of signify".into())),
        SIGNIFY_SECRET_LEN if bytes.starts_with(b"EdBK") => return Err(foreign::SIGNIFY_SECRET),
        len if len == HEADER_LEN + BODY_LEN && bytes.starts_with(PLAIN) => {
            let body = &bytes[HEADER_LEN..];
            // Without a password, minisign leaves the checksum as zeros.
            if body[CHECKED_LEN..] != [0; 32] && !has_checksum(body) {
                return Err(Error::malformed("its checksum is wrong"));
            }
            read_body(body)?.into()
        }
        len if len == HEADER_LEN + BODY_LEN && bytes.starts_with(SCRYPT) => {
            let (header, body) = bytes.split_at(HEADER_LEN);
            State::EncryptedMinisign(Box::new(Encrypted { cipher: Cipher::from_header(header)?, body: body.into() }))
        }
        _ => return Err(Error::malformed("it has the length or the algorithm of no minisign key")),
    };
    Ok(StoredKey::new(Format::Minisign, state))
}

fn has_checksum(body: &[u8]) -> bool {
    // This type's comparison is constant-time.
    blake2b_256(&[ALGORITHM, &body[..CHECKED_LEN]]) == body[CHECKED_LEN..]
}

fn read_body(body: &[u8]) -> Result<SecretKey> {
    let (id, halves) = body[..CHECKED_LEN].split_at(8);
    let (seed, public) = halves.split_at(32);
    Ok(SecretKey { key: Secret::eddsa(Algorithm::Ed25519, seed, Some(public))?, labels: labels(id) })
}

#[derive(Clone)]
pub struct Encrypted {
    cipher: Cipher,
    body: Vec<u8>,
}

impl Encrypted {
    pub fn open(&self, password: &[u8]) -> Result<SecretKey> {
        let mut body = Zeroizing::new(self.body.clone());
        self.cipher.apply(password, &mut body)?;
        if has_checksum(&body) { read_body(&body) } else { Err(Error::WrongPassword) }
    }
}

#[derive(Clone)]
struct Cipher {
    salt: Vec<u8>,
    parameters: scrypt::Params,
}

impl Cipher {
    /// libsodium chooses scrypt's parameters from the two limits: r = 8, the largest N that both allow, and as much p
    /// as the operations then allow.
    fn from_header(header: &[u8]) -> Result<Self> {
        const R: u64 = 8;
        let (salt, limits) = header[SCRYPT.len()..].split_at(32);
        let [operations, memory] = [0, 1].map(|at| u64::from_le_bytes(limits.as_chunks().0[at]));
        let operations = operations.max(1 << 15);
        let bound_by_time = operations < memory / 32;
        let log_n = if bound_by_time { operations / (4 * R) } else { memory / (128 * R) }.max(2).ilog2();
        let p = if bound_by_time { 1 } else { ((operations / 4) >> log_n) / R };
        work::check_scrypt(1 << log_n, R, p)?;
        let parameters = scrypt::Params::new(log_n as u8, R as u32, p as u32).map_err(Error::malformed)?;
        Ok(Self { salt: salt.into(), parameters })
    }

    fn apply(&self, password: &[u8], body: &mut [u8]) -> Result<()> {
        work::check_scrypt_memory(self.parameters.n(), self.parameters.r().into(), self.parameters.p().into())?;
        let mut stream = Zeroizing::new([0; BODY_LEN]);
        scrypt::scrypt(password, &self.salt, &self.parameters, &mut *stream).map_err(Error::malformed)?;
        body.iter_mut().zip(&*stream).for_each(|(byte, mask)| *byte ^= mask);
        Ok(())
    }
}

fn to_file(comment: &str, parts: &[&[u8]]) -> SecretBytes {
    let digits = Zeroizing::new(Base64::encode_string(&Zeroizing::new(parts.concat())));
    text::join_lines([format!("{COMMENT} {comment}").as_bytes(), digits.as_bytes()])
}

pub fn write_public(key: &PublicKey) -> Option<SecretBytes> {
    let id = key.minisign_id()?;
    Some(to_file(&format!("minisign public key {id}"), &[ALGORITHM, &id.0, key.as_ed25519()?.as_bytes()]))
}

pub fn write_secret(key: &SecretKey, password: Option<&[u8]>) -> Result<Option<SecretBytes>> {
    let Some(pair) = key.as_ed25519() else { return Ok(None) };
    let public = pair.verifying_key();
    let id = key.labels.minisign_id.unwrap_or_else(|| derive_id(&public));
    let checksum = blake2b_256(&[ALGORITHM, &id.0, pair.seed(), public.as_bytes()]);
    let mut body = Zeroizing::new([&id.0[..], pair.seed(), public.as_bytes(), checksum.as_bytes()].concat());
    let Some(password) = password else {
        return Ok(Some(to_file("minisign secret key", &[PLAIN, &[0; HEADER_LEN - PLAIN.len()], &body])));
    };
    let header = [SCRYPT, &random::<32>()?, &OPERATIONS_LIMIT.to_le_bytes(), &MEMORY_LIMIT.to_le_bytes()].concat();
    Cipher::from_header(&header)?.apply(password, &mut body)?;
    Ok(Some(to_file("minisign encrypted secret key", &[&header, &body])))
}

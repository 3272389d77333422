//! Revoked keys: a text file of public keys, or OpenSSH's binary key revocation list (PROTOCOL.krl).

use sha1::Sha1;
use sha2::{Digest, Sha256};
use tughra_keys::PublicKey;
use tughra_keys::internal::{KeyLine, decode_text, lines};

use super::wire::{self, Reader};
use crate::{Error, Invalid, Result};

const KRL_MAGIC: &[u8] = b"SSHKRL\n\0";

/// Keys whose signatures are no longer accepted.
#[derive(Clone, Debug)]
pub struct RevokedKeys {
    /// Whole keys in wire form, and SHA-1 and SHA-256 hashes of such, which their lengths keep apart.
    entries: Vec<Vec<u8>>,
}

impl RevokedKeys {
    /// Reads either kind of file. One that is not understood whole is refused, since any part may revoke a key.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        let entries = match file.as_ref().strip_prefix(KRL_MAGIC) {
            Some(list) => read_krl(Reader(list)).ok_or("it is cut short, or of a newer kind of KRL".into()),
            None => (lines(&decode_text(file.as_ref())).filter(|line| !line.starts_with('#')).zip(1..))
                .map(|(line, count)| {
                    KeyLine::parse(line).map(|key| key.plain_blob()).filter(|blob| is_whole(blob)).ok_or(count)
                })
                .collect::<Result<_, u32>>()
                .map_err(|count| format!("its entry {count} is not a public key")),
        };
        entries.map(|entries| Self { entries }).map_err(Error::Revocations)
    }

    /// Checks that an Ed25519 key is not revoked.
    pub fn check(&self, key: &PublicKey) -> Result<()> {
        let blob = wire::key_blob(key.as_ed25519().ok_or(Error::KeyAlgorithm(crate::Format::SshSig, key.algorithm()))?);
        let forms = [Sha1::digest(&blob).to_vec(), Sha256::digest(&blob).to_vec(), blob];
        match self.entries.iter().any(|entry| forms.contains(entry)) {
            true => Err(Invalid::Revoked(key.ssh_fingerprint().unwrap_or_default()).into()),
            false => Ok(()),
        }
    }
}

/// A damaged Ed25519 key or certificate would match nothing, and so revoke nothing. Other types match nothing anyway.
fn is_whole(blob: &[u8]) -> bool {
    let is_ed25519 = Reader(blob).string().is_some_and(|kind| kind.starts_with(wire::ED25519));
    !is_ed25519 || wire::ed25519_bytes(blob).is_some_and(|key| key.len() == 32)
}

fn read_krl(mut list: Reader) -> Option<Vec<Vec<u8>>> {
    const CERTIFICATES: u8 = 1;
    const KEYS: u8 = 2;
    const SHA1: u8 = 3;
    const SIGNATURE: u8 = 4;
    const SHA256: u8 = 5;
    const EXTENSION: u8 = 255;

    list.bytes().filter(|format| u32::from_be_bytes(*format) == 1)?;
    let (_version_date_and_flags, [_reserved, _comment]) = (list.bytes::<24>()?, list.strings()?);
    let mut entries = Vec::new();
    while let Some([kind]) = list.bytes() {
        let mut section = Reader(list.string()?);
        match kind {
            KEYS | SHA1 | SHA256 => {
                while !section.0.is_empty() {
                    entries.push(section.string()?.into());
                }
            }
            // Serial numbers and IDs revoke no plain key.
            CERTIFICATES => {}
            // OpenSSH no longer checks a list's own signature, which follows its key.
            SIGNATURE => _ = list.string()?,
            EXTENSION => {
                let (_name, [critical]) = (section.string()?, section.bytes()?);
                (critical == 0).then_some(())?;
            }
            _ => return None,
        }
    }
    Some(entries)
}

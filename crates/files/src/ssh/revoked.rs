//! Revoked keys: a text file of public keys, or OpenSSH's binary key revocation list (PROTOCOL.krl).
//!
//! ssh-keygen refuses every signature if any part of the list is faulty, even a part about other keys.

use sha1::Sha1;
use sha2::{Digest, Sha256};
use tughra_keys::PublicKey;

use super::line::{self, Key};
use super::wire::{self, Reader};
use crate::{Error, Format, Invalid, Result};

const KRL_MAGIC: &[u8] = b"SSHKRL\n\0";
/// OpenSSH's limit on an integer: 16,384 bits.
const MAX_INTEGER_BYTES: usize = 2048;

/// Keys whose signatures are no longer accepted.
#[derive(Clone, Debug, Default)]
pub struct RevokedKeys {
    /// Whole keys in wire form, and SHA-1 and SHA-256 hashes of such, which their lengths keep apart.
    entries: Vec<Vec<u8>>,
    /// Whether some part may be faulty in a way that is not checked here.
    is_in_doubt: bool,
}

impl RevokedKeys {
    /// Reads either kind of file. One that is not understood whole is refused, since any part may revoke a key.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        let mut revoked = Self::default();
        if let Some(list) = file.as_ref().strip_prefix(KRL_MAGIC) {
            revoked
                .read_krl(Reader(list))
                .ok_or(Error::Revocations("it is cut short, or breaks KRL's rules".into()))?;
            return Ok(revoked);
        }
        for (number, line) in line::entries(&line::decode(file.as_ref())) {
            let key = Key::parse(line).filter(|key| revoked.check_blob(&key.blob).is_some());
            let key = key.ok_or_else(|| Error::Revocations(format!("its line {number} is not a public key")))?;
            revoked.entries.push(key.blob);
        }
        Ok(revoked)
    }

    /// Checks that an Ed25519 key is not revoked. [`Error::ForSshKeygen`] says that the list holds an ECDSA key, a
    /// certificate, a signature or an extension, and does not otherwise revoke the key.
    pub fn check(&self, key: &PublicKey) -> Result<()> {
        let blob = wire::key_blob(key).ok_or(Error::KeyAlgorithm(Format::SshSig, key.algorithm()))?;
        let forms = [Sha1::digest(&blob).to_vec(), Sha256::digest(&blob).to_vec(), blob];
        if self.entries.iter().any(|entry| forms.contains(entry)) {
            Err(Invalid::Revoked(key.ssh_fingerprint().unwrap_or_default()).into())
        } else if self.is_in_doubt {
            Err(Error::ForSshKeygen("a list of revoked keys with ECDSA keys, certificates, signatures or extensions"))
        } else {
            Ok(())
        }
    }

    /// `None` for a key that is damaged.
    fn check_blob(&mut self, blob: &[u8]) -> Option<()> {
        let mut fields = Reader(blob);
        let is_whole = match fields.string()? {
            wire::ED25519 => fields.string()?.len() == 32,
            b"sk-ssh-ed25519@openssh.com" => fields.string()?.len() == 32 && is_text(fields.string()?),
            b"ssh-rsa" => {
                let [_exponent, modulus] = [integer(fields.string()?)?, integer(fields.string()?)?];
                self.is_in_doubt |= modulus.len() <= 1024 / 8;
                true
            }
            _ => {
                self.is_in_doubt = true;
                return Some(());
            }
        };
        (is_whole && fields.0.is_empty()).then_some(())
    }

    fn read_krl(&mut self, mut list: Reader) -> Option<()> {
        const CERTIFICATES: u8 = 1;
        const KEYS: u8 = 2;
        const SHA1: u8 = 3;
        const SIGNATURE: u8 = 4;
        const SHA256: u8 = 5;
        const EXTENSION: u8 = 255;

        list.bytes().filter(|format| u32::from_be_bytes(*format) == 1)?;
        let (_version_date_and_flags, [_reserved, comment]) = (list.bytes::<24>()?, list.strings()?);
        is_text(comment).then_some(())?;
        while let Some([kind]) = list.bytes() {
            let mut section = Reader(list.string()?);
            match kind {
                KEYS | SHA1 | SHA256 => {
                    while !section.0.is_empty() {
                        let fits = |entry: &&[u8]| matches!((kind, entry.len()), (KEYS, _) | (SHA1, 20) | (SHA256, 32));
                        self.entries.push(section.string().filter(fits)?.into());
                    }
                }
                CERTIFICATES => self.check_certificates(section)?,
                // Releases of OpenSSH differ on whether they check a signature, and on whether they know extensions.
                SIGNATURE => self.is_in_doubt = list.string().map(|_| true)?,
                EXTENSION => self.is_in_doubt = true,
                _ => return None,
            }
        }
        Some(())
    }

    /// Serial numbers and IDs revoke no plain key, but they too must be in order. No serial number is zero.
    fn check_certificates(&mut self, mut section: Reader) -> Option<()> {
        const SERIALS: u8 = 0x20;
        const RANGE: u8 = 0x21;
        const BITMAP: u8 = 0x22;
        const IDS: u8 = 0x23;
        const EXTENSION: u8 = 0x39;

        let [authority, _reserved] = section.strings()?;
        if !authority.is_empty() {
            self.check_blob(authority)?;
        }
        while let Some([kind]) = section.bytes() {
            let mut part = Reader(section.string()?);
            let is_whole = match kind {
                SERIALS => part.0.split_off(..part.0.len() / 8 * 8)?.chunks(8).all(|serial| serial != [0; 8]),
                RANGE => {
                    let (low, high) = (part.number()?, part.number()?);
                    (1..=high).contains(&low)
                }
                BITMAP => {
                    let (first, bits) = (part.number()?, integer(part.string()?)?);
                    self.is_in_doubt |= first == 0 || first.checked_add(8 * bits.len() as u64).is_none();
                    true
                }
                IDS => {
                    while !part.0.is_empty() {
                        part.string().filter(|id| is_text(id))?;
                    }
                    true
                }
                EXTENSION => {
                    (self.is_in_doubt, part.0) = (true, &[]);
                    true
                }
                _ => false,
            };
            (is_whole && part.0.is_empty()).then_some(())?;
        }
        Some(())
    }
}

fn is_text(string: &[u8]) -> bool {
    !string.contains(&0)
}

/// The digits of an integer that is neither negative nor too long, without leading zeros.
fn integer(bytes: &[u8]) -> Option<&[u8]> {
    let is_in_range = bytes.first().is_none_or(|&first| first < 0x80)
        && bytes.strip_prefix(&[0]).unwrap_or(bytes).len() <= MAX_INTEGER_BYTES;
    is_in_range.then(|| line::split_before(bytes, |&byte| byte != 0).1)
}

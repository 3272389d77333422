//! A key as a file holds it, before any password is given.

use std::fmt;

use crate::formats::{self, bare, der, minisign, openssh};
use crate::{Error, Format, PublicKey, Result, SecretBytes, SecretKey};

/// The most that a key file may hold: over 50,000 keys of any kind.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// Which half of a key a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// A public key.
    Public,
    /// A secret key without a password.
    Secret,
    /// A secret key under a password.
    Encrypted,
    /// 32 or 57 bare bytes, which may be a seed or a public key. The caller decides, by what it asks for.
    Ambiguous,
}

pub(crate) enum State {
    Public(PublicKey),
    Secret(SecretKey),
    Bare(SecretBytes),
    OpenSsh(Box<openssh::Private>),
    EncryptedPkcs8(der::Encrypted),
    EncryptedMinisign(minisign::Encrypted),
}

/// A key whose format has been recognised, and which is opened on request.
pub struct StoredKey {
    pub(crate) format: Format,
    pub(crate) state: State,
}

impl StoredKey {
    /// Reads the one key in a file. Of one secret key among public ones, it is the secret one.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        let mut keys = Self::parse_all(file)?;
        let count = keys.len();
        if count > 1 {
            keys.retain(|key| key.contents() != Contents::Public);
        }
        keys.pop().filter(|_| keys.is_empty()).ok_or(Error::SeveralKeys(count))
    }

    /// Reads every usable key of a JWK set, an `authorized_keys` file or several PEM blocks, or the one key of another
    /// file. Of certificates, only the first counts. If no key is usable, the error is the first one's.
    pub fn parse_all(file: impl AsRef<[u8]>) -> Result<Vec<Self>> {
        if file.as_ref().len() > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        let (mut keys, mut first_error) = (Vec::new(), None);
        formats::recognise(file.as_ref(), &mut |found| match found {
            Ok(key) => keys.push(key),
            Err(error) => _ = first_error.get_or_insert(error),
        })?;
        if keys.is_empty() { Err(first_error.unwrap_or(Error::NotAKey("an empty list".into()))) } else { Ok(keys) }
    }

    /// The format that was recognised.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Which half is stored.
    pub fn contents(&self) -> Contents {
        match &self.state {
            State::Public(_) => Contents::Public,
            State::Bare(_) => Contents::Ambiguous,
            State::OpenSsh(key) if !key.is_encrypted() => Contents::Secret,
            State::Secret(_) => Contents::Secret,
            State::OpenSsh(_) | State::EncryptedPkcs8(_) | State::EncryptedMinisign(_) => Contents::Encrypted,
        }
    }

    /// The public key. An encrypted key needs its password, unless it is OpenSSH's, whose public half is in the clear.
    pub fn public_key(&self, password: Option<&[u8]>) -> Result<PublicKey> {
        match &self.state {
            State::Public(key) => Ok(key.clone()),
            State::Secret(key) => key.public_key(),
            State::Bare(bytes) => bare::public(bytes),
            State::OpenSsh(key) => key.public_key(),
            State::EncryptedPkcs8(_) | State::EncryptedMinisign(_) => self.secret_key(password)?.public_key(),
        }
    }

    /// The secret key. A password that is not needed is ignored.
    pub fn secret_key(&self, password: Option<&[u8]>) -> Result<SecretKey> {
        let needed = password.ok_or(Error::PasswordNeeded);
        match &self.state {
            State::Public(key) => Err(Error::SecretNeeded(key.algorithm())),
            State::Secret(key) => Ok(key.clone()),
            State::Bare(seed) => bare::secret(seed),
            State::OpenSsh(key) => key.open(needed),
            State::EncryptedPkcs8(key) => key.open(needed?),
            State::EncryptedMinisign(key) => key.open(needed?),
        }
    }
}

impl fmt::Debug for StoredKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredKey").field("format", &self.format).field("contents", &self.contents()).finish()
    }
}

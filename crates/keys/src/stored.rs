//! A key as a file holds it, before any password is given.

use std::fmt;

use crate::file::Place;
use crate::formats::bare::Bare;
use crate::formats::{der, minisign, openssh};
use crate::public::Public;
use crate::secret::Secret;
use crate::{Error, Format, KeyFile, Labels, PublicKey, Result, SecretKey, Skipped};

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
    /// 32 or 57 bare bytes, which may be a seed or a public key. Until [`StoredKey::declared`] says which, they only
    /// verify.
    Ambiguous,
}

/// What the caller knows bare bytes to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// A secret seed.
    Secret,
    /// A public key.
    Public,
}

/// Boxed, since a list may have half a million.
#[derive(Clone)]
pub(crate) enum State {
    Public(Box<PublicKey>),
    Secret(Box<SecretKey>),
    Bare(Bare),
    OpenSsh(Box<openssh::Private>),
    EncryptedPkcs8(Box<der::Encrypted>),
    EncryptedMinisign(Box<minisign::Encrypted>),
}

impl From<PublicKey> for State {
    fn from(key: PublicKey) -> Self {
        Self::Public(Box::new(key))
    }
}

impl From<SecretKey> for State {
    fn from(key: SecretKey) -> Self {
        Self::Secret(Box::new(key))
    }
}

impl From<Public> for State {
    fn from(key: Public) -> Self {
        PublicKey::unlabelled(key).into()
    }
}

impl From<Secret> for State {
    fn from(key: Secret) -> Self {
        SecretKey::unlabelled(key).into()
    }
}

/// A key whose format has been recognised, and which is opened on request.
#[derive(Clone)]
pub struct StoredKey {
    pub(crate) format: Format,
    pub(crate) state: State,
    pub(crate) place: Place,
    /// Labels that stand outside the key: a JSON map's, and the name that follows it in a list.
    pub(crate) key_id: Option<String>,
    pub(crate) comment: Option<String>,
}

impl StoredKey {
    pub(crate) fn new(format: Format, state: impl Into<State>) -> Self {
        Self { format, state: state.into(), place: Place::Line(1), key_id: None, comment: None }
    }

    /// Reads the one key in a file. Of one secret key among public ones, it is the secret one.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        KeyFile::parse(file)?.choose_secret(None).cloned()
    }

    /// Reads every usable key in a file. [`KeyFile`] also tells which entries are not usable.
    pub fn parse_all(file: impl AsRef<[u8]>) -> Result<Vec<Self>> {
        Ok(KeyFile::parse(file)?.keys)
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

    /// The same key, with bare bytes taken as this half. Any other key says for itself what it is, and is unchanged.
    pub fn declared(&self, half: Half) -> Result<Self> {
        match &self.state {
            State::Bare(bare) => Ok(Self { state: bare.declared(half)?, ..self.clone() }),
            _ => Ok(self.clone()),
        }
    }

    /// The public key. An encrypted key needs its password, unless it is OpenSSH's, whose public half is in the clear.
    /// Bare bytes give a key that verifies, and [cannot be exported](PublicKey::is_ambiguous).
    pub fn public_key(&self, password: Option<&[u8]>) -> Result<PublicKey> {
        let mut key = match &self.state {
            State::Public(key) => PublicKey::clone(key),
            State::Secret(key) => key.public_key()?,
            State::Bare(bare) => bare.to_verify_with()?,
            State::OpenSsh(key) => key.public_key()?,
            State::EncryptedPkcs8(_) | State::EncryptedMinisign(_) => self.secret_key(password)?.public_key()?,
        };
        self.label(&mut key.labels);
        Ok(key)
    }

    /// The secret key. A password that is not needed is ignored. Bare bytes are refused until they are
    /// [declared](Self::declared).
    pub fn secret_key(&self, password: Option<&[u8]>) -> Result<SecretKey> {
        let needed = password.ok_or(Error::PasswordNeeded);
        let mut key = match &self.state {
            State::Public(key) => return Err(Error::SecretNeeded(key.algorithm())),
            State::Bare(_) => return Err(Error::MayBePublic),
            // HMAC verifies with its secret, so there it is the signer that refuses.
            State::Secret(key) if key.labels.verify_only && !self.is_hmac() => return Err(Error::VerifyOnly),
            State::Secret(key) => SecretKey::clone(key),
            State::OpenSsh(key) => key.open(needed)?,
            State::EncryptedPkcs8(key) => key.open(needed?)?,
            State::EncryptedMinisign(key) => key.open(needed?)?,
        };
        self.label(&mut key.labels);
        Ok(key)
    }

    /// Whether this is an HMAC secret.
    pub fn is_hmac(&self) -> bool {
        matches!(&self.state, State::Secret(key) if key.as_hmac().is_some())
    }

    /// Whether this is its `kid`, or any other of [`PublicKey::names`] that needs no password.
    pub fn has_name(&self, name: &str) -> bool {
        self.own_key_id() == Some(name)
            || self.public_key(None).is_ok_and(|key| key.names().iter().any(|it| it == name))
    }

    /// This key as an entry that is not used, for a caller that finds it unfit.
    pub fn skipped(&self, reason: Error) -> Skipped {
        Skipped { place: self.place, key_id: self.own_key_id().map(Into::into), reason }
    }

    pub(crate) fn is_secret(&self) -> bool {
        matches!(self.contents(), Contents::Secret | Contents::Encrypted)
    }

    fn own_key_id(&self) -> Option<&str> {
        self.key_id.as_deref().or(match &self.state {
            State::Public(key) => key.labels.key_id.as_deref(),
            State::Secret(key) => key.labels.key_id.as_deref(),
            _ => None,
        })
    }

    fn label(&self, labels: &mut Labels) {
        labels.key_id = self.key_id.clone().or(labels.key_id.take());
        labels.comment = self.comment.clone().or(labels.comment.take());
    }
}

impl fmt::Debug for StoredKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredKey").field("format", &self.format).field("contents", &self.contents()).finish()
    }
}

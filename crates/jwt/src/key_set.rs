use std::collections::HashMap;
use std::fmt;
use std::sync::atomic::AtomicUsize;

use tughra_keys::{Contents, KeyFile, PublicKey, SecretKey, Skipped};

use crate::algorithm::Allowed;
use crate::error::quote;
use crate::header::Header;
use crate::key::Key;
use crate::{Algorithm, Error, Invalid};

/// How many keys are tried on one token, which bounds what a stranger's token can cost.
pub const MAX_CANDIDATES: usize = 64;

/// The keys that a [`Verifier`](crate::Verifier) trusts.
///
/// A token's `kid` chooses among them: the keys with that `kid` or thumbprint, or else those without a `kid`. A token
/// without one is tried on every key of its algorithm. A key is for the algorithms of its own kind, or for the one
/// that its JWK names.
#[derive(Default)]
pub struct KeySet {
    keys: Vec<Key>,
    by_id: HashMap<String, Vec<usize>>,
    unnamed: Vec<usize>,
    tables: AtomicUsize,
    skipped: Vec<Skipped>,
    /// For each `kid`, and for none, the first skipped key that has it.
    skipped_by_id: HashMap<Option<String>, usize>,
}

impl KeySet {
    /// Reads a JWK set, or a key file of any format. Unusable keys are [skipped](Self::skipped), unless none is left.
    /// Bare bytes are a public key, and never an HMAC secret, and an `oct` key among public keys is skipped.
    pub fn load(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        Self::from_file(&KeyFile::parse(file)?, None)
    }

    /// The keys of a file that [`KeyFile::parse_as`] or [`KeyFile::parse_hmac`] has read. Only an encrypted secret key
    /// needs the password.
    pub fn from_file(file: &KeyFile, password: Option<&[u8]>) -> Result<Self, Error> {
        let mut set = Self { skipped: file.skipped().into(), ..Self::default() };
        for stored in file.keys() {
            let added = match stored.is_hmac() {
                true => set.add_secret(&stored.secret_key(None)?),
                false => stored.public_key(password).map_err(Error::Key).and_then(|key| set.add_public(&key)),
            };
            match added {
                Err(error) if file.keys().len() == 1 || stored.contents() == Contents::Encrypted => return Err(error),
                Err(error) => set.skipped.push(stored.skipped(tughra_keys::Error::Unfit(error.to_string()))),
                Ok(()) => {}
            }
        }
        if let Some(last) = set.skipped.last().filter(|_| set.keys.is_empty()) {
            return Err(tughra_keys::Error::Unusable(Box::new(last.clone())).into());
        }
        let ids = set.skipped.iter().map(|entry| entry.key_id().map(Into::into));
        set.skipped_by_id = ids.enumerate().rev().map(|(index, id)| (id, index)).collect();
        Ok(set)
    }

    /// The entries of the file that are not used. A token that may be theirs is refused with their reason.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// A set of one public key.
    pub fn from_public(key: &PublicKey) -> Result<Self, Error> {
        let mut set = Self::default();
        set.add_public(key).map(|()| set)
    }

    /// A set of one HMAC secret, or of another secret key's public half.
    pub fn from_secret(key: &SecretKey) -> Result<Self, Error> {
        let mut set = Self::default();
        set.add_secret(key).map(|()| set)
    }

    /// Adds a public key.
    pub fn add_public(&mut self, key: &PublicKey) -> Result<(), Error> {
        self.add(Key::public(key)?, key.labels().key_id.as_deref(), Some(key.jwk_thumbprint()));
        Ok(())
    }

    /// Adds an HMAC secret, or another secret key's public half.
    pub fn add_secret(&mut self, key: &SecretKey) -> Result<(), Error> {
        if key.as_hmac().is_none() {
            return self.add_public(&key.public_key()?);
        }
        self.add(Key::hmac(key)?, key.labels().key_id.as_deref(), None);
        Ok(())
    }

    fn add(&mut self, key: Key, id: Option<&str>, thumbprint: Option<String>) {
        let index = self.keys.len();
        self.keys.push(key);
        if id.is_none() {
            self.unnamed.push(index);
        }
        for name in
            thumbprint.filter(|thumbprint| Some(thumbprint.as_str()) != id).into_iter().chain(id.map(Into::into))
        {
            self.by_id.entry(name).or_default().push(index);
        }
    }

    /// The indices of the keys that may have signed under this header. There is at least one.
    pub(crate) fn candidates(&self, header: &Header) -> Result<Vec<usize>, Invalid> {
        match header.key_id.as_deref().map(|id| (id, self.by_id.get(id).unwrap_or(&self.unnamed))) {
            Some((id, named)) if named.is_empty() => Err(Invalid::UnknownKey(quote(id))),
            Some((_, named)) => self.fitting(named.iter().copied(), header.algorithm),
            None => self.fitting(0..self.keys.len(), header.algorithm),
        }
    }

    /// The skipped key that may have signed under this `kid`. Without a `kid` to tell, a key for encryption is not it.
    pub(crate) fn suspect(&self, key_id: Option<&str>) -> Option<usize> {
        let may_sign = |entry: &Skipped| !matches!(entry.reason(), tughra_keys::Error::NotForSignatures { .. });
        match key_id {
            _ if self.skipped.is_empty() => None,
            Some(id) => self.skipped_by_id.get(&Some(id.into())).copied().or_else(|| {
                let unnamed = self.skipped_by_id.get(&None).copied();
                unnamed.filter(|&index| !self.by_id.contains_key(id) && may_sign(&self.skipped[index]))
            }),
            None => self.skipped.iter().take(MAX_CANDIDATES).position(may_sign),
        }
    }

    /// A refusal, with the reason why the suspect was skipped.
    pub(crate) fn explain(&self, cause: Invalid, suspect: Option<usize>) -> Invalid {
        match suspect {
            Some(index) => {
                Invalid::KeySkipped { cause: Box::new(cause), skipped: Box::new(self.skipped[index].clone()) }
            }
            None => cause,
        }
    }

    fn fitting(&self, among: impl Iterator<Item = usize> + Clone, found: Algorithm) -> Result<Vec<usize>, Invalid> {
        let fitting = among.clone().filter(|&index| self.keys[index].allowed.contains(found));
        match fitting.take(MAX_CANDIDATES + 1).collect::<Vec<_>>() {
            none if none.is_empty() => {
                let wanted: Allowed =
                    among.take(MAX_CANDIDATES).flat_map(|index| self.keys[index].allowed.iter()).collect();
                Err(Invalid::WrongAlgorithm { found, wanted: wanted.to_string() })
            }
            many if many.len() > MAX_CANDIDATES => Err(Invalid::TooManyKeys),
            some => Ok(some),
        }
    }

    pub(crate) fn key(&self, index: usize) -> &Key {
        &self.keys[index]
    }

    pub(crate) fn holds(&self, index: usize, algorithm: Algorithm, message: &[u8], signature: &[u8]) -> bool {
        self.keys[index].holds(algorithm, message, signature, &self.tables)
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeySet").field("keys", &self.keys.len()).finish_non_exhaustive()
    }
}

//! Which keys a key file admits for a signature.

use std::collections::HashSet;
use std::fmt;
use std::io::Read;
use std::time::SystemTime;

use tughra_keys::{KeyFile, PublicKey};

use crate::ssh::{List, wire};
use crate::{Error, Invalid, Options, Result, Signature, Verified};

/// The keys that count: those of a key file in any format, or of OpenSSH's allowed signers, within their limits.
///
/// A limit is never dropped. A line of allowed signers must admit some principal, in the signature's namespace and at
/// the present time. A certificate or an `expiry-time` must not have run out, and `@revoked` bars a key.
#[derive(Clone)]
pub struct Trusted {
    keys: Vec<PublicKey>,
    list: Option<List>,
}

impl From<Vec<PublicKey>> for Trusted {
    fn from(keys: Vec<PublicKey>) -> Self {
        Self { keys, list: None }
    }
}

impl Trusted {
    /// Reads a key file that needs no password.
    pub fn load(file: impl AsRef<[u8]>) -> Result<Self> {
        Self::load_with(file, |keys| Ok(KeyFile::parse(keys)?.public_keys(None)?.0))
    }

    /// Reads a key file. `load_keys` gets the keys that are not OpenSSH's Ed25519 lines, and may ask for a password.
    pub fn load_with<E>(
        file: impl AsRef<[u8]>,
        load_keys: impl FnOnce(&[u8]) -> Result<Vec<PublicKey>, E>,
    ) -> Result<Self, E> {
        let Some(list) = List::recognise(file.as_ref()) else { return load_keys(file.as_ref()).map(Self::from) };
        let mut keys = list.for_the_loader().map(|file| load_keys(&file)).transpose()?.unwrap_or_default();
        if !keys.is_empty() {
            // A second copy of a key does not lift the limits of its line.
            let judged: HashSet<_> = list.verdicts(None, SystemTime::now()).map(|line| line.blob).collect();
            keys.retain(|key| wire::key_blob(key).is_none_or(|blob| !judged.contains(&blob)));
        }
        Ok(Self { keys, list: Some(list) })
    }

    /// Checks that a key which is admitted now signed what the reader holds.
    pub fn verify(&self, signature: &Signature, options: &Options, data: impl Read) -> Result<Verified> {
        let Some(list) = &self.list else { return signature.verify(&self.keys, options, data) };
        self.verify_listed(list, signature, options, data).map_err(|mut error| {
            if let Error::Invalid(Invalid::WrongKey { given, .. }) = &mut error
                && let Some(unread) = list.unread()
            {
                *given += &format!("; {unread}");
            }
            error
        })
    }

    fn verify_listed(
        &self,
        list: &List,
        signature: &Signature,
        options: &Options,
        data: impl Read,
    ) -> Result<Verified> {
        let claimed = signature.claimed_key();
        let (wanted, namespace) = (claimed.and_then(wire::key_blob), claimed.map(|_| options.namespace()));
        let (mut keys, mut revoked, mut refusal) = (self.keys.clone(), Vec::new(), None);
        for line in list.verdicts(namespace, SystemTime::now()) {
            let is_wanted = wanted.as_ref().is_none_or(|blob| *blob == line.blob);
            let Some(key) = is_wanted.then(|| wire::key(&line.blob).ok()).flatten() else { continue };
            match line.admitted {
                Ok(()) => keys.push(key),
                Err(reason) if line.is_revoked || refusal.is_none() => {
                    refusal = Some(Invalid::not_allowed(&key, &reason));
                    revoked.extend(line.is_revoked.then_some(line.blob));
                }
                Err(_) => {}
            }
        }
        revoked.sort_unstable();
        keys.retain(|key| wire::key_blob(key).is_none_or(|blob| revoked.binary_search(&blob).is_err()));
        match (claimed, refusal) {
            (Some(key), Some(refusal)) if !keys.contains(key) => Err(refusal.into()),
            (Some(key), None) if !keys.contains(key) => Err(self.not_listed(list, key, signature, options)),
            (None, Some(refusal)) if keys.is_empty() => Err(refusal.into()),
            (None, None) if keys.is_empty() => Err(Invalid::NotAllowed("the list admits no Ed25519 key".into()).into()),
            _ => signature.verify(&keys, options, data),
        }
    }

    fn not_listed(&self, list: &List, key: &PublicKey, signature: &Signature, options: &Options) -> Error {
        let listed = list.verdicts(None, SystemTime::now()).filter_map(|line| wire::key(&line.blob).ok());
        let keys: Vec<_> = listed.chain(self.keys.iter().cloned()).collect();
        let wrong_key = signature.check_request(&keys, options).err().filter(|_| !keys.is_empty());
        wrong_key.unwrap_or_else(|| {
            let given = keys.iter().filter_map(PublicKey::ssh_fingerprint);
            Invalid::wrong_key(key.ssh_fingerprint().unwrap_or_default(), given).into()
        })
    }
}

impl fmt::Debug for Trusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trusted").finish_non_exhaustive()
    }
}

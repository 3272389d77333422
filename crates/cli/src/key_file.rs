//! A key file named on the command line, with its password and the choice among its keys.

use tughra_keys::{Contents, MAX_FILE_BYTES, PublicKey, SecretKey, StoredKey};
use zeroize::Zeroizing;

use crate::error::Error;
use crate::input::Input;
use crate::password::{Password, Passwords};

pub struct KeyFile<'a> {
    pub name: &'a Input,
    pub bytes: Zeroizing<Vec<u8>>,
    passwords: &'a Passwords,
}

impl<'a> KeyFile<'a> {
    pub fn read(name: &'a Input, passwords: &'a Passwords) -> Result<Self, Error> {
        let bytes = name.read(MAX_FILE_BYTES).map_err(|error| match StoredKey::parse(name.to_string()) {
            // The usual message would quote it.
            Ok(_) => Error::KeyAsArgument,
            Err(_) => error,
        })?;
        Ok(Self { name, bytes, passwords })
    }

    pub fn fault(&self, error: tughra_keys::Error) -> Error {
        Error::Key(self.name.clone(), error)
    }

    pub fn all(&self) -> Result<Vec<StoredKey>, Error> {
        StoredKey::parse_all(&self.bytes).map_err(|error| self.fault(error))
    }

    /// The file's one key or, among several, the one with this `kid` or thumbprint.
    pub fn one(&self, key_id: Option<&str>) -> Result<StoredKey, Error> {
        let Some(wanted) = key_id else { return StoredKey::parse(&self.bytes).map_err(|error| self.fault(error)) };
        let mut keys = self.all()?;
        // A set's unusable keys have been skipped, so the one that is left need not be the one that is meant.
        if keys.len() > 1 || Zeroizing::new(encoding_rs::UTF_8.decode(&self.bytes).0.into_owned()).contains("\"keys\"")
        {
            keys.retain(|key| is_named(key, wanted));
        }
        match keys.len() {
            0 => Err(Error::NoSuchKey(self.name.clone(), wanted.into())),
            1 => Ok(keys.remove(0)),
            count => Err(self.fault(tughra_keys::Error::SeveralKeys(count))),
        }
    }

    /// Asks for a password only if the public half is encrypted too.
    pub fn public(&self, key: &StoredKey) -> Result<PublicKey, Error> {
        match key.public_key(None) {
            Err(tughra_keys::Error::PasswordNeeded) => key.public_key(Some(&self.passwords.of(self.name)?)),
            Err(tughra_keys::Error::NotOnCurve) if key.contents() == Contents::Ambiguous => {
                return Err(Error::SeedAsPublicKey(self.name.clone()));
            }
            opened => opened,
        }
        .map_err(|error| self.fault(error))
    }

    /// The secret key, and the password that opened it.
    pub fn secret(&self, key: &StoredKey) -> Result<(SecretKey, Option<Password>), Error> {
        let opened = match key.secret_key(None) {
            Err(tughra_keys::Error::PasswordNeeded) => {
                let password = self.passwords.of(self.name)?;
                key.secret_key(Some(&password)).map(|secret| (secret, Some(password)))
            }
            opened => opened.map(|secret| (secret, None)),
        };
        opened.map_err(|error| self.fault(error))
    }
}

fn is_named(key: &StoredKey, wanted: &str) -> bool {
    match key.public_key(None) {
        Ok(public) => public.labels().key_id.as_deref() == Some(wanted) || public.jwk_thumbprint() == wanted,
        Err(_) => key.secret_key(None).is_ok_and(|secret| secret.labels().key_id.as_deref() == Some(wanted)),
    }
}

/// The arguments of a command that signs.
#[derive(clap::Args)]
pub struct SigningKey {
    /// The secret key, in any format
    #[arg(short, long)]
    pub key: Input,

    #[command(flatten)]
    pub passwords: Passwords,

    /// The key is a bare seed: do not warn that it might be a public key
    #[arg(long)]
    secret: bool,
}

impl SigningKey {
    pub fn load(&self, key_id: Option<&str>) -> Result<SecretKey, Error> {
        let file = KeyFile::read(&self.key, &self.passwords)?;
        let stored = file.one(key_id)?;
        if stored.contents() == Contents::Ambiguous && !self.secret {
            warn_of_bare_seed(&self.key);
        }
        Ok(file.secret(&stored)?.0)
    }
}

pub fn warn_of_bare_seed(name: &Input) {
    crate::warn(&format!(
        "{name} holds bare bytes, which are taken as a secret seed; if they are a public key, anyone can sign the same"
    ));
}

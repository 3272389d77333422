//! A key file named on the command line, with its password and the choice among its keys.

use tughra_keys::{Contents, MAX_FILE_BYTES, PublicKey, SecretKey, StoredKey};
use zeroize::Zeroizing;

use crate::error;
use crate::input::Input;
use crate::password::{Password, Passwords};

/// Why a key could not be had, where the command has more to say than the library.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}{hint}", hint = remedy(.0))]
    NewKey(tughra_keys::Error),
    #[error("{0} holds bare bytes, which may be a secret seed or a public key; say which, with --secret or --public")]
    AmbiguousKey(Input),
    #[error("{0} holds bare bytes that are not a public key; if they are a seed, see `tughra key public --secret`")]
    SeedAsPublicKey(Input),
    #[error("{0} has no usable key with the kid {1:?}")]
    NoSuchKey(Input, String),
    #[error("{0} is encrypted; give its password by --password-file or TUGHRA_PASSWORD")]
    NoPassword(Input),
    #[error("the key has a password, which the {0} format cannot keep; add --no-password to write it unprotected")]
    WouldDropPassword(tughra_keys::Format),
}

impl From<tughra_keys::Error> for error::Error {
    fn from(cause: tughra_keys::Error) -> Self {
        Error::NewKey(cause).into()
    }
}

/// The flag that answers a library's error, to follow its message.
pub fn remedy(cause: &tughra_keys::Error) -> &'static str {
    match cause {
        tughra_keys::Error::NoPublicHalf => "; it is only for tokens",
        _ => "",
    }
}

pub struct KeyFile<'a> {
    pub name: &'a Input,
    pub bytes: Zeroizing<Vec<u8>>,
    passwords: &'a Passwords,
}

impl<'a> KeyFile<'a> {
    pub fn read(name: &'a Input, passwords: &'a Passwords) -> Result<Self, error::Error> {
        let bytes = name.read(MAX_FILE_BYTES).map_err(|error| match name {
            // The usual message would quote it.
            Input::File(path) if !path.exists() && tughra_keys::could_be_secret(&path.to_string_lossy()) => {
                error::Error::KeyAsArgument
            }
            _ => error,
        })?;
        Ok(Self { name, bytes, passwords })
    }

    pub fn fault(&self, error: tughra_keys::Error) -> error::Error {
        error::Error::Key(self.name.clone(), error)
    }

    pub fn all(&self) -> Result<Vec<StoredKey>, error::Error> {
        StoredKey::parse_all(&self.bytes).map_err(|error| self.fault(error))
    }

    /// The file's one key or, among several, the one with this `kid` or thumbprint.
    pub fn one(&self, key_id: Option<&str>) -> Result<StoredKey, error::Error> {
        let Some(wanted) = key_id else { return StoredKey::parse(&self.bytes).map_err(|error| self.fault(error)) };
        let mut keys = self.all()?;
        // A set's unusable keys have been skipped, so the one that is left need not be the one that is meant.
        if keys.len() > 1 || Zeroizing::new(encoding_rs::UTF_8.decode(&self.bytes).0.into_owned()).contains("\"keys\"")
        {
            keys.retain(|key| is_named(key, wanted));
        }
        match keys.len() {
            0 => Err(Error::NoSuchKey(self.name.clone(), wanted.into()).into()),
            1 => Ok(keys.remove(0)),
            count => Err(self.fault(tughra_keys::Error::SeveralKeys(count))),
        }
    }

    /// Asks for a password only if the public half is encrypted too.
    pub fn public(&self, key: &StoredKey) -> Result<PublicKey, error::Error> {
        match key.public_key(None) {
            Err(tughra_keys::Error::PasswordNeeded) => key.public_key(Some(&self.passwords.of(self.name)?)),
            Err(tughra_keys::Error::NotOnCurve) if key.contents() == Contents::Ambiguous => {
                return Err(Error::SeedAsPublicKey(self.name.clone()).into());
            }
            opened => opened,
        }
        .map_err(|error| self.fault(error))
    }

    /// The secret key, and the password that opened it.
    pub fn secret(&self, key: &StoredKey) -> Result<(SecretKey, Option<Password>), error::Error> {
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
    pub fn load(&self, key_id: Option<&str>) -> Result<SecretKey, error::Error> {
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

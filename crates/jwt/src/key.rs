//! One key of a verifier. What makes it fast is built only when it proves to be in use.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use tughra_eddsa::{ed448, ed25519};
use tughra_keys::{Format, PublicKey, SecretKey};

use crate::algorithm::Allowed;
use crate::provider::{self, Checker};
use crate::{Algorithm, Error};

/// A table costs about as much as this many checks save. Only good tokens count, so strangers cannot cause one.
const USES_BEFORE_TABLE: u32 = 16;
/// At 256 KiB each, 64 MiB. Keys beyond these are checked without a table.
const MAX_TABLES: usize = 256;

pub enum Kind {
    Ed25519(ed25519::VerifyingKey, Table<ed25519::PreparedKey>),
    Ed448(ed448::VerifyingKey, Table<ed448::PreparedKey>),
    /// A SubjectPublicKeyInfo of RSA or EC.
    Public(Vec<u8>, Checkers),
    Hmac(SecretKey, Checkers),
}

/// One for each algorithm that the key allows.
pub struct Checkers(Vec<(Algorithm, OnceLock<Option<Checker>>)>);

impl Checkers {
    fn new(allowed: Allowed) -> Result<Self, Error> {
        match allowed.iter().next() {
            Some(algorithm) if !provider::IS_BUILT => Err(Error::NotBuilt(algorithm)),
            _ => Ok(Self(allowed.iter().map(|algorithm| (algorithm, OnceLock::new())).collect())),
        }
    }

    fn get(&self, algorithm: Algorithm, key: &[u8]) -> Option<&Checker> {
        let (_, checker) = self.0.iter().find(|(own, _)| *own == algorithm)?;
        checker.get_or_init(|| Checker::new(algorithm, key)).as_ref()
    }
}

pub struct Table<Prepared> {
    uses: AtomicU32,
    prepared: OnceLock<Box<Prepared>>,
}

impl<Prepared> Table<Prepared> {
    fn new() -> Self {
        Self { uses: AtomicU32::new(0), prepared: OnceLock::new() }
    }

    /// Exactly one thread reaches the count, and the others carry on without the table while it is built.
    fn count_use(&self, tables: &AtomicUsize, prepare: impl FnOnce() -> Prepared) {
        if self.uses.load(Relaxed) < USES_BEFORE_TABLE
            && self.uses.fetch_add(1, Relaxed) + 1 == USES_BEFORE_TABLE
            && tables.fetch_add(1, Relaxed) < MAX_TABLES
        {
            self.prepared.get_or_init(|| Box::new(prepare()));
        }
    }
}

pub struct Key {
    pub kind: Kind,
    pub allowed: Allowed,
}

macro_rules! eddsa_holds {
    ($key:expr, $table:expr, $tables:expr, $message:expr, $signature:expr) => {
        $signature.try_into().is_ok_and(|signature| match $table.prepared.get() {
            Some(prepared) => prepared.verify($message, &signature).is_ok(),
            None => {
                $key.verify($message, &signature).inspect(|()| $table.count_use($tables, || $key.prepare())).is_ok()
            }
        })
    };
}

impl Key {
    pub fn public(key: &PublicKey) -> Result<Self, Error> {
        let allowed = Allowed::for_key(key.algorithm(), 0, key.labels().token_algorithm.as_deref())?;
        let kind = match (key.as_ed25519(), key.as_ed448()) {
            (Some(key), _) => Kind::Ed25519(*key, Table::new()),
            (_, Some(key)) => Kind::Ed448(*key, Table::new()),
            _ => Kind::Public(key.export(Format::Der)?, Checkers::new(allowed)?),
        };
        Ok(Self { kind, allowed })
    }

    pub fn hmac(key: &SecretKey) -> Result<Self, Error> {
        let allowed = allowed_for_secret(key)?;
        Ok(Self { kind: Kind::Hmac(key.clone(), Checkers::new(allowed)?), allowed })
    }

    /// `tables` counts the tables of the whole set.
    pub fn holds(&self, algorithm: Algorithm, message: &[u8], signature: &[u8], tables: &AtomicUsize) -> bool {
        let checker = match &self.kind {
            Kind::Ed25519(key, table) => return eddsa_holds!(key, table, tables, message, signature),
            Kind::Ed448(key, table) => return eddsa_holds!(key, table, tables, message, signature),
            Kind::Public(key, checkers) => checkers.get(algorithm, key),
            Kind::Hmac(key, checkers) => key.as_hmac().and_then(|secret| checkers.get(algorithm, secret)),
        };
        checker.is_some_and(|checker| checker.holds(message, signature))
    }
}

pub fn allowed_for_secret(key: &SecretKey) -> Result<Allowed, Error> {
    Allowed::for_key(key.algorithm(), key.as_hmac().map_or(0, <[u8]>::len), key.labels().token_algorithm.as_deref())
}

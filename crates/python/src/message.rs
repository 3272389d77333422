//! One signature over one message, on either curve.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tughra_eddsa::{Error, Rule, Variant, ed448, ed25519};
use tughra_keys::{Algorithm, PublicKey, SecretKey};

use crate::error::{InvalidKey, OrRaise, named};

/// A verifying key's table.
pub enum Prepared {
    Ed25519(ed25519::PreparedKey),
    Ed448(ed448::PreparedKey),
}

impl Prepared {
    pub fn new(key: &PublicKey) -> PyResult<Self> {
        match (key.as_ed25519(), key.as_ed448()) {
            (Some(key), _) => Ok(Self::Ed25519(key.prepare())),
            (_, Some(key)) => Ok(Self::Ed448(key.prepare())),
            _ => Err(not_eddsa(key.algorithm())),
        }
    }
}

pub fn not_eddsa(algorithm: Algorithm) -> PyErr {
    InvalidKey::new_err(format!("this is an {algorithm} key, which is only for tokens; Ed25519 or Ed448 is needed"))
}

/// As on the command line, a context without a variant means `ctx`.
pub fn variant<'a>(name: Option<&str>, context: &'a [u8], algorithm: Algorithm) -> PyResult<Variant<'a>> {
    use tughra_files::Variant::{Prehash, Pure};
    match name.map(named).transpose()? {
        Some(Prehash) => Ok(Variant::Prehash(context)),
        None | Some(Pure) if context.is_empty() => Ok(Variant::Pure),
        Some(Pure) if algorithm == Algorithm::Ed25519 => {
            Err(PyValueError::new_err("pure Ed25519 has no context; use the variant ctx or ph"))
        }
        _ => Ok(Variant::Context(context)),
    }
}

pub fn sign(key: &SecretKey, variant: Variant<'_>, message: &[u8]) -> PyResult<Vec<u8>> {
    match (key.as_ed25519(), key.as_ed448()) {
        (Some(key), _) => key.sign_variant(variant, message).map(|it| it.to_bytes().into()).or_raise(),
        (_, Some(key)) => key.sign_variant(variant, message).map(|it| it.to_bytes().into()).or_raise(),
        _ => Err(not_eddsa(key.algorithm())),
    }
}

pub fn verify(
    (key, prepared): (&PublicKey, Option<&Prepared>),
    rule: Rule,
    variant: Variant<'_>,
    message: &[u8],
    signature: &[u8],
) -> PyResult<()> {
    macro_rules! verify_with {
        ($key:expr) => {
            signature.try_into().and_then(|signature| $key.verify_variant(rule, variant, message, &signature))
        };
    }
    let verdict: Result<(), Error> = match (prepared, key.as_ed25519(), key.as_ed448()) {
        (Some(Prepared::Ed25519(key)), ..) => verify_with!(key),
        (Some(Prepared::Ed448(key)), ..) => verify_with!(key),
        (_, Some(key), _) => verify_with!(key),
        (.., Some(key)) => verify_with!(key),
        _ => return Err(not_eddsa(key.algorithm())),
    };
    verdict.or_raise()
}

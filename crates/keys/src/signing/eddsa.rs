//! The engine's two curves behind one set of calls on slices. The engine gives each curve types of its own, with the
//! same methods, so each call is written once here and compiled for both.

use std::io::{Read, Seek};
use std::num::NonZeroUsize;

use tughra_eddsa::{ReadError, Rule, Variant, ed448, ed25519};

use super::{Record, Refusal, Verdict};

/// One of the engine's values, on either curve.
#[derive(Clone)]
pub enum Curve<On25519, On448> {
    Ed25519(On25519),
    Ed448(On448),
}

/// Evaluates the same expression for whichever curve a value is on.
macro_rules! on_curve {
    ($value:expr, $inner:pat => $result:expr) => {
        match $value {
            Curve::Ed25519($inner) => $result,
            Curve::Ed448($inner) => $result,
        }
    };
}

/// The same, where the result is on that curve too.
macro_rules! map_curve {
    ($value:expr, $inner:pat => $result:expr) => {
        match $value {
            Curve::Ed25519($inner) => Curve::Ed25519($result),
            Curve::Ed448($inner) => Curve::Ed448($result),
        }
    };
}

pub type SigningKey = Curve<ed25519::SigningKey, ed448::SigningKey>;
pub type VerifyingKey = Curve<ed25519::VerifyingKey, ed448::VerifyingKey>;
pub type PreparedKey = Curve<ed25519::PreparedKey, ed448::PreparedKey>;
pub type Prehasher = Curve<ed25519::Prehasher, ed448::Prehasher>;
pub type Stream = Curve<ed25519::StreamVerifier, ed448::StreamVerifier>;

const CHECKED: &str = "the context was checked for this curve";

impl SigningKey {
    pub fn seed(&self) -> &[u8] {
        on_curve!(self, key => key.seed())
    }

    pub fn verifying_key(&self) -> VerifyingKey {
        map_curve!(self, key => key.verifying_key())
    }

    pub fn sign(&self, variant: Variant, message: &[u8]) -> Vec<u8> {
        on_curve!(self, key => key.sign_variant(variant, message).expect(CHECKED).as_bytes().into())
    }

    pub fn sign_many(&self, messages: &[&[u8]]) -> Vec<u8> {
        on_curve!(self, key => key.sign_many(messages).iter().map(|it| it.to_bytes()).collect::<Vec<_>>().into_flattened())
    }

    pub fn sign_reader(&self, variant: Variant, reader: impl Read + Seek) -> Result<Vec<u8>, ReadError> {
        Ok(on_curve!(self, key => key.sign_reader(variant, reader)?.as_bytes().into()))
    }

    pub fn prehasher(&self) -> Prehasher {
        map_curve!(self, _ => Default::default())
    }

    pub fn sign_prehashed(&self, context: &[u8], hash: Prehasher) -> Vec<u8> {
        let digest = on_curve!(hash, hash => hash.finish());
        on_curve!(self, key => key.sign_digest(context, &digest).expect(CHECKED).as_bytes().into())
    }
}

impl Prehasher {
    pub fn update(&mut self, piece: &[u8]) {
        on_curve!(self, hash => hash.update(piece));
    }
}

impl VerifyingKey {
    pub fn bytes(&self) -> &[u8] {
        on_curve!(self, key => key.as_bytes())
    }

    pub fn prepare(&self) -> PreparedKey {
        map_curve!(self, key => key.prepare())
    }

    pub fn verify(&self, rule: Rule, variant: Variant, message: &[u8], signature: &[u8]) -> Verdict {
        on_curve!(self, key => signature.try_into().and_then(|it| key.verify_variant(rule, variant, message, &it)))
            .map_err(Refusal::from_engine)
    }

    pub fn stream(&self, rule: Rule, variant: Variant, signature: &[u8]) -> Result<Stream, Refusal> {
        Ok(map_curve!(self, key => {
            key.verify_stream(rule, variant, &signature.try_into().map_err(Refusal::from_engine)?).expect(CHECKED)
        }))
    }
}

impl PreparedKey {
    pub fn verify(&self, rule: Rule, variant: Variant, message: &[u8], signature: &[u8]) -> Verdict {
        on_curve!(self, key => signature.try_into().and_then(|it| key.verify_variant(rule, variant, message, &it)))
            .map_err(Refusal::from_engine)
    }
}

impl Stream {
    pub fn update(&mut self, piece: &[u8]) {
        on_curve!(self, stream => stream.update(piece));
    }

    pub fn finish(self) -> Verdict {
        on_curve!(self, stream => stream.finish()).map_err(Refusal::from_engine)
    }
}

pub fn verify_many_ed25519(records: &[Record], rule: Rule, threads: NonZeroUsize) -> Vec<Verdict> {
    verify_sized(records, ed25519::Record::new, |sized| ed25519::verify_many_parallel(sized, rule, threads))
}

pub fn verify_many_ed448(records: &[Record], rule: Rule, threads: NonZeroUsize) -> Vec<Verdict> {
    verify_sized(records, ed448::Record::new, |sized| ed448::verify_many_parallel(sized, rule, threads))
}

/// Refuses the records of wrong lengths, and has the engine judge the rest.
fn verify_sized<'a, const KEY: usize, const SIGNATURE: usize, EngineRecord>(
    records: &[Record<'a>],
    new: impl Fn(&'a [u8; KEY], &'a [u8], &'a [u8; SIGNATURE]) -> EngineRecord,
    verify: impl FnOnce(&[EngineRecord]) -> Vec<Result<(), tughra_eddsa::Error>>,
) -> Vec<Verdict> {
    let mut sized = Vec::with_capacity(records.len());
    let add = |record: &Record<'a>| {
        let key = record.key.try_into().map_err(|_| Refusal::KeyLength)?;
        sized.push(new(key, record.message, record.signature.try_into().map_err(|_| Refusal::SignatureLength)?));
        Ok(())
    };
    let mut verdicts: Vec<Verdict> = records.iter().map(add).collect();
    for (pending, verdict) in verdicts.iter_mut().filter(|verdict| verdict.is_ok()).zip(verify(&sized)) {
        *pending = verdict.map_err(Refusal::from_engine);
    }
    verdicts
}

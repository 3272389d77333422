//! EdDSA on Tughra's engine, against ECDSA on aws-lc-rs.

use std::rc::Rc;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self as aws, EcdsaKeyPair, KeyPair, ParsedPublicKey, UnparsedPublicKey};
use tughra_eddsa::{Rule, Variant, ed448, ed25519};

use super::Prepared;
use crate::plan::Plan;
use crate::report::Findings;
use crate::table::{Subject, Table, Unit};

const MESSAGE_BYTES: [usize; 4] = [64, 1024, 16 << 10, 1 << 20];
/// A signature's bits decide some of the work, so each row goes through several.
const SAMPLES: usize = 8;
const BULK_RECORDS: usize = 1024;

const GENERATE: usize = 0;
const SIGN: usize = 1;
const VERIFY: usize = 2;
const WAYS: usize = 3;
const SIZES: usize = 4;
const SECURITY: usize = 5;

const NOTES: &[&str] = &[
    "Verifying once includes decoding the key. A prepared key has its table (EdDSA) or is parsed in advance (ECDSA).",
    "ECDSA hashes with SHA-256, SHA-384 and SHA-512, has no bulk call, and has its public key uncompressed.",
];

/// Given a message and a signature.
type Check = Box<dyn Fn(&[u8], &[u8]) -> bool>;

/// What the study needs of an algorithm. Each check gives whether the signature holds.
trait Scheme: Copy + 'static {
    type Key: 'static;
    type Signature: AsRef<[u8]> + 'static;

    fn generate(self) -> Option<Self::Key>;
    fn public_key(self, key: &Self::Key) -> Vec<u8>;
    fn sign(self, key: &Self::Key, message: &[u8]) -> Option<Self::Signature>;
    fn holds(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool;
    fn prepare(self, key: &Self::Key) -> impl Fn(&[u8], &[u8]) -> bool + use<Self>;
}

macro_rules! eddsa {
    ($name:ident, $curve:ident) => {
        #[derive(Clone, Copy)]
        struct $name(Variant<'static>);

        impl Scheme for $name {
            type Key = $curve::SigningKey;
            type Signature = $curve::Signature;

            fn generate(self) -> Option<Self::Key> {
                Self::Key::generate().ok()
            }

            fn public_key(self, key: &Self::Key) -> Vec<u8> {
                key.verifying_key().to_bytes().into()
            }

            fn sign(self, key: &Self::Key, message: &[u8]) -> Option<Self::Signature> {
                key.sign_variant(self.0, message).ok()
            }

            fn holds(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
                let check = |key: $curve::VerifyingKey| {
                    key.verify_variant(Rule::Strict, self.0, message, &signature.try_into()?)
                };
                public_key.try_into().and_then(check).is_ok()
            }

            fn prepare(self, key: &Self::Key) -> impl Fn(&[u8], &[u8]) -> bool + use<> {
                let key = key.verifying_key().prepare();
                move |message, signature| {
                    signature.try_into().and_then(|it| key.verify_variant(Rule::Strict, self.0, message, &it)).is_ok()
                }
            }
        }

        impl $name {
            fn add_bulk(plan: &mut Plan, subject: Subject) -> Prepared<()> {
                let message = [0; MESSAGE_BYTES[0]];
                let signed = |key: $curve::SigningKey| (key.verifying_key().to_bytes(), key.sign(&message).to_bytes());
                let pairs = (0..BULK_RECORDS).map(|_| $curve::SigningKey::generate().map(signed));
                let pairs = pairs.collect::<Result<Vec<_>, _>>()?;
                let verify = move |_| {
                    let records = pairs.iter().map(|(key, signature)| $curve::Record::new(key, &message, signature));
                    $curve::verify_many(&records.collect::<Vec<_>>(), Rule::Strict)
                };
                plan.time((WAYS, subject, 2), BULK_RECORDS, verify, |_, verdicts| verdicts == [Ok(()); BULK_RECORDS]);
                Ok(())
            }
        }
    };
}

eddsa!(Ed25519, ed25519);
eddsa!(Ed448, ed448);

#[derive(Clone, Copy)]
struct Ecdsa(&'static aws::EcdsaSigningAlgorithm, &'static aws::EcdsaVerificationAlgorithm);

impl Scheme for Ecdsa {
    type Key = EcdsaKeyPair;
    type Signature = aws::Signature;

    fn generate(self) -> Option<Self::Key> {
        EcdsaKeyPair::generate(self.0).ok()
    }

    fn public_key(self, key: &Self::Key) -> Vec<u8> {
        key.public_key().as_ref().into()
    }

    fn sign(self, key: &Self::Key, message: &[u8]) -> Option<Self::Signature> {
        key.sign(&SystemRandom::new(), message).ok()
    }

    fn holds(self, public_key: &[u8], message: &[u8], signature: &[u8]) -> bool {
        UnparsedPublicKey::new(self.1, public_key).verify(message, signature).is_ok()
    }

    fn prepare(self, key: &Self::Key) -> impl Fn(&[u8], &[u8]) -> bool + use<> {
        let key = ParsedPublicKey::new(self.1, key.public_key());
        move |message, signature| key.as_ref().is_ok_and(|key| key.verify_sig(message, signature).is_ok())
    }
}

pub fn plan() -> Prepared<Plan> {
    let time = Unit::Microseconds;
    let mut plan = Plan::new([
        Table::new("Generating a key", time, &["time"]),
        Table::along("Signing", time, "message size in bytes", &MESSAGE_BYTES),
        Table::along("Verifying once", time, "message size in bytes", &MESSAGE_BYTES),
        Table::new("Ways to verify a 64-byte message", time, &["once", "prepared key", "bulk, 1024 keys"]),
        Table::new("Sizes", Unit::Bytes, &["secret key", "public key", "signature"]),
        Table::new("Nominal security level", Unit::Bits, &["level"]),
    ]);
    let ours = |algorithm| Subject { algorithm, library: "tughra" };
    add(&mut plan, ours("Ed25519"), Ed25519(Variant::Pure), ed25519::SEED_LEN, 128)?;
    add(&mut plan, ours("Ed25519ph"), Ed25519(Variant::Prehash(b"")), ed25519::SEED_LEN, 128)?;
    add(&mut plan, ours("Ed448"), Ed448(Variant::Pure), ed448::SEED_LEN, 224)?;
    Ed25519::add_bulk(&mut plan, ours("Ed25519"))?;
    Ed448::add_bulk(&mut plan, ours("Ed448"))?;
    let curves = [
        ("ECDSA P-256", Ecdsa(&aws::ECDSA_P256_SHA256_FIXED_SIGNING, &aws::ECDSA_P256_SHA256_FIXED), 32, 128),
        ("ECDSA P-384", Ecdsa(&aws::ECDSA_P384_SHA384_FIXED_SIGNING, &aws::ECDSA_P384_SHA384_FIXED), 48, 192),
        ("ECDSA P-521", Ecdsa(&aws::ECDSA_P521_SHA512_FIXED_SIGNING, &aws::ECDSA_P521_SHA512_FIXED), 66, 256),
    ];
    for (algorithm, scheme, secret_bytes, security) in curves {
        add(&mut plan, Subject { algorithm, library: "aws-lc-rs" }, scheme, secret_bytes, security)?;
    }
    Ok(plan)
}

fn add<S: Scheme>(plan: &mut Plan, subject: Subject, scheme: S, secret_bytes: usize, security: usize) -> Prepared<()> {
    let works = move |key: S::Key| {
        scheme.sign(&key, b"").is_some_and(|signature| scheme.holds(&scheme.public_key(&key), b"", signature.as_ref()))
    };
    plan.time((GENERATE, subject, 0), 1, move |_| scheme.generate(), move |_, key| key.is_some_and(works));

    for (column, bytes) in MESSAGE_BYTES.into_iter().enumerate() {
        let key = scheme.generate().ok_or("no key could be generated")?;
        let (public, [prepared, checker]) = (scheme.public_key(&key), [(); 2].map(|()| scheme.prepare(&key)));
        // Each message is the same bytes, from a later start.
        let text: Rc<[u8]> = (0..bytes + SAMPLES).map(|at| at as u8).collect();
        let message = move |number: usize| number % SAMPLES..number % SAMPLES + bytes;
        let signatures = (0..SAMPLES).map(|number| scheme.sign(&key, &text[message(number)]));
        let signatures: Rc<[_]> = signatures.collect::<Option<_>>().ok_or("the key could not sign")?;

        let on_samples = |holds: Check| {
            let (text, signatures) = (text.clone(), signatures.clone());
            move |number| holds(&text[message(number)], signatures[number % SAMPLES].as_ref())
        };
        let once =
            |public: Vec<u8>| on_samples(Box::new(move |text, signature| scheme.holds(&public, text, signature)));
        plan.time((VERIFY, subject, column), 1, once(public.clone()), |_, holds| holds);
        if column == 0 {
            for (column, len) in [secret_bytes, public.len(), signatures[0].as_ref().len()].into_iter().enumerate() {
                plan.count((SIZES, subject, column), len);
            }
            plan.time((WAYS, subject, 0), 1, once(public), |_, holds| holds);
            plan.time((WAYS, subject, 1), 1, on_samples(Box::new(prepared)), |_, holds| holds);
        }
        let checked = text.clone();
        let check = move |number, signature: Option<S::Signature>| {
            signature.is_some_and(|signature| checker(&checked[message(number)], signature.as_ref()))
        };
        plan.time((SIGN, subject, column), 1, move |number| scheme.sign(&key, &text[message(number)]), check);
    }
    plan.count((SECURITY, subject, 0), security);
    Ok(())
}

pub fn conclude(tables: Vec<Table>) -> Findings {
    let compared = [
        ("Generating a key", GENERATE, 0),
        ("Signing 64 bytes", SIGN, 0),
        ("Verifying 64 bytes once", WAYS, 0),
        ("Verifying with a prepared key", WAYS, 1),
        ("Signing 1 MiB, which is mostly hashing", SIGN, 3),
        ("Verifying 1 MiB", VERIFY, 3),
    ];
    let summary = |(work, table, column): (_, usize, _)| {
        // Ed25519ph is other work than Ed25519 only in signing a long message, which it reads once.
        let is_distinct = |&(name, _): &(&str, f64)| name != "Ed25519ph" || (table, column) == (SIGN, 3);
        tables[table].summary(work, &tables[table].ranking(column).into_iter().filter(is_distinct).collect::<Vec<_>>())
    };
    let mut conclusions = compared.map(summary).to_vec();
    for row in &tables[WAYS].rows {
        if let [Some(once), _, Some(bulk)] = row.cells[..] {
            let (name, rate, gain) = (row.subject.algorithm, 1e6 / bulk.value, once.value / bulk.value);
            conclusions
                .push(format!("In bulk, {name} verifies {rate:.0} a second: {gain:.1} times its rate one by one."));
        }
    }
    Findings { notes: NOTES, tables, conclusions }
}

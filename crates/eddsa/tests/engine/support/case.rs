//! A record, with the facts from which each rule's verdict follows.

use std::fmt;

use num_bigint::BigInt;
use tughra_eddsa::{Error, Rule};

use super::Verdict;
use super::oracle::{Curve, Point, integer, residue};

#[derive(Clone)]
pub struct Case {
    pub curve: &'static Curve,
    pub key: Vec<u8>,
    pub message: Vec<u8>,
    pub signature: Vec<u8>,
    pub facts: Facts,
}

/// The default is an honest signature's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    pub key: Flaws,
    pub r: Flaws,
    pub s_out_of_range: bool,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flaws {
    pub stray_bits: bool,
    pub off_curve: bool,
    pub non_canonical: bool,
    pub small_order: bool,
}

/// Which of the two equations hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Holds {
    #[default]
    Both,
    OnlyCofactored,
    Neither,
}

/// An encoding, and what it decodes to under the most lenient rule.
#[derive(Clone)]
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub point: Option<Point>,
    pub flaws: Flaws,
}

impl Encoded {
    pub fn new(curve: &Curve, bytes: Vec<u8>) -> Self {
        let (y, odd) = curve.y_and_parity(&bytes);
        let stray_bits = y.bits() > curve.p.bits();
        let point = curve.point_at(&y, odd).filter(|_| !stray_bits);
        let flaws = Flaws {
            stray_bits,
            off_curve: point.is_none(),
            non_canonical: point.as_ref().map_or(y >= curve.p, |point| curve.encode(point) != bytes),
            small_order: point.as_ref().is_some_and(|point| curve.has_small_order(point)),
        };
        Self { bytes, point, flaws }
    }
}

impl Case {
    /// Finds the facts by computing [S]B - [k]A - R.
    pub fn examined(curve: &'static Curve, key: &Encoded, r: &Encoded, s: &BigInt, message: &[u8]) -> Self {
        let holds = key.point.as_ref().zip(r.point.as_ref()).map_or(Holds::Neither, |(key_point, r_point)| {
            let mut k = curve.challenge(&r.bytes, &key.bytes, message);
            if key.flaws.small_order {
                k %= curve.cofactor;
            }
            match curve.add(&curve.sum(&[(s, &curve.base), (&k, &key_point.negated())]), &r_point.negated()) {
                difference if curve.is_identity(&difference) => Holds::Both,
                difference if curve.has_small_order(&difference) => Holds::OnlyCofactored,
                _ => Holds::Neither,
            }
        });
        let facts = Facts { key: key.flaws, r: r.flaws, s_out_of_range: *s >= curve.order, holds };
        let signature = [r.bytes.clone(), curve.bytes(s)].concat();
        Self { curve, key: key.bytes.clone(), message: message.to_vec(), signature, facts }
    }

    /// A record that satisfies an equation, with [offset]B added to the equation's left side.
    pub fn with_s_moved_by(&self, offset: &BigInt) -> Self {
        let (r, s) = self.signature.split_at(self.curve.encoded_len);
        let s = self.curve.bytes(&residue(integer(s) + offset, &self.curve.order));
        let facts = Facts { s_out_of_range: false, holds: Holds::Neither, ..self.facts };
        Self { signature: [r, &s].concat(), facts, ..self.clone() }
    }

    pub fn spoiled(&self) -> Self {
        self.with_s_moved_by(&1.into())
    }

    /// The table of [`Rule`], with the faults in the order of [`Error`].
    pub fn verdict(&self, rule: Rule) -> Verdict {
        use Rule::{Libsodium, OpenSsl, Strict, Zip215};
        let Facts { key, r, s_out_of_range, holds } = self.facts;
        let faults = [
            (key.stray_bits, Error::KeyStrayBits),
            (key.off_curve, Error::KeyNotOnCurve),
            (!self.curve.rules.contains(&rule), Error::RuleNotSupported),
            (key.non_canonical && !matches!(rule, Zip215 | OpenSsl), Error::KeyNotCanonical),
            (key.small_order && matches!(rule, Strict | Libsodium), Error::KeySmallOrder),
            (s_out_of_range, Error::SOutOfRange),
            (r.stray_bits, Error::RStrayBits),
            (r.non_canonical && rule != Zip215, Error::RNotCanonical),
            (r.small_order && rule == Libsodium, Error::RSmallOrder),
            (r.off_curve, Error::RNotOnCurve),
            (holds == Holds::OnlyCofactored && matches!(rule, Libsodium | OpenSsl), Error::Mismatch),
            (holds == Holds::Neither, Error::Mismatch),
        ];
        faults.into_iter().find(|&(present, _)| present).map_or(Ok(()), |(_, reason)| Err(reason))
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [key, signature, message] = [&self.key, &self.signature, &self.message].map(hex::encode);
        let len = self.message.len();
        write!(f, "key {key}, signature {signature}, message {message:.64} ({len} bytes), {:?}", self.facts)
    }
}

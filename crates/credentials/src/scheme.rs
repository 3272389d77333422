//! The one trait that all schemes share, and what each must supply.

use std::ops::ControlFlow;

use crypto_bigint::{U2048, U3072};
use zeroize::Zeroizing;

use crate::bls::{G1, G2};
use crate::error::Result;
use crate::{Algorithm, Sizes, bbs, cl, ps};

/// A signature scheme with unlinkable selective disclosure. Its operations are the methods of
/// [`SecretKey`](crate::SecretKey), [`PublicKey`](crate::PublicKey) and [`Credential`](crate::Credential).
///
/// Only this crate can implement it.
pub trait Scheme: Sealed + 'static {
    /// The scheme as a value.
    const ALGORITHM: Algorithm;
}

macro_rules! schemes {
    ($($(#[$doc:meta])* $name:ident => $engine:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        impl Scheme for $name {
            const ALGORITHM: Algorithm = Algorithm::$name;
        }

        impl Sealed for $name {
            type Engine = $engine;
        }
    )*};
}

schemes! {
    /// BBS as the CFRG draft has it, in the suite BLS12-381-SHA-256. Choose this one unless you need another.
    Bbs => bbs::Cfrg<false>;
    /// BBS as the CFRG draft has it, in the suite BLS12-381-SHAKE-256.
    BbsShake256 => bbs::Cfrg<true>;
    /// BBS+ (Camenisch, Drijvers and Lehmann, 2016), with signatures in G1 and keys in G2.
    BbsPlus => bbs::Plus<G1>;
    /// BBS+ with signatures in G2 and keys in G1.
    BbsPlusG2 => bbs::Plus<G2>;
    /// Pointcheval and Sanders (2016): the fastest to sign, with keys that grow with the attributes.
    Ps => ps::Ps;
    /// Camenisch and Lysyanskaya, as in Idemix, with a modulus of 3072 bits. It needs no pairing.
    Cl => cl::Cl<{ U3072::LIMBS }>;
    /// CL with a modulus of 2048 bits: about 112-bit security.
    Cl2048 => cl::Cl<{ U2048::LIMBS }>;
}

/// How far key generation has come. Only CL reports any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Looking for two safe primes. Each candidate has the same small chance, so no time left can be given.
    Primes {
        /// 0 or 1.
        found: usize,
        /// Candidates tested so far.
        tested: u64,
    },
    /// Computing the public key and its proof.
    PublicKey {
        /// Exponentiations made.
        done: usize,
        /// Exponentiations in all.
        total: usize,
    },
}

pub type Report<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

pub trait Sealed {
    type Engine: Engine;
}

/// What one proof is about. The two lists increase, and together hold each position once.
pub struct Showing<'a> {
    pub disclosed: &'a [usize],
    pub hidden: Vec<usize>,
    pub nonce: &'a [u8],
}

/// A scheme's mathematics. Callers have checked every count, position and encoded length against [`Engine::sizes`].
pub trait Engine: 'static {
    type Secret: Send + Sync;
    type Public: Send + Sync;
    /// A signature that verified, with what does not change from one proof to the next.
    type Witness: Send + Sync;

    fn sizes(count: usize, hidden: usize) -> Sizes;

    /// The secret key, and the encoded public key.
    fn generate(count: usize, report: Report) -> Result<(Self::Secret, Vec<u8>)>;

    fn decode_public(bytes: &[u8], count: usize) -> Result<Self::Public>;

    fn encode_secret(secret: &Self::Secret) -> Zeroizing<Vec<u8>>;

    /// Refuses a secret that does not belong to `public`.
    fn decode_secret(bytes: &[u8], public: &Self::Public) -> Result<Self::Secret>;

    fn sign(secret: &Self::Secret, public: &Self::Public, header: &[u8], messages: &[&[u8]]) -> Result<Vec<u8>>;

    fn verify(public: &Self::Public, header: &[u8], messages: &[&[u8]], signature: &[u8]) -> Result<Self::Witness>;

    fn prove(public: &Self::Public, witness: &Self::Witness, showing: &Showing) -> Result<Vec<u8>>;

    /// `values` has one message for each disclosed position.
    fn verify_proof(
        public: &Self::Public,
        header: &[u8],
        showing: &Showing,
        values: &[&[u8]],
        proof: &[u8],
    ) -> Result<()>;
}

/// Cuts an encoding, whose length has been checked, into its fields.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take(&mut self, len: usize) -> &'a [u8] {
        let (field, rest) = self.0.split_at(len);
        self.0 = rest;
        field
    }
}

//! HMAC, RSA and ECDSA, as RFC 7518 uses them.

use aws_lc_rs::hmac;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{self as aws, EcdsaKeyPair, ParsedPublicKey, RsaKeyPair};
use tughra_keys::{Format, SecretKey};

use crate::{Algorithm, Error};

pub const IS_BUILT: bool = true;

enum Scheme {
    Hmac(hmac::Algorithm),
    Rsa(&'static aws::RsaSignatureEncoding, &'static aws::RsaParameters),
    Ecdsa(&'static aws::EcdsaSigningAlgorithm, usize),
}

fn scheme(algorithm: Algorithm) -> Option<Scheme> {
    Some(match algorithm {
        Algorithm::Hs256 => Scheme::Hmac(hmac::HMAC_SHA256),
        Algorithm::Hs384 => Scheme::Hmac(hmac::HMAC_SHA384),
        Algorithm::Hs512 => Scheme::Hmac(hmac::HMAC_SHA512),
        Algorithm::Rs256 => Scheme::Rsa(&aws::RSA_PKCS1_SHA256, &aws::RSA_PKCS1_2048_8192_SHA256),
        Algorithm::Rs384 => Scheme::Rsa(&aws::RSA_PKCS1_SHA384, &aws::RSA_PKCS1_2048_8192_SHA384),
        Algorithm::Rs512 => Scheme::Rsa(&aws::RSA_PKCS1_SHA512, &aws::RSA_PKCS1_2048_8192_SHA512),
        Algorithm::Ps256 => Scheme::Rsa(&aws::RSA_PSS_SHA256, &aws::RSA_PSS_2048_8192_SHA256),
        Algorithm::Ps384 => Scheme::Rsa(&aws::RSA_PSS_SHA384, &aws::RSA_PSS_2048_8192_SHA384),
        Algorithm::Ps512 => Scheme::Rsa(&aws::RSA_PSS_SHA512, &aws::RSA_PSS_2048_8192_SHA512),
        Algorithm::Es256 => Scheme::Ecdsa(&aws::ECDSA_P256_SHA256_FIXED_SIGNING, 64),
        Algorithm::Es384 => Scheme::Ecdsa(&aws::ECDSA_P384_SHA384_FIXED_SIGNING, 96),
        Algorithm::Es512 => Scheme::Ecdsa(&aws::ECDSA_P521_SHA512_FIXED_SIGNING, 132),
        Algorithm::EdDsa | Algorithm::Ed25519 | Algorithm::Ed448 => return None,
    })
}

/// A key made ready to verify under one algorithm.
pub enum Checker {
    Hmac(Box<hmac::Key>),
    Public(ParsedPublicKey),
}

impl Checker {
    /// `key` is an HMAC secret, or a SubjectPublicKeyInfo.
    pub fn new(algorithm: Algorithm, key: &[u8]) -> Option<Self> {
        let public = match scheme(algorithm)? {
            Scheme::Hmac(hash) => return Some(Self::Hmac(Box::new(hmac::Key::new(hash, key)))),
            Scheme::Rsa(_, parameters) => ParsedPublicKey::new(parameters, key),
            Scheme::Ecdsa(curve, _) => ParsedPublicKey::new(curve.verification_algorithm(), key),
        };
        public.ok().map(Self::Public)
    }

    pub fn holds(&self, message: &[u8], signature: &[u8]) -> bool {
        match self {
            Self::Hmac(key) => hmac::verify(key, message, signature).is_ok(),
            Self::Public(key) => key.verify_sig(message, signature).is_ok(),
        }
    }
}

/// A key made ready to sign under one algorithm.
pub enum Maker {
    Hmac(Box<hmac::Key>),
    Rsa(RsaKeyPair, &'static aws::RsaSignatureEncoding),
    Ecdsa(EcdsaKeyPair, usize),
}

impl Maker {
    pub fn new(algorithm: Algorithm, key: &SecretKey) -> Result<Self, Error> {
        let pkcs8 = || key.export(Format::Der, None).ok();
        let make = || match scheme(algorithm)? {
            Scheme::Hmac(hash) => Some(Self::Hmac(Box::new(hmac::Key::new(hash, key.as_hmac()?)))),
            Scheme::Rsa(padding, _) => Some(Self::Rsa(RsaKeyPair::from_pkcs8(&pkcs8()?).ok()?, padding)),
            Scheme::Ecdsa(curve, len) => Some(Self::Ecdsa(EcdsaKeyPair::from_pkcs8(curve, &pkcs8()?).ok()?, len)),
        };
        make().ok_or(Error::Signing(algorithm))
    }

    pub fn signature_len(&self) -> usize {
        match self {
            Self::Hmac(key) => key.algorithm().tag_len(),
            Self::Rsa(key, _) => key.public_modulus_len(),
            Self::Ecdsa(_, len) => *len,
        }
    }

    pub fn sign(&self, message: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::Hmac(key) => Some(hmac::sign(key, message).as_ref().into()),
            Self::Rsa(key, padding) => {
                let mut signature = vec![0; key.public_modulus_len()];
                key.sign(*padding, &SystemRandom::new(), message, &mut signature).ok().map(|()| signature)
            }
            Self::Ecdsa(key, _) => Some(key.sign(&SystemRandom::new(), message).ok()?.as_ref().into()),
        }
    }
}

//! The token libraries, each given the key that Tughra has.

use aws_lc_rs::signature::{self as aws, KeyPair, ParsedPublicKey};
use aws_lc_rs::{hmac, rand::SystemRandom};
use oxitoken::encoding::JwtEncodingError;
use oxitoken::error::JwtError;
use oxitoken::validation::{StaticKeyProvider, ValidationPipeline, VerificationKey};
use tughra_jwt::Algorithm;
use tughra_keys::{Format, SecretKey};

use crate::suite::Suite;
use crate::tokens::{AUDIENCE, Claims, ISSUER, add};

pub fn register(suite: &mut Suite, algorithm: Algorithm, key: &SecretKey) {
    use jsonwebtoken::{DecodingKey as Decoding, EncodingKey as Encoding};
    let der = key.export(Format::Der, None).unwrap_or_default();
    let checker = |kind, public: &[u8]| {
        let public = ParsedPublicKey::new(kind, public).unwrap();
        move |message: &[u8], signature: &[u8]| public.verify_sig(message, signature).is_ok()
    };
    let keys = match algorithm {
        Algorithm::Hs256 => {
            let secret = key.as_hmac().unwrap();
            let [one, other] = [(); 2].map(|()| hmac::Key::new(hmac::HMAC_SHA256, secret));
            let check = move |message: &[u8], tag: &[u8]| hmac::verify(&other, message, tag).is_ok();
            oxitoken(suite, algorithm, move |message| hmac::sign(&one, message), check);
            (Encoding::from_secret(secret).unwrap(), Decoding::from_secret(secret).unwrap())
        }
        Algorithm::EdDsa => {
            let pair = aws::Ed25519KeyPair::from_pkcs8(&der).unwrap();
            let public = pair.public_key().as_ref().to_vec();
            oxitoken(suite, algorithm, move |message| pair.sign(message), checker(&aws::ED25519, &public));
            (Encoding::from_ed_der(&der), Decoding::from_ed_der(&public))
        }
        Algorithm::Es256 => {
            let pair = aws::EcdsaKeyPair::from_pkcs8(&aws::ECDSA_P256_SHA256_FIXED_SIGNING, &der).unwrap();
            let public = pair.public_key().as_ref().to_vec();
            let sign = move |message: &[u8]| pair.sign(&SystemRandom::new(), message).unwrap();
            oxitoken(suite, algorithm, sign, checker(&aws::ECDSA_P256_SHA256_FIXED, &public));
            (Encoding::from_ec_der(&der), Decoding::from_ec_der(&public))
        }
        _ => {
            let (padding, kind) = match algorithm {
                Algorithm::Rs256 => (&aws::RSA_PKCS1_SHA256, &aws::RSA_PKCS1_2048_8192_SHA256),
                _ => (&aws::RSA_PSS_SHA256, &aws::RSA_PSS_2048_8192_SHA256),
            };
            let pair = aws::RsaKeyPair::from_pkcs8(&der).unwrap();
            let public = pair.public_key().as_ref().to_vec();
            let sign = move |message: &[u8]| {
                let mut signature = [0; 256];
                pair.sign(padding, &SystemRandom::new(), message, &mut signature).map(|()| signature).unwrap()
            };
            oxitoken(suite, algorithm, sign, checker(kind, &public));
            // PKCS#8 wraps a 2048-bit key's PKCS#1 in 26 bytes.
            (Encoding::from_rsa_der(&der[26..]), Decoding::from_rsa_der(&public))
        }
    };
    jsonwebtoken(suite, algorithm, keys);
}

fn jsonwebtoken(suite: &mut Suite, algorithm: Algorithm, keys: (jsonwebtoken::EncodingKey, jsonwebtoken::DecodingKey)) {
    let ((secret, public), own_name) = (keys, algorithm.name().parse().unwrap());
    let (header, mut demands) = (jsonwebtoken::Header::new(own_name), jsonwebtoken::Validation::new(own_name));
    demands.set_audience(&[AUDIENCE]);
    demands.set_issuer(&[ISSUER]);
    demands.validate_nbf = true;
    let encode = move |claims: &Claims| jsonwebtoken::encode(&header, claims, &secret).unwrap();
    let decode = move |token: &String| jsonwebtoken::decode::<Claims>(token, &public, &demands).unwrap();
    add(suite, ("jsonwebtoken", algorithm), encode, decode);
}

/// oxitoken takes its cryptography through traits. It gets aws-lc-rs, with every key parsed in advance.
fn oxitoken<Signature: AsRef<[u8]>>(
    suite: &mut Suite,
    algorithm: Algorithm,
    sign: impl Fn(&[u8]) -> Signature + 'static,
    check: impl Fn(&[u8], &[u8]) -> bool + Send + Sync + 'static,
) {
    let header = Header { alg: serde_json::from_value(algorithm.name().into()).unwrap(), typ: "JWT".into() };
    let pipeline =
        ValidationPipeline::<Header, Claims, _>::builder(StaticKeyProvider::new(Checking(header.alg, check)))
            .with_audience_validator(AUDIENCE)
            .with_issuer_validator(ISSUER)
            .with_not_before_validator()
            .with_expiration_validator()
            .build();
    let signer = Signing(sign(b"").as_ref().len(), sign);
    let encode = move |claims: &Claims| oxitoken::encoding::encode(&signer, &header, claims).unwrap();
    add(suite, ("oxitoken", algorithm), encode, move |token| pipeline.verify(token.as_bytes()).unwrap());
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Header {
    alg: oxitoken::Algorithm,
    typ: String,
}

/// The length of a signature, and how to make one.
struct Signing<Sign>(usize, Sign);
struct Checking<Check>(oxitoken::Algorithm, Check);

type Encoded = Result<(), JwtEncodingError<std::convert::Infallible>>;

impl<Signature: AsRef<[u8]>, Sign: Fn(&[u8]) -> Signature> oxitoken::encoding::Signer for Signing<Sign> {
    type Error = std::convert::Infallible;

    fn siglen(&self) -> usize {
        self.0
    }

    fn check_alg(&self, _: oxitoken::Algorithm) -> Encoded {
        Ok(())
    }

    fn sign_jwt(&self, _: oxitoken::Algorithm, token: &mut String) -> Encoded {
        let signature = self.1(token.as_bytes());
        self.append_sig(signature, token);
        Ok(())
    }
}

impl<Check: Fn(&[u8], &[u8]) -> bool> VerificationKey for Checking<Check> {
    fn alg(&self) -> Option<oxitoken::Algorithm> {
        Some(self.0)
    }

    fn verify(&self, message: &[u8], signature: &[u8]) -> Result<(), JwtError> {
        self.1(message, signature).then_some(()).ok_or(JwtError::InvalidSignature)
    }
}

macro_rules! getters {
    ($($owner:ty: $kind:path, $name:ident -> $result:ty = |$this:ident| $value:expr;)*) => {$(
        impl $kind for $owner {
            fn $name(&self) -> $result {
                let $this = self;
                $value
            }
        }
    )*};
}

getters! {
    Header: oxitoken::header::Alg, alg -> oxitoken::Algorithm = |header| header.alg;
    Claims: oxitoken::claims::Iss, iss -> &str = |claims| &claims.iss;
    Claims: oxitoken::claims::Aud, aud -> impl Iterator<Item = impl AsRef<str>> = |claims| [&claims.aud].into_iter();
    Claims: oxitoken::claims::Exp, exp -> i64 = |claims| claims.exp as i64;
    Claims: oxitoken::claims::Nbf, nbf -> i64 = |claims| claims.nbf as i64;
}

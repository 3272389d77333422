//! Writing the ASN.1 formats. `None` means that the format cannot hold the key.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef, UintRef};
use pkcs8::der::{self, Encode};
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::{EC, ED448, ED25519, RSA, damaged, encrypted};
use crate::ec::Curve;
use crate::public::Public;
use crate::rsa::{RsaPublic, RsaSecret};
use crate::secret::Secret;
use crate::{Format, Result, SecretBytes, text};

fn encode<T: Encode>(build: impl FnOnce() -> der::Result<T>) -> Result<SecretBytes> {
    build().and_then(|value| value.to_der()).map(Zeroizing::new).map_err(damaged)
}

fn wrap(label: &str, der: SecretBytes, format: Format) -> Option<SecretBytes> {
    Some(if format == Format::Der { der } else { text::armour(label, &der, 64) })
}

fn identifier(key: &Public) -> AlgorithmIdentifierRef<'static> {
    let (oid, parameters) = match key {
        Public::Ed25519(_) => (ED25519, None),
        Public::Ed448(_) => (ED448, None),
        Public::Rsa(_) => (RSA, Some(AnyRef::NULL)),
        Public::Ec(key) => (EC, Some((&key.curve.oid).into())),
    };
    AlgorithmIdentifierRef { oid, parameters }
}

pub fn public(key: &Public, format: Format) -> Result<Option<SecretBytes>> {
    let inner = match (key, format) {
        (Public::Rsa(key), Format::Pkcs1) => return Ok(wrap("RSA PUBLIC KEY", pkcs1_public(key)?, format)),
        (_, Format::Pkcs1) => return Ok(None),
        (Public::Ed25519(key), _) => key.as_bytes().to_vec(),
        (Public::Ed448(key), _) => key.as_bytes().to_vec(),
        (Public::Rsa(key), _) => pkcs1_public(key)?.to_vec(),
        (Public::Ec(key), _) => key.point.clone(),
    };
    let subject_public_key = BitStringRef::from_bytes(&inner);
    let info =
        encode(|| Ok(SubjectPublicKeyInfoRef { algorithm: identifier(key), subject_public_key: subject_public_key? }));
    Ok(wrap("PUBLIC KEY", info?, format))
}

/// PKCS#8 is written as version 1, without the public key, which is all that OpenSSL 3.0 reads.
pub fn secret(key: &Secret, format: Format, password: Option<&[u8]>) -> Result<Option<SecretBytes>> {
    let Some(public) = key.public() else { return Ok(None) };
    let inner = match (key, format) {
        (Secret::Rsa(key), Format::Pkcs1) => return Ok(wrap("RSA PRIVATE KEY", pkcs1_secret(key)?, format)),
        (Secret::Ec(key), Format::Sec1) => {
            let der = sec1(&key.scalar, Some(key.public.curve), Some(&key.public.point))?;
            return Ok(wrap("EC PRIVATE KEY", der, format));
        }
        (_, Format::Pkcs1 | Format::Sec1) => return Ok(None),
        (Secret::Rsa(key), _) => pkcs1_secret(key)?,
        (Secret::Ec(key), _) => sec1(&key.scalar, None, Some(&key.public.point))?,
        (Secret::Ed25519(key), _) => encode(|| OctetStringRef::new(key.seed()))?,
        (Secret::Ed448(key), _) => encode(|| OctetStringRef::new(key.seed()))?,
        (Secret::Hmac(_), _) => return Ok(None),
    };
    let info = encode(|| Ok(PrivateKeyInfoRef::new(identifier(&public), OctetStringRef::new(&inner)?)))?;
    Ok(match password {
        Some(password) => wrap("ENCRYPTED PRIVATE KEY", encrypted::encrypt(&info, password)?, format),
        None => wrap("PRIVATE KEY", info, format),
    })
}

pub fn sec1(scalar: &[u8], curve: Option<&Curve>, point: Option<&[u8]>) -> Result<SecretBytes> {
    let parameters = curve.map(|curve| sec1::EcParameters::NamedCurve(curve.oid));
    encode(|| Ok(sec1::EcPrivateKey { private_key: scalar, parameters, public_key: point }))
}

pub fn pkcs1_public(key: &RsaPublic) -> Result<SecretBytes> {
    encode(|| {
        Ok(pkcs1::RsaPublicKeyRef {
            modulus: UintRef::new(&key.modulus)?,
            public_exponent: UintRef::new(&key.exponent)?,
        })
    })
}

fn pkcs1_secret(key: &RsaSecret) -> Result<SecretBytes> {
    let [d, p, q, dp, dq, inverse] = key.parts.each_ref().map(|part| UintRef::new(part));
    encode(|| {
        Ok(pkcs1::RsaPrivateKeyRef {
            modulus: UintRef::new(&key.public.modulus)?,
            public_exponent: UintRef::new(&key.public.exponent)?,
            private_exponent: d?,
            prime1: p?,
            prime2: q?,
            exponent1: dp?,
            exponent2: dq?,
            coefficient: inverse?,
            other_prime_infos: None,
        })
    })
}

//! The examples of RFC 8410, 7638, 8037 and 7520.

use base16ct::lower::encode_string as hex;
use serde_json::Value;
use tughra_keys::{Error, Format, PublicKey, SecretKey};
use tughra_test_support::vector;

fn json(name: &str) -> Option<Value> {
    vector(name).map(|file| serde_json::from_slice(&file).unwrap())
}

#[test]
fn rfc8410() {
    let Some(values) = json("rfc8410/values.json") else { return };
    let file = |name: &str| vector(&format!("rfc8410/{name}")).unwrap();
    for name in ["ed25519-private-v1.der", "ed25519-private-v2-attribute-and-public.der"] {
        let key = SecretKey::load(file(name), None).unwrap();
        assert_eq!(hex(key.as_ed25519().unwrap().seed()), values["private_key"]);
        assert_eq!(*key.export(Format::Der, None).unwrap(), file("ed25519-private-v1.der"));
    }
    for (name, format) in [("ed25519-public.der", Format::Der), ("ed25519-public.pem", Format::Pkcs8)] {
        let key = PublicKey::load(file(name)).unwrap();
        assert_eq!(hex(key.as_ed25519().unwrap().as_bytes()), values["public_key"]);
        assert_eq!(key.export(format).unwrap(), file(name));
    }
    for name in ["x25519-cert-signed-by-ed25519.der", "x25519-cert-signed-by-ed25519.pem"] {
        assert!(matches!(PublicKey::load(file(name)), Err(Error::OtherAlgorithm(kind)) if kind.contains("X25519")));
    }
}

#[test]
fn rfc8037() {
    let Some(example) = json("rfc8037/rfc8037.json") else { return };
    let key = SecretKey::load(example["private_jwk"].to_string(), None).unwrap();
    assert_eq!(hex(key.as_ed25519().unwrap().seed()), example["private_key_hex"]);
    assert_eq!(PublicKey::load(example["public_jwk"].to_string()), key.public_key());
    assert_eq!(key.public_key().unwrap().jwk_thumbprint(), example["thumbprint"]);
    for jwk in example["non_signing_jwks"].as_array().unwrap() {
        assert!(matches!(PublicKey::load(jwk.to_string()), Err(Error::OtherAlgorithm(_))));
    }
}

#[test]
#[cfg(feature = "aws-lc")]
fn rfc7638() {
    let Some(example) = json("rfc7638/rfc7638.json") else { return };
    assert_eq!(PublicKey::load(example["jwk"].to_string()).unwrap().jwk_thumbprint(), example["thumbprint"]);
}

#[test]
#[cfg(feature = "aws-lc")]
fn rfc7520() {
    for name in ["3_2.ec_private_key", "3_4.rsa_private_key", "3_5.symmetric_key_mac_computation"] {
        let Some(mut jwk) = json(&format!("rfc7520-jose-cookbook/jwk/{name}.json")) else { return };
        let written = SecretKey::load(jwk.to_string(), None).unwrap().export(Format::Jwk, None).unwrap();
        jwk.as_object_mut().unwrap().remove("use");
        assert_eq!(serde_json::from_slice::<Value>(&written).unwrap(), jwk);
    }
    let for_encryption = vector("rfc7520-jose-cookbook/jwk/3_6.symmetric_key_encryption.json").unwrap();
    assert!(matches!(SecretKey::load(for_encryption, None), Err(Error::NotForSignatures { .. })));
}

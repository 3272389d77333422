//! What a signer writes, and the files that issuers publish.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use tughra_jwt::{Error, Invalid, KeyKind, KeySet, Signer, Unverified, bare_token};
use tughra_keys::{Format, SecretKey, export_jwk_set};

use crate::{CLAIMS, at_now, key, verdict};

fn header(token: &str) -> Value {
    serde_json::from_str(Unverified::<Value>::parse(token).unwrap().untrusted_header()).unwrap()
}

fn secret_jwk(members: Value) -> String {
    let mut jwk: Value = serde_json::from_slice(&key(1).export(Format::Jwk, None).unwrap()).unwrap();
    jwk.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    jwk.to_string()
}

#[test]
fn a_token_names_its_key_as_the_set_does() {
    for key in [key(1), SecretKey::load(secret_jwk(json!({"kid": "k1"})), None).unwrap()] {
        let set: Value = serde_json::from_slice(&export_jwk_set(&[key.public_key().unwrap()]).unwrap()).unwrap();
        let kid = &header(&Signer::new(&key).unwrap().sign_json(CLAIMS).unwrap())["kid"];
        assert!(kid.is_string() && *kid == set["keys"][0]["kid"]);
    }
}

#[test]
fn a_lifetime_becomes_exp() {
    let signer = Signer::new(&key(1)).unwrap();
    let hour = Some(Duration::from_secs(3600));
    for claims in [" { } ", r#"{"a":{"exp":1}}"#] {
        assert!(!signer.issue(claims, None).unwrap().expires);
        let issued = signer.issue(claims, hour).unwrap();
        let expiry = Unverified::<Value>::parse(&issued.token).unwrap().untrusted_claims()["exp"].as_u64().unwrap();
        let left = expiry - SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
        assert!(issued.expires && (3500..=3600).contains(&left));
    }
    assert_eq!(signer.issue(r#"{"\u0065xp":1}"#, hour), Err(Error::ExpiryTwice));
}

#[test]
fn a_type_that_writes_a_name_twice_is_refused() {
    #[derive(serde::Serialize)]
    struct Claims {
        admin: bool,
        #[serde(flatten)]
        more: BTreeMap<&'static str, bool>,
    }
    let sign = |name| Signer::new(&key(1)).unwrap().sign(&Claims { admin: false, more: [(name, true)].into() });
    assert!(matches!(sign("admin"), Err(Error::WouldBeRefused(Invalid::Repeated { .. }))));
    assert!(sign("admen").is_ok() && sign("").is_ok());
}

#[test]
fn key_ops_limits_only_what_it_leaves_out() {
    let token = Signer::new(&key(1)).unwrap().sign_json(CLAIMS).unwrap();
    for (operations, signs) in [(json!([]), true), (json!(["sign"]), true), (json!(["verify"]), false)] {
        let jwk = secret_jwk(json!({"key_ops": operations}));
        assert!(verdict(&at_now(KeySet::load(&jwk).unwrap()), &token).is_ok());
        assert_eq!(SecretKey::load(&jwk, None).err(), (!signs).then_some(tughra_keys::Error::VerifyOnly));
    }
    let shared = json!({"kty": "oct", "k": "A".repeat(43), "key_ops": ["verify"]}).to_string();
    let shared = SecretKey::load(shared, None).unwrap().export(Format::Jwk, None).unwrap();
    assert_eq!(Signer::new(&SecretKey::hmac(&shared).unwrap()).unwrap_err(), tughra_keys::Error::VerifyOnly.into());
}

#[test]
fn a_key_keeps_its_algorithm_where_that_is_not_the_default() {
    let needed = |name: &str| name.parse::<KeyKind>().unwrap().needed_labels().token_algorithm;
    assert_eq!(["ps256", "HS512"].map(needed), [Some("PS256".into()), Some("HS512".into())]);
    assert_eq!(["RS256", "ES384", "EdDSA", "rsa"].map(needed), [const { None }; 4]);
}

#[test]
fn what_is_copied_along_with_a_token() {
    assert_eq!([" a\n", "Bearer a", "authorization:  BEARER\ta"].map(bare_token), ["a"; 3]);
}

#[cfg(feature = "aws-lc")]
mod published {
    use tughra_keys::KeyFile;
    use tughra_test_support::input;

    use super::*;

    /// `None` without the files.
    fn check(keys: &str, token: &str) -> Option<Result<Value, Invalid>> {
        let token = String::from_utf8(input(token)?).unwrap();
        Some(verdict(&at_now(KeySet::load(input(keys)?).unwrap()), token.trim()))
    }

    #[test]
    fn keys_as_issuers_publish_them() {
        let firebase = "firebase-cert-map/firebase-certs.json";
        for (keys, token) in [
            (firebase, "firebase-cert-map/first.jwt"),
            (firebase, "firebase-cert-map/rs256.jwt"),
            ("jwks-x5c-only/x5c-only.json", "jwks-x5c-only/rs256.jwt"),
            ("did-key/did.txt", "did-key/ed.jwt"),
            ("did-key/multikey.txt", "did-key/ed.jwt"),
        ] {
            let Some(verdict) = check(keys, token) else { return };
            assert_eq!(verdict, Ok(json!({"sub": "u", "exp": 4102444800u64})), "{token}");
        }
        assert_eq!(check(firebase, "firebase-cert-map/first-wrongkid.jwt"), Some(Err(Invalid::Signature)));
    }

    #[test]
    fn a_der_signature_is_refused_as_that() {
        let Some(verdict) = check("es256-der-signature/p256.pub", "es256-der-signature/der.jwt") else { return };
        assert!(matches!(verdict, Err(Invalid::DerSignature { bytes: 71, wanted: 64, .. })));
    }

    #[test]
    fn an_oct_key_among_others_serves_only_on_request() {
        let shared = json!({"kty": "oct", "k": "A".repeat(43), "kid": "h"});
        let token =
            Signer::new(&SecretKey::hmac(shared.to_string().as_bytes()).unwrap()).unwrap().sign_json(CLAIMS).unwrap();
        let public: Value = serde_json::from_slice(&key(1).public_key().unwrap().export(Format::Jwk).unwrap()).unwrap();
        let mixed = json!({"keys": [shared, public]}).to_string();
        let refusal = verdict(&at_now(KeySet::load(&mixed).unwrap()), &token).unwrap_err().to_string();
        assert!(refusal.contains("HMAC secret among public keys"), "{refusal}");
        assert!(SecretKey::load(&mixed, None).is_err());
        assert!(KeySet::load(json!({"keys": [shared, {"kty": "okp"}]}).to_string()).is_err());

        let asked = KeySet::from_file(&KeyFile::parse_hmac(&mixed, None).unwrap(), None).unwrap();
        let alone = KeySet::load(json!({"keys": [shared]}).to_string()).unwrap();
        assert!([asked, alone].into_iter().all(|keys| verdict(&at_now(keys), &token).is_ok()));
    }
}

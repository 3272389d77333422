//! JSON credentials, and the frozen samples of their files.

use serde_json::{Value, json};

use super::{NONCE, fault, sample};
use crate::json::{IssuerKey, PublicKey};
use crate::{Algorithm, Error, Invalid, MAX_ATTRIBUTES};

const ATTRIBUTES: &str = include_str!("../../samples/attributes.json");
/// Stands for `present_all`.
const ALL: &[&str] = &["all"];

fn issuer(template: &str) -> IssuerKey {
    IssuerKey::generate(Algorithm::Bbs, template).unwrap()
}

fn present(key: &IssuerKey, attributes: &str, pointers: &[&str]) -> Result<String, Error> {
    let credential = key.public_key().verify_credential(key.issue(attributes)?)?;
    if pointers == ALL { credential.present_all(NONCE) } else { credential.present(pointers, NONCE) }
}

/// What a verifier reads, without the indentation.
fn seen(attributes: &str, pointers: &[&str]) -> String {
    let key = issuer(attributes);
    let disclosed = key.public_key().verify_presentation(present(&key, attributes, pointers).unwrap(), NONCE);
    disclosed.unwrap().to_json().lines().map(str::trim_start).collect()
}

fn edited(file: &str, edit: impl FnOnce(&mut Value)) -> String {
    let mut value = serde_json::from_str(file).unwrap();
    edit(&mut value);
    value.to_string()
}

#[test]
fn frozen_samples_still_open() {
    for &algorithm in Algorithm::ALL {
        let key = IssuerKey::from_json(sample(algorithm, "issuer.key")).unwrap();
        assert_eq!(*key.to_json(), sample(algorithm, "issuer.key"));
        let has_public_file = ![Algorithm::Cl, Algorithm::Cl2048].contains(&algorithm);
        let public = sample(algorithm, if has_public_file { "issuer.key.pub" } else { "issuer.key" });
        let public = PublicKey::from_json(&public).unwrap();
        assert_eq!((public.algorithm(), public.to_json()), (algorithm, key.public_key().to_json()));

        let credentials = [sample(algorithm, "credential.json"), key.issue(ATTRIBUTES).unwrap()];
        let fresh = credentials.map(|credential| {
            public.verify_credential(&credential).unwrap().present(&["/height", "/address/city"], b"frozen").unwrap()
        });
        for presentation in fresh.into_iter().chain([sample(algorithm, "presentation.json")]) {
            let disclosed = public.verify_presentation(&presentation, b"frozen").unwrap();
            assert_eq!(disclosed.iter().collect::<Vec<_>>(), [("/address/city", r#""Köln""#), ("/height", "1.65")]);
            assert!(!presentation.contains("Zoë"));
        }
    }
}

#[test]
fn pointers_select_what_rfc_6901_says() {
    let document = r#"{"a/b": 1, "m~n": 2, "": 3, "a": {"b": 4, "": 5}, "a0": 6, "a.": 7, "l": [8, [9], {}]}"#;
    for (pointers, wanted) in [
        (&[][..], "{}"),
        (&["/a~1b", "/m~0n"], r#"{"a/b": 1,"m~n": 2}"#),
        (&["/"], r#"{"": 3}"#),
        (&["/a/b", "/a", "/a/b"], r#"{"a": {"": 5,"b": 4}}"#),
        (&["/l"], r#"{"l": [8,[9],{}]}"#),
        (&["/l/1"], r#"{"l": {"1": [9]}}"#),
    ] {
        assert_eq!(seen(document, pointers), wanted);
    }
    assert_eq!(serde_json::from_str::<Value>(&seen(document, ALL)).ok(), serde_json::from_str(document).ok());
    assert_eq!(seen("[0,1,2,3,4,5,6,7,8,9,10]", &["/10", "/2"]), r#"{"2": 2,"10": 10}"#);
    assert_eq!(seen("5", ALL), "5");
    for pointer in ["a0", "/A", "/a/b/c", "/l/3", "/l/01", "/l/-", "/m~n", "/a0/"] {
        let error = present(&issuer(document), document, &[pointer]).unwrap_err();
        assert!(matches!(&error, Error::UnknownPointer { pointer: named, .. } if named == pointer), "{error}");
    }
}

#[test]
fn values_come_out_as_they_went_in() {
    let values = r#"[0,"0","",-0,123456789012345678901234567890,0.1000000000000000000001,"\u0000😀",false,null]"#;
    assert_eq!(seen(values, ALL), values);
}

#[test]
fn attributes_must_fit_the_template() {
    let key = issuer(r#"{"a": 1, "b": {"c": 2}, "d": [3, 4]}"#);
    assert!(key.issue(r#"{"d": ["x", null], "b": {"c": []}, "\u0061": true}"#).is_ok());
    let shape = |pointer: &str, expected| Error::Shape { pointer: pointer.into(), expected };
    for (attributes, error) in [
        (r#"{"b": {"c": 2}, "d": [3, 4]}"#, Error::MissingAttribute("/a".into())),
        (r#"{"a": 1, "b": {}, "d": [3, 4]}"#, Error::MissingAttribute("/b/c".into())),
        (r#"{"a": 1, "b": {"c": 2}, "d": [3]}"#, Error::MissingAttribute("/d/1".into())),
        (r#"{"a": 1, "b": {"c": 2}, "d": [3, 4, 5]}"#, Error::ExtraAttribute("/d/2".into())),
        (r#"{"a": 1, "b": {"c": 2, "e": {}}, "d": [3, 4]}"#, Error::ExtraAttribute("/b/e".into())),
        (r#"{"a": [1], "b": {"c": 2}, "d": [3, 4]}"#, Error::ExtraAttribute("/a/0".into())),
        (r#"{"a": 1, "b": {"c": 2}, "d": {"0": 3, "1": 4}}"#, shape("/d", "an array")),
        (r#"{"a": 1, "b": null, "d": [3, 4]}"#, shape("/b", "an object")),
        (r#"{"a": 1, "b": {"c": 2, "\u0063": 2}, "d": [3, 4]}"#, Error::RepeatedAttribute("/b/c".into())),
    ] {
        assert_eq!(key.issue(attributes), Err(error));
    }
}

#[test]
fn nothing_is_disclosed_or_signed_by_a_slip() {
    let key = issuer(ATTRIBUTES);
    assert_eq!(present(&key, ATTRIBUTES, &["/height", ""]), Err(Error::EmptyPointer));
    let twice = Value::from(ATTRIBUTES).to_string();
    assert_eq!(IssuerKey::generate(Algorithm::Bbs, &twice).unwrap_err(), Error::EncodedTwice);
    assert_eq!(issuer("0").issue(&twice), Err(Error::EncodedTwice));
    assert_eq!(seen(r#""[sic]""#, ALL), r#""[sic]""#);
}

#[test]
fn a_key_under_a_password() {
    let frozen = include_str!("../../samples/encrypted/issuer.key");
    let key = IssuerKey::load(frozen, Some(b"correct horse")).unwrap();
    assert_eq!(*key.to_json(), sample(Algorithm::Bbs, "issuer.key"));
    assert_eq!(PublicKey::from_json(frozen).unwrap().to_json(), key.public_key().to_json());
    assert_eq!(IssuerKey::from_json(frozen).unwrap_err(), Error::PasswordNeeded);
    assert_eq!(key.export(Some(b"")), Err(Error::EmptyPassword));

    let load = |file: String| IssuerKey::load(file, Some(b"correct horse")).unwrap_err();
    assert_eq!(load(frozen.replace("floor", "admin")), Error::WrongPassword);
    // The first six digits hold the iterations.
    let endless = edited(frozen, |file| {
        file["encrypted_secret_key"] = json!(["______", &file["encrypted_secret_key"].as_str().unwrap()[6..]].concat());
    });
    assert!(load(endless).to_string().contains("20 million"));
    assert_eq!(load(edited(frozen, |file| file["version"] = json!(3))), Error::Version(3));
}

#[test]
fn nesting_does_not_multiply_the_work() {
    let refusal = |depth| {
        let template = format!("{}{}0{}", "[".repeat(depth), "0,".repeat(3 << 20), "]".repeat(depth));
        let times = (0..3).map(|_| {
            let start = std::time::Instant::now();
            assert_eq!(IssuerKey::generate(Algorithm::Bbs, &template).unwrap_err(), Error::TooManyAttributes);
            start.elapsed()
        });
        times.min().unwrap()
    };
    assert!(refusal(64) < 12 * refusal(1));
}

#[test]
fn limits_are_exact() {
    let generate = |template: String| IssuerKey::generate(Algorithm::Bbs, &template).map(drop);
    let zeros = |count| format!("[{}0]", "0,".repeat(count - 1));
    assert_eq!(generate(zeros(MAX_ATTRIBUTES)), Ok(()));
    assert_eq!(generate(zeros(MAX_ATTRIBUTES + 1)), Err(Error::TooManyAttributes));
    assert_eq!(generate(format!("[{},0]", zeros(MAX_ATTRIBUTES))), Err(Error::TooManyAttributes));
    assert_eq!(generate("{}".into()), Err(Error::NoAttributes));

    let nested = |depth| format!("{}0{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(seen(&nested(64), ALL), nested(64));
    for depth in [65, 100_000] {
        assert!(generate(nested(depth)).unwrap_err().to_string().contains("more than 64 deep"));
    }
    let chains = format!("[{}]", vec![nested(60); 4400].join(","));
    assert!(generate(chains).unwrap_err().to_string().contains("more than 262144 arrays and objects"));
    let named = |len| format!(r#"{{"{}": 0}}"#, "n".repeat(len));
    assert_eq!(generate(named(1023)), Ok(()));
    assert!(generate(named(1024)).unwrap_err().to_string().contains("over 1024 bytes"));
}

#[test]
fn a_changed_presentation_is_invalid() {
    let key = issuer(ATTRIBUTES);
    let presentation = present(&key, ATTRIBUTES, &["/address", "/flags/0"]).unwrap();
    let verify = |text: &str| key.public_key().verify_presentation(text, NONCE);
    assert_eq!(verify(&edited(&presentation, |_| ())).unwrap().get("/address/floor"), Some("0"));

    let with =
        |pointer: &str, value: Value| fault(verify(&edited(&presentation, |file| file["disclosed"][pointer] = value)));
    for value in [json!(1), json!("0"), json!(0.0), json!(false), json!(null), json!([])] {
        assert_eq!(with("/address/floor", value), Invalid::Proof);
    }
    assert_eq!(with("/flags/0", json!("true")), Invalid::Proof);
    assert!(matches!(with("/name", json!("Zoë")), Invalid::Length { .. }));
    let content = |error: Error| Invalid::Content(error.into());
    assert_eq!(with("/admin", json!(true)), content(Error::ExtraAttribute("/admin".into())));
    assert!(with("/address/floor", json!([0])).to_string().contains("must be a single value"));

    let twice = presentation.replace(r#""/flags/0": true"#, r#""/flags/0": true, "/flags/0": false"#);
    assert_eq!(fault(verify(&twice)), content(Error::RepeatedAttribute("/flags/0".into())));
    let beside = edited(&presentation, |file| file["attributes"] = json!({"admin": true}));
    assert!(fault(verify(&beside)).to_string().contains(r#""attributes" does not belong"#));
    let second = presentation.replacen('{', r#"{"disclosed": {},"#, 1);
    assert!(fault(verify(&second)).to_string().contains("appears twice"));
    assert_eq!(fault(verify(&presentation.replace("\"bbs\"", "\"ps\""))), Invalid::OtherKey);
    for len in 0..presentation.trim_end().len() {
        fault(verify(&presentation[..presentation.floor_char_boundary(len)]));
    }
}

#[test]
fn the_signature_covers_the_template() {
    let (attributes, key) = (r#"{"shown": 1, "hidden": 2}"#, issuer(r#"{"shown": 0, "hidden": 0}"#));
    let presentation = present(&key, attributes, &["/shown"]).unwrap();
    let renamed = IssuerKey::from_json(key.to_json().replace("hidden", "other")).unwrap();
    assert_eq!(fault(renamed.public_key().verify_presentation(&presentation, NONCE)), Invalid::OtherKey);

    let other: Value = serde_json::from_str(&renamed.issue(r#"{"shown": 1, "other": 2}"#).unwrap()).unwrap();
    let relabelled = edited(&presentation, |file| file["issuer"] = other["issuer"].clone());
    assert_eq!(fault(renamed.public_key().verify_presentation(&relabelled, NONCE)), Invalid::Proof);
}

#[test]
fn a_changed_credential_is_invalid() {
    let key = issuer(ATTRIBUTES);
    let credential = key.issue(ATTRIBUTES).unwrap();
    let with = |name: &str| {
        fault(key.public_key().verify_credential(edited(&credential, |file| file["attributes"][name] = json!("Eve"))))
    };
    assert_eq!(with("name"), Invalid::Signature);
    assert_eq!(with("role"), Invalid::Content(Error::ExtraAttribute("/role".into()).into()));
    assert_eq!(fault(issuer(ATTRIBUTES).public_key().verify_credential(&credential)), Invalid::OtherKey);
}

#[test]
fn what_cannot_be_judged_gets_no_verdict() {
    let key = issuer(ATTRIBUTES);
    let (public, credential) = (key.public_key(), key.issue(ATTRIBUTES).unwrap());
    let wrong_kind = |expected, found| Error::WrongKind { expected, found };
    assert_eq!(IssuerKey::from_json(public.to_json()).unwrap_err(), wrong_kind("secret key", "public key"));
    assert_eq!(public.verify_presentation(&credential, NONCE).unwrap_err(), wrong_kind("presentation", "credential"));
    let later = edited(&credential, |file| file["version"] = json!(2));
    assert_eq!(public.verify_credential(&later).unwrap_err(), Error::Version(2));
    assert_eq!(public.verify_credential(&credential).unwrap().present_all(b""), Err(Error::EmptyNonce));
    assert_eq!(public.verify_presentation("", b"").unwrap_err(), Error::EmptyNonce);
}

#[test]
fn neither_keys_nor_debug_output_hold_values_or_secrets() {
    let key = issuer(ATTRIBUTES);
    assert!(!key.to_json().contains("Zoë") && !key.public_key().to_json().contains("secret"));
    let credential = key.public_key().verify_credential(key.issue(ATTRIBUTES).unwrap()).unwrap();
    let public = "PublicKey { scheme: Bbs, attributes: 7, .. }";
    assert_eq!(format!("{key:?}"), format!("IssuerKey {{ public: {public}, .. }}"));
    assert_eq!(format!("{credential:?}"), format!("Credential {{ issuer: {public}, .. }}"));
}

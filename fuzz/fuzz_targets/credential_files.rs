//! Any text as each of the credential files and as attributes: nothing panics, only what was signed verifies, and what
//! is issued can be shown.

#![no_main]

use std::sync::LazyLock;

use tughra_credentials::Algorithm;
use tughra_credentials::json::{IssuerKey, PublicKey};

static FROZEN: LazyLock<PublicKey> = LazyLock::new(|| {
    PublicKey::from_json(include_str!("../../crates/credentials/samples/bbs/issuer.key.pub")).unwrap()
});

fn show_all(key: &PublicKey, credential: &str) -> Result<String, tughra_credentials::Error> {
    let presentation = key.verify_credential(credential)?.present_all(b"n").unwrap();
    Ok(key.verify_presentation(&presentation, b"n").unwrap().to_json())
}

static SIGNED: LazyLock<String> =
    LazyLock::new(|| show_all(&FROZEN, include_str!("../../crates/credentials/samples/bbs/credential.json")).unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Ok(text) = str::from_utf8(input) else { return };
    if let Ok(key) = IssuerKey::from_json(text) {
        assert_eq!(IssuerKey::from_json(key.to_json()).unwrap().to_json(), key.to_json());
    }
    if let Ok(key) = PublicKey::from_json(text) {
        assert_eq!(PublicKey::from_json(key.to_json()).unwrap().to_json(), key.to_json());
    }
    if let Ok(shown) = show_all(&FROZEN, text) {
        assert_eq!(shown, *SIGNED);
    }
    if let Ok(shown) = FROZEN.verify_presentation(text, b"frozen") {
        assert_eq!(shown.iter().collect::<Vec<_>>(), [("/address/city", "\"Köln\""), ("/height", "1.65")]);
    }
    // Only short texts, since this costs a hundred times the rest.
    if text.len() < 150
        && let Ok(key) = IssuerKey::generate(Algorithm::Bbs, text)
    {
        let credential = key.issue(text).unwrap();
        let shown = show_all(key.public_key(), &credential).unwrap();
        assert_eq!(key.issue(&shown).unwrap(), credential);
    }
});

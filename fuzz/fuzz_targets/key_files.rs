//! Arbitrary bytes as a key file, a signature file, allowed signers and revoked keys.

#![no_main]
#![forbid(unsafe_code)]

use std::time::UNIX_EPOCH;

use libfuzzer_sys::fuzz_target;
use tughra_files::ssh::{AllowedSigners, RevokedKeys};
use tughra_files::{Options, Signature};
use tughra_keys::{Format, PublicKey, SecretKey, StoredKey};

/// Whatever loads can be written, and reads back as the same key.
fn check_key(stored: &StoredKey) {
    let (public, secret) = (stored.public_key(None), stored.secret_key(None));
    for &format in Format::WRITABLE {
        // Base64 made only of hex digits is read as hex, so that a hex key that was cut short is refused.
        let is_taken_for_hex = |file: &[u8]| {
            let text = file.trim_ascii();
            let digits = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text);
            format == Format::Base64 && digits.iter().all(u8::is_ascii_hexdigit)
        };
        if let Ok(file) = public.as_ref().map_err(Clone::clone).and_then(|key| key.export(format))
            && !is_taken_for_hex(&file)
        {
            // Raw bytes that happen to be text, or to hold a text format's mark, are read as text.
            let back = PublicKey::load(&file);
            assert!(back == public || format == Format::Raw && (file.is_ascii() || back.is_err()), "{format}");
        }
        if let Ok(key) = &secret
            && let Ok(file) = key.export(format, None)
            && format != Format::Raw
            && !is_taken_for_hex(&file)
        {
            assert_eq!(SecretKey::load(file, None).unwrap().public_key(), key.public_key(), "{format}");
        }
    }
}

fuzz_target!(|file: &[u8]| {
    StoredKey::parse_all(file).iter().flatten().for_each(check_key);

    // The corpus starts from signatures of "data" by this key, and of nothing else.
    let key = SecretKey::load("42".repeat(32), None).unwrap().public_key().unwrap();
    if let Ok(signature) = Signature::parse(file) {
        let written = signature.to_bytes();
        assert!(Signature::parse(&written).is_ok_and(|again| again.to_bytes() == written) || written.len() <= 114);
        assert!(signature.verify(std::slice::from_ref(&key), &Options::default(), &b"other"[..]).is_err());
    }
    let signers = AllowedSigners::parse(file);
    if signers.check(&key, Some("dev@example.com"), "git", UNIX_EPOCH).is_ok() {
        assert!(!signers.principals(&key, UNIX_EPOCH).is_empty());
    }
    _ = RevokedKeys::parse(file).map(|revoked| revoked.check(&key));
});

//! A file, read as a signature, as the keys that count, as allowed signers and as revoked keys.

#![no_main]

use std::slice;
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use libfuzzer_sys::fuzz_target;
use tughra_files::ssh::{self, AllowedSigners, RevokedKeys};
use tughra_files::{Format, Options, Signature, Trusted};
use tughra_keys::{PublicKey, SecretKey};

/// The corpus starts from signatures of "data" by this key, and of nothing else.
static SIGNER: LazyLock<(PublicKey, Signature)> = LazyLock::new(|| {
    let key = SecretKey::from_seed(&[0x42; 32]).unwrap();
    let signature = tughra_files::sign(&key, Format::SshSig, &Options::default(), &b"data"[..]).unwrap();
    (key.public_key().unwrap(), signature)
});

fuzz_target!(|file: &[u8]| {
    let ((key, good), options) = (&*SIGNER, Options::default());
    for signature in [Signature::parse(file), ssh::parse_signature(file)].into_iter().flatten() {
        // Raw bytes that happen to be text, or to have another format's mark, are read as that.
        let written = signature.to_bytes();
        assert!(Signature::parse(&written).is_ok_and(|again| again.to_bytes() == written) || written.len() <= 114);
        assert!(signature.verify(slice::from_ref(key), &options, &b"other"[..]).is_err());
    }

    let (signers, time) = (AllowedSigners::parse(file), UNIX_EPOCH + Duration::from_secs(1_750_000_000));
    if signers.check(key, b"dev@example.com", "git", time).is_ok() {
        let line = key.export(tughra_keys::Format::OpenSsh).unwrap();
        let digits = line.split(u8::is_ascii_whitespace).nth(1).unwrap();
        assert!(file.contains(&0) || file.windows(digits.len()).any(|window| window == digits));
    }
    _ = signers.principals(key, time);
    _ = RevokedKeys::parse(file).map(|revoked| revoked.check(key));

    if let Ok(trusted) = Trusted::load(file) {
        assert!(trusted.verify(good, &options, &b"other"[..]).is_err());
        assert!(trusted.verify(good, &options, &b"data"[..]).into_iter().all(|verified| verified.key == *key));
    }
});

//! Bytes that may be either half, and text that may be in either encoding.

use tughra_keys::{
    Encoding, Error, Format, Half, KeyFile, PublicKey, SecretKey, StoredKey, Verifier, could_be_secret, export_jwk_set,
};

use crate::{file, key, public, text};

#[test]
fn bare_bytes_do_not_sign_until_they_are_declared() {
    for format in [Format::Raw, Format::Hex, Format::Base64] {
        assert_eq!(SecretKey::load(public(1).export(format).unwrap(), None).unwrap_err(), Error::MayBePublic);
        let seed = SecretKey::from_seed(&[0x80; 32]).unwrap().export(format, None).unwrap();
        assert_eq!(crate::secret(seed).public_key(), Ok(public(0x80)));
    }
}

#[test]
fn bare_bytes_verify_and_do_not_come_out_until_they_are_declared() {
    let signature = key().as_ed25519().unwrap().sign(b"data");
    let saved = file(0x42, Format::Hex);
    let loaded = PublicKey::load(&saved).unwrap();
    let verifier = Verifier::new(&loaded).unwrap();
    assert!(verifier.verify(b"data", signature.as_ref()).is_ok());

    assert!(Format::WRITABLE.iter().all(|&format| loaded.export(format) == Err(Error::MayBeSecret)));
    assert_eq!(loaded.as_bytes(), Err(Error::MayBeSecret));
    assert_eq!(export_jwk_set(std::slice::from_ref(&loaded)), Err(Error::MayBeSecret));
    let shown = format!("{loaded:?} {verifier:?} {:?} {:?}", loaded.names(), KeyFile::parse(&saved));
    assert!(format!("{:?}", public(0x42)).contains(&saved[..16]) && !shown.contains(&saved[..16]), "{shown}");

    let declared = StoredKey::parse(&saved).unwrap().declared(Half::Public).unwrap().public_key(None).unwrap();
    assert_eq!(text(declared.export(Format::Hex).unwrap()), saved);
}

#[test]
fn base58_is_never_read_as_another_key() {
    let (mut random, mut ambiguous) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..1500 {
        let key =
            SecretKey::from_seed(&std::array::from_fn::<_, 32, _>(|_| random.u8(..))).unwrap().public_key().unwrap();
        let [base58, base64, hex] =
            [Format::Base58, Format::Base64, Format::Hex].map(|it| text(key.export(it).unwrap()));
        assert_eq!(PublicKey::from_line(&base58, Some(Encoding::Base58)).as_ref(), Ok(&key));
        for named in [None, Some(Encoding::Base58)] {
            assert!([&base64, &hex].iter().all(|file| PublicKey::from_line(file, named).as_ref() == Ok(&key)));
        }
        match PublicKey::load(&base58) {
            Err(Error::AmbiguousEncoding) => {
                ambiguous += 1;
                assert_ne!(PublicKey::from_line(&base58, Some(Encoding::Base64)), Ok(key));
                let in_list = KeyFile::parse(hex + &base58).unwrap_err();
                assert_eq!(in_list, Error::OnLine { line: 2, cause: Box::new(Error::AmbiguousEncoding) });
            }
            loaded => assert_eq!(loaded, Ok(key)),
        }
    }
    assert!((5..50).contains(&ambiguous), "{ambiguous}");
    let mistyped = "O".repeat(42) + "A";
    assert_eq!(PublicKey::from_line(&mistyped, Some(Encoding::Base58)), Err(Error::NotInEncoding(Encoding::Base58)));
}

#[test]
fn a_secret_is_told_from_a_name() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..50 {
        let key = SecretKey::from_seed(&std::array::from_fn::<_, 32, _>(|_| random.u8(..))).unwrap();
        for (format, file) in Format::WRITABLE.iter().filter_map(|&it| Some((it, key.export(it, None).ok()?))) {
            let wrapped = <base64ct::Base64 as base64ct::Encoding>::encode_string(&file);
            assert!(could_be_secret(&wrapped), "{format}: {wrapped}");
            let plain = String::from_utf8_lossy(&file);
            assert!(format.is_binary() || could_be_secret(&format!("--key={}", plain.trim())), "{format}: {plain}");
        }
    }
    for (before, after) in [("", ":"), ("0x", ", "), ("\\x", "")] {
        let row: String = (0xa0..0xc0).map(|byte| format!("{before}{byte:x}{after}")).collect();
        assert!(could_be_secret(&row), "{row}");
    }
    assert!(could_be_secret(&format!("x{}", "9d".repeat(32))));
    for name in
        ["my.key", "/home/Alice/Projects/Release2027/keys/signing", "deploy/PRODUCTION_SIGNING_KEY_2027_BACKUP_A"]
    {
        assert!(!could_be_secret(name), "{name}");
    }
}

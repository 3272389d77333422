//! Keys whose halves differ, that ask for too much, or that are not keys.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use tughra_keys::{Algorithm, Error, Format, MAX_FILE_BYTES, PublicKey, SecretKey, StoredKey};

use crate::{key, text};

/// Changes the bytes within a file's base64.
fn edited(file: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> String {
    let file = text(file);
    let body: Vec<_> = file.lines().skip(1).take_while(|line| !line.starts_with('-')).collect();
    let mut bytes = Base64::decode_vec(&body.concat()).unwrap();
    edit(&mut bytes);
    file.replace(&body.join("\n"), &Base64::encode_string(&bytes))
}

fn replace_all(bytes: &mut [u8], old: &[u8], new: &[u8]) {
    let places: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(old)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + new.len()].copy_from_slice(new));
}

fn halves() -> [Vec<u8>; 2] {
    [key(), SecretKey::from_seed(&[0x80; 32]).unwrap()]
        .map(|key| key.public_key().unwrap().export(Format::Raw).unwrap())
}

/// PKCS#8 version 2, with the public key tagged as RFC 5958 has it, and as ring once wrote it.
fn version_2(public: &[u8]) -> [Vec<u8>; 2] {
    let der = key().export(Format::Der, None).unwrap();
    [&[0x81, 0x21, 0][..], &[0xa1, 0x23, 0x03, 0x21, 0]]
        .map(|tag| [&[0x30, (46 + tag.len() + 32) as u8, 2, 1, 1], &der[5..], tag, public].concat())
}

#[test]
fn a_stored_public_half_must_be_the_secrets() {
    let [own, other] = halves();
    for file in version_2(&own) {
        assert_eq!(PublicKey::load(file), key().public_key());
    }
    let mut files = version_2(&other).to_vec();
    files.push([&[0x42; 32], &other[..]].concat());
    let [own_x, other_x] = [&own, &other].map(|half| Base64UrlUnpadded::encode_string(half));
    files.push(text(key().export(Format::Jwk, None).unwrap()).replace(&own_x, &other_x).into());
    files.push(edited(&key().export(Format::OpenSsh, None).unwrap(), |bytes| replace_all(bytes, &own, &other)).into());
    files.push(
        edited(&key().export(Format::Minisign, None).unwrap(), |bytes| {
            replace_all(bytes, &own, &other);
            bytes[126..].fill(0);
        })
        .into(),
    );
    let pem = format!("-----BEGIN PRIVATE KEY-----\n{}\n-----END PRIVATE KEY-----\n", Base64::encode_string(&files[0]));
    files.push([pem.into_bytes(), key().public_key().unwrap().export(Format::Pkcs8).unwrap()].concat());
    for file in files {
        assert_eq!(SecretKey::load(&file, None).unwrap_err(), Error::HalvesDiffer);
        assert_eq!(PublicKey::load(&file).unwrap_err(), Error::HalvesDiffer);
    }
}

#[test]
#[cfg(feature = "aws-lc")]
fn the_halves_of_rsa_and_ec_keys_must_match_too() {
    for (algorithm, member) in [(Algorithm::Rsa, "n"), (Algorithm::P256, "d")] {
        let jwk = || SecretKey::generate(algorithm).unwrap().export(Format::Jwk, None).unwrap();
        let [mut one, other] = [jwk(), jwk()].map(|file| serde_json::from_slice::<serde_json::Value>(&file).unwrap());
        one[member] = other[member].clone();
        assert_eq!(SecretKey::load(one.to_string(), None).unwrap_err(), Error::HalvesDiffer);
    }
}

#[test]
fn absurd_password_hashing_is_refused_before_it_starts() {
    let locked = |format| key().export(format, Some(b"password")).unwrap();
    let files = [
        // The rounds follow the magic, two names of algorithms, and the salt.
        edited(&locked(Format::OpenSsh), |bytes| bytes[63] = 0x7f),
        // 600,000 rounds become four bytes' worth, in place of one byte of salt.
        edited(&locked(Format::Pkcs8), |bytes| {
            let at = bytes.windows(5).position(|window| window == [2, 3, 0x09, 0x27, 0xc0]).unwrap();
            bytes[at - 17] -= 1;
            bytes[at - 1..at + 2].copy_from_slice(&[2, 4, 0x7f]);
        }),
        edited(&key().export(Format::Minisign, None).unwrap(), |bytes| {
            bytes[2..4].copy_from_slice(b"Sc");
            bytes[38..54].copy_from_slice([1u64 << 40, 1 << 40].map(u64::to_le_bytes).as_flattened());
        }),
    ];
    for file in files {
        assert!(matches!(SecretKey::load(&file, Some(b"password")), Err(Error::TooMuchWork(_))), "{file}");
    }
}

#[test]
fn a_damaged_file_is_an_error_that_quotes_no_secret() {
    let mut random = fastrand::Rng::with_seed(2);
    for format in [
        Format::Pkcs8,
        Format::Der,
        Format::OpenSsh,
        Format::Jwk,
        Format::Minisign,
        Format::Hex,
        Format::Solana,
        Format::Multikey,
        Format::Stellar,
    ] {
        let file = key().export(format, None).unwrap();
        for at in 0..file.len() {
            let mut changed = file.to_vec();
            changed[at] = random.u8(..);
            for error in [&changed, &file[..at]].into_iter().filter_map(|file| StoredKey::parse(file).err()) {
                let message = error.to_string();
                assert!(["4242", "QkJC", "JCQk", "BBBB"].iter().all(|secret| !message.contains(secret)), "{message}");
            }
        }
    }
    assert!(!format!("{:?}", key()).contains("66, 66"));
}

#[test]
fn what_is_no_key() {
    let error = |file: &[u8]| StoredKey::parse(file).unwrap_err();
    assert_eq!(error(b" \r\n"), Error::Empty);
    assert_eq!(error(b"this is thirty-two bytes of text"), Error::Unrecognised);
    assert_eq!(error(b"00112233"), Error::Length(4));
    assert_eq!(error(b"what is this?"), Error::Unrecognised);
    assert_eq!(error(&vec![b'a'; MAX_FILE_BYTES + 1]), Error::TooLarge);
    assert!(matches!(error(b"-----BEGIN SSH SIGNATURE-----\n-----END SSH SIGNATURE-----"), Error::NotAKey(_)));
}

//! The rule for an HMAC secret's file.

use std::path::Path;

use base64ct::{Base64, Encoding};
use tughra_keys::{Error, Format, KeyFile, SecretKey};

use crate::{file, public};

fn secret_of(file: &[u8]) -> Result<Vec<u8>, Error> {
    SecretKey::hmac(file).map(|key| key.as_hmac().unwrap().into())
}

#[test]
fn a_line_of_text_loses_its_end_and_bytes_lose_nothing() {
    for saved in ["pässword", "pässword\n", "\u{feff}pässword\r\n"] {
        assert_eq!(secret_of(saved.as_bytes()).unwrap(), "pässword".as_bytes());
    }
    let mut random = fastrand::Rng::with_seed(5);
    for start in [&b""[..], b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"{}", b"#"] {
        for len in [32, 48, 57, 64].repeat(50) {
            let mut bytes: Vec<u8> =
                start.iter().copied().chain(std::iter::repeat_with(|| random.u8(..))).take(len).collect();
            bytes[len - 1] = b'\n';
            assert_eq!(secret_of(&bytes).as_ref(), Ok(&bytes));
            for digits in [base16ct::lower::encode_string(&bytes), Base64::encode_string(&bytes)] {
                assert_eq!(secret_of(digits.as_bytes()).unwrap(), digits.as_bytes());
            }
        }
    }
}

#[test]
fn no_key_file_serves() {
    let bare = [Format::Raw, Format::Hex, Format::Base64, Format::Base58];
    for (format, file) in Format::WRITABLE.iter().filter_map(|&it| Some((it, public(1).export(it).ok()?))) {
        let names: &[_] = if bare.contains(&format) { &["my.key.pub", "public-key.txt"] } else { &["secret"] };
        for name in names {
            assert_eq!(
                KeyFile::parse_hmac(&file, Some(Path::new(name))).unwrap_err(),
                Error::NotAnHmacSecret,
                "{format}"
            );
        }
    }
    let ssh = file(1, Format::OpenSsh);
    let blob = ssh.split(' ').nth(1).unwrap();
    let others = [
        r#"{"kty":"OKP","crv":"X25519","x":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}"#.into(),
        r#"{"type":"tughra-issuer-public-key","version":1,"key":"00"}"#.into(),
        format!("---- BEGIN SSH2 PUBLIC KEY ----\n{blob}\n---- END SSH2 PUBLIC KEY ----\n"),
        format!("@revoked {ssh}"),
        file(1, Format::Pkcs8)[..70].into(),
    ];
    for file in others {
        assert_eq!(secret_of(file.as_bytes()), Err(Error::NotAnHmacSecret), "{file}");
    }
    for format in [Format::Pkcs8, Format::Der, Format::OpenSsh, Format::Jwk] {
        let wrapped = Base64::encode_string(&public(1).export(format).unwrap());
        assert_eq!(secret_of(wrapped.as_bytes()), Err(Error::NotAnHmacSecret), "{format}");
    }
}

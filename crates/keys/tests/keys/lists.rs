//! Files of several keys, and text that holds a key without being one.

use std::time::{Duration, Instant};

use base64ct::{Base64, Encoding as _};
use serde_json::json;
use tughra_keys::{Contents, Error, Format, KeyFile, MAX_FILE_BYTES, PublicKey, SecretKey};
use tughra_test_support::savings;

use crate::{file, key, public, text};

const ONE_LINE: [Format; 8] = {
    use Format::*;
    [Hex, Base64, Base58, DidKey, Multikey, Stellar, Webhook, OpenSsh]
};

fn line(seed: u8, format: Format) -> String {
    file(seed, format).replace('\n', "")
}

/// The seeds of the keys that are trusted, and what is said of the other entries.
#[track_caller]
fn read(file: impl AsRef<[u8]>) -> (Vec<u8>, Vec<String>) {
    match KeyFile::parse(file).and_then(|file| file.public_keys(None)) {
        Ok((keys, skipped)) => {
            let seed = |key: &PublicKey| (0..20).find(|&seed| public(seed) == *key).expect("an unknown key is trusted");
            (keys.iter().map(seed).collect(), skipped.iter().map(ToString::to_string).collect())
        }
        Err(error) => (Vec::new(), vec![error.to_string()]),
    }
}

#[test]
fn any_two_formats_may_follow_each_other() {
    let formats = [&ONE_LINE[..], &[Format::Pkcs8, Format::Jwk, Format::Minisign]].concat();
    for &first in &formats {
        for &second in &formats {
            assert_eq!(read(file(1, first) + &file(2, second)), (vec![1, 2], vec![]), "{first} and {second}");
        }
    }
}

#[test]
fn a_list_has_comments_and_names_however_it_was_saved() {
    let named = |(seed, format)| format!("{} # signer {seed}\n\n", line(seed, format));
    let list: String = (0..7).zip(ONE_LINE).map(named).collect();
    let list = format!("# Our signers\n{list}{},carol\n{}\n", line(7, Format::Hex), line(8, Format::Jwk));
    for saved in savings(&list) {
        assert_eq!(read(&saved), ((0..9).collect(), vec![]));
        let keys = KeyFile::parse(saved).unwrap();
        let chosen = |name: &str| keys.choose(Some(name)).and_then(|key| key.public_key(None));
        assert_eq!([chosen("signer 3"), chosen("carol")], [Ok(public(3)), Ok(public(7))]);
        assert!(public(5).names().iter().all(|name| chosen(name) == Ok(public(5))));
        assert_eq!(chosen("dave"), Err(Error::NoSuchKey("dave".into())));
    }
}

#[test]
fn what_is_not_used_is_named() {
    let (good, cut) = (file(1, Format::Multikey), &line(2, Format::Hex)[..60]);
    let two = line(2, Format::Hex) + " " + &line(3, Format::Hex);
    for (entry, why) in
        [(cut, "30 bytes"), (&two, "second key"), ("ssh-ed25519 AAAAC3", "damaged"), ("Title", "not a key")]
    {
        let (used, skipped) = read(format!("\n{good}{entry}\n{good}"));
        assert!(used == [1, 1] && skipped[0].starts_with("line 3") && skipped[0].contains(why), "{skipped:?}");
    }
    let (used, skipped) = read(format!("02{}\n{good}", "00".repeat(31)));
    assert!(used == [1] && skipped[0].starts_with("line 1 is skipped: these bare bytes are not a public key"));
}

#[test]
fn wrapped_digits_and_a_list_are_told_apart() {
    let wrapped = |digits: &str, width| digits.trim().as_bytes().chunks(width).map(text).collect::<Vec<_>>().join("\n");
    let ed448 = SecretKey::from_seed(&[7; 57]).unwrap().public_key().unwrap();
    let der = base16ct::lower::encode_string(&public(1).export(Format::Der).unwrap());
    for width in [16, 60, 64] {
        assert_eq!(read(wrapped(&der, width)), (vec![1], vec![]));
        assert_eq!(read(wrapped(&file(1, Format::Hex), width)), (vec![1], vec![]));
        assert_eq!(PublicKey::load(wrapped(&text(ed448.export(Format::Hex).unwrap()), width)).as_ref(), Ok(&ed448));
    }
    let halves = "01".repeat(32) + "\n" + &file(1, Format::Hex);
    assert_eq!(KeyFile::parse(halves).unwrap().choose(None).unwrap().contents(), Contents::Secret);
    // Joined, each of these is the base64 of 57 bytes.
    assert_eq!(read(line(1, Format::Hex) + " productionXY").0, [1]);
    assert_eq!(read("productionXY\n".to_owned() + &line(1, Format::Hex)).0, [1]);
}

#[test]
fn a_key_within_other_text_is_none() {
    let (own, pem) = (file(1, Format::OpenSsh), file(2, Format::Pkcs8));
    let (flat, ssh) = (pem.replace('\n', " "), file(2, Format::OpenSsh));
    let others = [
        format!("# {flat}\n"),
        format!("# {pem}"),
        format!("// {pem}"),
        format!("# {ssh}"),
        format!("// {ssh}"),
        format!("# retired\r{ssh}"),
        format!("the old key was {flat}\n"),
        json!({"note": "old", "key": pem}).to_string() + "\n",
        json!({"old": {"key": pem}}).to_string() + "\n",
        json!({"ssh": ssh}).to_string() + "\n",
    ];
    for other in others {
        assert_eq!(read(own.clone() + &other).0, [1], "{other}");
        assert_eq!(read(other.clone() + &own).0, [1], "{other}");
        assert!(read(&other).0.is_empty(), "{other}");
    }
    assert_eq!(read(format!("{} {flat}", own.trim())), (vec![1], vec![]));
    assert!(read(format!("# retired\r{}", ssh.trim())).0.is_empty());
    assert!(read(format!("A report\nof the build\n{}", file(1, Format::Hex))).0.is_empty());
}

#[test]
fn a_restriction_is_never_dropped() {
    let (own, ssh) = (file(1, Format::OpenSsh), file(2, Format::OpenSsh));
    let terms = ["@revoked", "@revoked *", "@cert-authority *", "cert-authority", "!a@x", "\"!a@x,!b@x\"", "@new"];
    let options =
        ["expiry-time=\"20200101\"", "no-pty,EXPIRY-TIME=\"20200101\"", "valid-before=\"20200101\"", "a@x new=1"];
    for before in terms.into_iter().chain(options) {
        assert!(matches!(PublicKey::load(format!("{before} {ssh}")), Err(Error::Restricted(_))), "{before}");
        let (used, skipped) = read(format!("{own}{before} {ssh}"));
        assert!(used == [1] && skipped[0].starts_with("line 2 is skipped: the key is not admitted"), "{before}");
    }
    for before in ["a@x namespaces=\"git\"", "a@x valid-before=\"20200101\"", "*@x,!a@x", "a@x cert-authority"] {
        assert_eq!(KeyFile::parse(format!("{own}{before} {ssh}")).unwrap_err(), Error::AllowedSigners);
    }
    for before in ["a@x", "[10.0.0.1]:2222", "restrict,command=\"a,cert-authority\""] {
        assert_eq!(read(format!("{before} {ssh}")), (vec![2], vec![]), "{before}");
    }
    assert_eq!(read(format!("{}{own}@revoked {ssh}", file(2, Format::Pkcs8))).0, [1]);
    let method = |revoked| json!({"publicKeyMultibase": line(2, Format::Multikey), "revoked": revoked}).to_string();
    assert_eq!([read(method(None)).0, read(method(Some("2020-01-01T00:00:00Z"))).0], [vec![2], vec![]]);
}

#[test]
fn a_map_gives_each_key_its_kid() {
    let keys = KeyFile::parse(json!({"a": file(1, Format::Pkcs8), "b": file(2, Format::Pkcs8)}).to_string()).unwrap();
    let chosen = keys.choose(Some("b")).unwrap().public_key(None).unwrap();
    assert_eq!((chosen.key_id(), chosen), ("b".into(), public(2)));
}

#[test]
fn a_secret_stands_only_for_its_own_public_half() {
    let secret = text(key().export(Format::Pkcs8, None).unwrap());
    assert_eq!(PublicKey::load(file(0x42, Format::OpenSsh) + &secret), key().public_key());
    assert_eq!(PublicKey::load(file(1, Format::OpenSsh) + &secret), Err(Error::SeveralKeys(2)));
    assert_eq!(SecretKey::load(file(1, Format::OpenSsh) + &secret, None).unwrap().public_key(), key().public_key());
}

#[test]
fn a_file_may_be_wrapped_whole_in_base64() {
    let wrap = |file: &str| Base64::encode_string(file.as_bytes());
    for format in [&ONE_LINE[..], &[Format::Pkcs8, Format::Jwk, Format::Minisign]].concat() {
        assert_eq!(read(wrap(&file(1, format))), (vec![1], vec![]), "{format}");
        assert_eq!(read(wrap(&wrap(&(file(1, format) + &file(2, format))))), (vec![1, 2], vec![]), "{format}");
    }
}

#[test]
fn a_field_holds_one_public_key_in_any_format() {
    let der = public(1).export(Format::Der).unwrap();
    let pem = file(1, Format::Pkcs8);
    let mut lines =
        [&ONE_LINE[..], &[Format::Pkcs8, Format::Jwk]].concat().iter().map(|&it| line(1, it)).collect::<Vec<_>>();
    lines.extend([
        Base64::encode_string(&der),
        base16ct::upper::encode_string(&der),
        Base64::encode_string(pem.as_bytes()),
    ]);
    lines.extend([pem.replace('\n', "\\n"), file(1, Format::Minisign).lines().nth(1).unwrap().into()]);
    for line in lines {
        assert_eq!(
            PublicKey::from_line(&line, None).and_then(|key| key.export(Format::Der)).as_ref(),
            Ok(&der),
            "{line}"
        );
    }
    for format in [Format::Pkcs8, Format::Jwk, Format::Base58, Format::Stellar, Format::Multikey, Format::Webhook] {
        assert_eq!(PublicKey::from_line(&text(key().export(format, None).unwrap()), None), Err(Error::PublicNeeded));
    }
    assert_eq!(PublicKey::from_line(&pem.repeat(2), None), Err(Error::SeveralKeys(2)));
}

/// The bound allows for an unoptimised build on a busy machine. Quadratic work would take hours.
#[test]
fn large_files_take_linear_time() {
    let filled =
        |start: &str, unit: &str, end: &str| [start, &unit.repeat((MAX_FILE_BYTES - 16) / unit.len()), end].concat();
    let nested = |open: &str, close: &str| open.repeat(1 << 20) + "0" + &close.repeat(1 << 20);
    let started = Instant::now();
    assert!(matches!(KeyFile::parse(filled("{\"keys\":[", "0,", "0]}")), Err(Error::TooManySkipped(_))));
    for file in [nested("{\"a\":", "}"), nested("[", "]"), filled("", "[1,\r", "x"), filled("", "a\n", "")] {
        assert!(KeyFile::parse(file).is_err());
    }
    assert_eq!(KeyFile::parse(file(1, Format::Hex).repeat(200_000)).unwrap().keys().len(), 200_000);
    assert!(started.elapsed() < Duration::from_secs(120));
}

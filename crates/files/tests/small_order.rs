//! Signatures whose R or key has a part of small order, judged here and by each format's own tool.
//!
//! The secret scalar is 1 and the nonce 0 or 1, so every point is the base point B, the identity, or one of those plus
//! the point T of order 2. Adding T negates both coordinates. The cofactored equation holds for all of them.

use std::fs;
use std::process::Command;

use base64ct::{Base64, Encoding};
use num_bigint::BigUint;
use sha2::{Digest, Sha512};
use tughra_files::{Options, Signature, Trusted};
use tughra_test_support::have;

type Point = [u8; 32];

fn point(first: u8, middle: u8, last: u8) -> Point {
    let mut bytes = [middle; 32];
    (bytes[0], bytes[31]) = (first, last);
    bytes
}

fn sign(key: &Point, (r, nonce): (Point, u8), message: &[u8]) -> Vec<u8> {
    let order = (BigUint::from(1u8) << 252) + 27742317777372353535851937790883648493u128;
    let k = BigUint::from_bytes_le(&Sha512::digest([&r, key, message].concat()));
    let s: BigUint = (k + nonce) % order;
    r.into_iter().chain(s.to_bytes_le()).chain([0; 32]).take(64).collect()
}

fn strings(parts: &[&[u8]]) -> Vec<u8> {
    parts.iter().flat_map(|part| [&(part.len() as u32).to_be_bytes(), *part].concat()).collect()
}

/// The key file and the signature file.
fn files(tool: &str, key: &Point, r: (Point, u8), data: &[u8]) -> [String; 2] {
    let base64 = |parts: &[&[u8]]| Base64::encode_string(&parts.concat());
    if tool == "ssh-keygen" {
        let blob = strings(&[b"ssh-ed25519", key]);
        let message = [&b"SSHSIG"[..], &strings(&[b"file", b"", b"sha512", &Sha512::digest(data)])].concat();
        let fields = strings(&[&blob, b"file", b"", b"sha512", &strings(&[b"ssh-ed25519", &sign(key, r, &message)])]);
        let body = base64(&[b"SSHSIG\0\0\0\x01", &fields]);
        let signature = format!("-----BEGIN SSH SIGNATURE-----\n{body}\n-----END SSH SIGNATURE-----\n");
        return [format!("dev ssh-ed25519 {}\n", base64(&[&blob])), signature];
    }
    let (of_data, line) =
        (sign(key, r, data), |bytes| format!("untrusted comment: x\n{}\n", base64(&[b"Ed12345678", bytes])));
    let comment = format!("trusted comment: x\n{}\n", base64(&[&sign(key, r, &[&of_data[..], b"x"].concat())]));
    [line(key), line(&of_data) + if tool == "minisign" { &comment } else { "" }]
}

#[test]
fn each_format_has_its_own_tools_verdict() {
    if !have(&["ssh-keygen", "minisign", "signify-openbsd"]) {
        return;
    }
    let (base, mixed) = (point(0x58, 0x66, 0x66), point(0x95, 0x99, 0x99));
    let nonces = [(base, 1), (mixed, 1), (point(1, 0, 0), 0), (point(0xec, 0xff, 0x7f), 0)];
    let folder = tempfile::tempdir().unwrap();
    for (tool, arguments) in [
        ("ssh-keygen", "-Y verify -n file -I dev -f key -s signature"),
        ("minisign", "-V -p key -x signature -m data"),
        ("signify-openbsd", "-V -p key -x signature -m data"),
    ] {
        let mut accepted = 0;
        for (case, (key, r)) in
            [base, mixed].into_iter().flat_map(|key| nonces.repeat(6).into_iter().map(move |r| (key, r))).enumerate()
        {
            let data = case.to_string();
            let [keys, signature] = files(tool, &key, r, data.as_bytes());
            for (name, text) in [("key", &keys), ("signature", &signature), ("data", &data)] {
                fs::write(folder.path().join(name), text).unwrap();
            }
            let stdin = fs::File::open(folder.path().join("data")).unwrap();
            let theirs =
                Command::new(tool).args(arguments.split(' ')).current_dir(&folder).stdin(stdin).output().unwrap();
            let signature = Signature::parse(signature).unwrap();
            let ours = Trusted::load(keys).unwrap().verify(&signature, &Options::default(), data.as_bytes());
            assert_eq!(ours.is_ok(), theirs.status.success(), "{tool}, case {case}: {ours:?}");
            accepted += usize::from(ours.is_ok());
        }
        assert!((7..40).contains(&accepted), "{tool}: {accepted}");
    }
}

#[test]
fn a_key_of_small_order_signs_nothing_in_any_format() {
    // With the identity as the key, R = [S]B holds for every message.
    let (identity, forged) = (point(1, 0, 0), [point(0x58, 0x66, 0x66), point(1, 0, 0)].concat());
    let blob = strings(&[b"ssh-ed25519", &identity]);
    let fields = strings(&[&blob, b"file", b"", b"sha512", &strings(&[b"ssh-ed25519", &forged])]);
    let body = Base64::encode_string(&[b"SSHSIG\0\0\0\x01", &fields[..]].concat());
    let trusted = Trusted::load(format!("ssh-ed25519 {}", Base64::encode_string(&blob))).unwrap();
    for file in [
        format!("-----BEGIN SSH SIGNATURE-----\n{body}\n-----END SSH SIGNATURE-----\n"),
        format!("untrusted comment: x\n{}\n", Base64::encode_string(&[b"Ed12345678", &forged[..]].concat())),
    ] {
        let verdict = trusted.verify(&Signature::parse(file).unwrap(), &Options::default(), &b"anything"[..]);
        assert_eq!(verdict.unwrap_err().to_string(), "the public key has small order");
    }
}

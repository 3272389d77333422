//! Files that other programs wrote.

use base16ct::lower::encode_string as hex;
use tughra_keys::{Encoding, Error, Format, Half, KeyFile, PublicKey, SecretKey};
use tughra_test_support::{input, vector};

use crate::text;

const WALLET: &str = "245ecee32e603d35f488f8eca01b7413f7e6da37275b3acbdf221654064368f1";

fn public_hex(file: &[u8]) -> String {
    hex(PublicKey::load(file).unwrap().as_ed25519().unwrap().as_bytes())
}

#[test]
fn one_key_is_read_and_written_as_each_program_has_it() {
    let Some(wallet) = input("solana-keypair/id.json") else { return };
    let secret = SecretKey::load(wallet, None).unwrap();
    let public = |format| secret.public_key().unwrap().export(format).unwrap();
    let secret = |format| secret.export(format, None).unwrap().to_vec();
    for (name, written) in [
        ("solana-keypair/id.json", secret(Format::Solana)),
        ("solana-keypair/wallet.b58", secret(Format::Base58)),
        ("solana-keypair/address.b58", public(Format::Base58)),
        ("stellar-strkey/stellar.secret", secret(Format::Stellar)),
        ("stellar-strkey/stellar.address", public(Format::Stellar)),
        ("did-key/did.txt", public(Format::DidKey)),
        ("did-key/multikey.txt", public(Format::Multikey)),
    ] {
        let file = input(name).unwrap();
        assert_eq!((public_hex(&file), text(written).trim()), (WALLET.into(), text(&file).trim()), "{name}");
    }
    let mistyped = text(public(Format::Stellar)).replace("GASF", "GASG");
    assert!(PublicKey::load(mistyped).unwrap_err().to_string().contains("checksum"));
}

#[test]
fn signify_tauri_and_webhooks() {
    for (name, start) in
        [("signify/signify.pub", "816780f734057c6b"), ("tauri-base64-minisign/tauri.pub", "2c3a3618c1db")]
    {
        let Some(file) = input(name) else { return };
        assert!(public_hex(&file).starts_with(start), "{name}");
    }
    let webhook = vector("../records/standard-webhooks/key.txt").unwrap();
    assert_eq!(PublicKey::load(&webhook).unwrap().export(Format::Webhook).unwrap(), webhook);
    for name in ["signify/signify.sig", "tauri-base64-minisign/tauri.sig"] {
        assert!(matches!(KeyFile::parse(input(name).unwrap()), Err(Error::NotAKey(_))), "{name}");
    }
}

#[test]
fn base58_of_43_characters_needs_its_encoding_named() {
    let Some(seed) = input("base58-read-as-base64/seed43.b58") else { return };
    let address = input("base58-read-as-base64/address43.b58").unwrap();
    assert!([&seed, &address].iter().all(|file| KeyFile::parse(file).unwrap_err() == Error::AmbiguousEncoding));
    let keys = KeyFile::parse_as(seed, Some(Encoding::Base58)).unwrap();
    let key = keys.keys()[0].declared(Half::Secret).unwrap().secret_key(None).unwrap();
    assert!(hex(key.as_ed25519().unwrap().seed()).starts_with("048619abbf2a8634"));
    let key = PublicKey::from_line(&text(address), Some(Encoding::Base58)).unwrap();
    assert!(hex(key.as_bytes().unwrap()).starts_with("02ee49dbbbf035c8"));
}

//! Ed448, and records of one algorithm given to the other.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use tughra_eddsa::ed448::SigningKey;

use crate::support::{HEADER, MISMATCH, Run, file_of, path, run, verify};

const SEED: [u8; 57] = [0xab; 57];

fn verify_448(flags: &[&str], input: &str) -> Run {
    run(&[&["verify", "--any-key", "--json", "--alg", "ed448", "-"], flags].concat(), input)
}

/// Rows under `HEADER`.
fn rows(count: usize, encode: impl Fn(&[u8]) -> String) -> String {
    let key = SigningKey::from_seed(&SEED);
    let public_key = encode(key.verifying_key().as_bytes());
    let row = |id| format!("{id},{public_key},{},m{id}\n", encode(key.sign(format!("m{id}").as_bytes()).as_bytes()));
    (0..count).map(row).collect()
}

#[test]
fn a_round_trip_names_a_changed_record() {
    let input: String = (0..600).map(|id| format!("{{\"message\":\"pay {id}.\"}}\n")).collect();
    let signed =
        run(&["sign", "--secret", "-k", path(&file_of(const_hex::encode(SEED))), "--threads", "64", "-"], input);
    let changed = signed.stdout.replace("pay 399.", "pay 9.");
    for flags in [["--rule", "rfc8032"], ["--threads", "64"]] {
        verify_448(&flags, &changed).assert_verdicts(599, &[(400, MISMATCH)]);
    }
}

#[test]
fn hex_and_base64_are_told_apart() {
    let encoders: [fn(&[u8]) -> String; 4] = [
        |bytes| const_hex::encode_upper(bytes),
        |bytes| const_hex::encode_prefixed(bytes),
        |bytes| STANDARD.encode(bytes),
        |bytes| URL_SAFE_NO_PAD.encode(bytes),
    ];
    let table = format!("{HEADER}\n{}", encoders.map(|encode| rows(4, encode)).concat());
    verify_448(&[], &table).assert_verdicts(16, &[]);
    verify(table).assert_verdicts(0, &(2..18).map(|line| (line, "--alg ed448")).collect::<Vec<_>>());
}

#[test]
fn base58_names_each_flag_that_it_needs() {
    let table = format!("{HEADER}\n{}", rows(1, |bytes| bs58::encode(bytes).into_string()));
    assert_eq!(verify(&table).status, 1);
    run(&["verify", "--any-key", "--json", "--encoding", "base58", "-"], &table)
        .assert_verdicts(0, &[(2, "--alg ed448")]);
    verify_448(&[], &table).assert_verdicts(0, &[(2, "--encoding base58")]);
    verify_448(&["--encoding", "base58"], &table).assert_verdicts(1, &[]);
}

#[test]
fn a_rule_that_ed448_lacks_is_refused() {
    for rule in ["zip215", "libsodium", "openssl"] {
        verify_448(&["--rule", rule], "").assert_refused("is not for Ed448");
    }
}

//! Solana's transactions, built here from the format's definition.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;
use tughra_eddsa::ed25519::SigningKey;

use crate::support::{MISMATCH, Run, Signed, check, file_of, path};

#[derive(Clone, Copy, PartialEq)]
enum Version {
    Legacy,
    Zero,
    One,
}

/// Signed by the keys of these seeds, with one more account and one instruction of `data`.
fn transaction(version: Version, seeds: &[u8], data: u8) -> Vec<u8> {
    let keys: Vec<_> = seeds.iter().map(|&seed| SigningKey::from_seed(&[seed; 32])).collect();
    let accounts = keys.iter().flat_map(|key| key.verifying_key().to_bytes()).chain([0; 32]).collect::<Vec<_>>();
    let (count, hash) = (seeds.len() as u8, [7; 32]);
    let body = [&[count, 0, 1, count + 1][..], &accounts, &hash, &[1, count, 1, 0, 1, data]].concat();
    let message = match version {
        Version::Legacy => body,
        Version::Zero => [&[0x80][..], &body, &[1], &[9; 32], &[1, 5, 0]].concat(),
        Version::One => [
            &[0x81, count, 0, 1, 4, 0, 0, 0][..],
            &hash,
            &[1, count + 1],
            &accounts,
            &[9; 4],
            &[count, 1, 1, 0, 0, data],
        ]
        .concat(),
    };
    let signatures: Vec<_> = keys.iter().flat_map(|key| key.sign(&message).to_bytes()).collect();
    if version == Version::One { [message, signatures].concat() } else { [vec![count], signatures, message].concat() }
}

fn solana(input: impl AsRef<[u8]>) -> Run {
    check(&["--layout", "solana"], input)
}

fn lines(transactions: &[Vec<u8>]) -> String {
    transactions.iter().map(|wire| STANDARD.encode(wire) + "\n").collect()
}

#[test]
fn every_version_in_every_wrapping() {
    for version in [Version::Legacy, Version::Zero, Version::One] {
        let wire = transaction(version, &[1, 2], 5);
        let (base64, base58) = (STANDARD.encode(&wire), bs58::encode(&wire).into_string());
        let entry = json!({"meta": {"fee": 5000}, "transaction": [base64, "base64"]});
        let reply = |result| json!({"jsonrpc": "2.0", "result": result, "id": 1});
        let inputs = [
            format!("{base64}\r\n{base58}"),
            format!("\"{base58}\"\n\"{base64}\"\n"),
            format!("{}\n{}\n", json!([base64, "base64"]), json!([base58, "base58"])),
            format!("{entry}\n{}\n", reply(json!({"slot": 1, "transaction": base58}))),
            format!("{:#}", reply(json!({"transactions": [entry, entry]}))),
            json!([reply(entry.clone()), {"transactions": [entry]}]).to_string(),
            format!("slot,transaction\n1,{base64}\n2,{base58}\n"),
        ];
        for input in inputs {
            let checked = solana(&input);
            checked.assert_verdicts(2, &[]);
            assert!(
                checked.stderr.contains("2 signers") && checked.stderr.contains("rule libsodium"),
                "{}",
                checked.stderr
            );
        }
    }
}

#[test]
fn any_changed_byte_fails() {
    for version in [Version::Legacy, Version::Zero, Version::One] {
        let wire = transaction(version, &[1, 2], 5);
        let flip = |at: usize| wire.iter().enumerate().map(|(place, byte)| byte ^ u8::from(place == at)).collect();
        let changed: Vec<_> =
            (0..wire.len()).map(flip).chain([[&wire[..], &[0]].concat(), wire[..wire.len() - 1].into()]).collect();
        solana(lines(&changed)).assert_verdicts(0, &(1..=changed.len()).map(|line| (line, "")).collect::<Vec<_>>());
    }
}

#[test]
fn every_required_signer_must_have_signed() {
    let wire = transaction(Version::Legacy, &[1, 2], 5);
    let (first, second, message) = (&wire[1..65], &wire[65..129], &wire[129..]);
    let cases = [
        [&[1], first, message].concat(),
        [&[0], message].concat(),
        [&[2], first, &[0; 64], message].concat(),
        [&[2], first, first, message].concat(),
        [&[3], first, second, second, message].concat(),
        [&[0x82, 0], first, second, message].concat(),
        transaction(Version::Zero, &[], 5),
    ];
    let checked = solana(lines(&cases));
    let causes = [
        "lacks the signature",
        "lacks the signature",
        "lacks the signature",
        MISMATCH,
        "more signatures",
        "badly encoded",
        "no signer",
    ];
    checked.assert_verdicts(0, &(1..).zip(causes).collect::<Vec<_>>());
    assert_eq!(checked.objects()[0]["id"], bs58::encode(first).into_string());
}

#[test]
fn with_keys_every_signer_must_be_among_them() {
    let key = file_of(const_hex::encode(Signed::by(1, "").key));
    let input = lines(&[&[1][..], &[1, 2], &[2]].map(|seeds| transaction(Version::Zero, seeds, 5)));
    check(&["--layout", "solana", "-k", path(&key)], input).assert_verdicts(1, &[(2, "trusted"), (3, "trusted")]);
}

#[test]
fn replies_without_wire_transactions_are_refused() {
    let parsed = json!({"transaction": {"message": {"accountKeys": []}, "signatures": ["x"]}});
    for input in [parsed.clone(), json!({"result": parsed}), json!({"result": {"transactions": [parsed]}})] {
        solana(input.to_string()).assert_refused("ask the RPC node for \"encoding\": \"base64\"");
    }
    solana(json!({"error": {"code": -32009}, "id": 1}).to_string()).assert_refused("error.code");
    solana(json!({"result": null}).to_string()).assert_verdicts(0, &[(1, "transaction is missing")]);
    solana(json!({"result": {"transactions": []}}).to_string()).assert_verdicts(0, &[(1, "empty array")]);
}

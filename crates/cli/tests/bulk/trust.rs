//! Whose signatures count.

use serde_json::json;
use tughra_keys::{Algorithm, Format, SecretKey, Signer};

use crate::support::{HEADER, MISMATCH, Signed, check, file_of, path, run};

fn key_list(seeds: &[u8]) -> tempfile::NamedTempFile {
    let line = |&seed: &u8| format!("{} signer-{seed}\n", const_hex::encode(Signed::by(seed, "").key));
    file_of(seeds.iter().map(line).collect::<String>())
}

#[test]
fn it_must_be_said() {
    let refused = run(&["verify", "-"], Signed::new("a").line(1));
    refused.assert_refused("-k KEYS");
    refused.assert_refused("--any-key");
    assert_eq!(run(&["verify", "--any-key", "-k", path(&key_list(&[1])), "-"], Signed::by(1, "a").line(1)).status, 2);
}

#[test]
fn a_row_signed_again_by_a_stranger_is_untrusted() {
    let rows = [Signed::by(1, "a"), Signed::by(2, "b"), Signed::by(9, "c"), Signed::by(1, "d"), Signed::by(3, "e")];
    let changed = Signed { message: "x".into(), ..Signed::by(2, "f") };
    let input = rows.map(|row| row.line(0)).concat() + &changed.line(0) + "{\"signature\": 5}\n";
    let checked = check(&["-k", path(&key_list(&[1, 2])), "-k", path(&key_list(&[3, 4]))], &input);
    checked.assert_verdicts(4, &[(3, "not one of the trusted"), (6, MISMATCH), (7, "public_key is missing")]);
    assert!(
        checked.stderr.starts_with("4 valid, 1 invalid, 1 untrusted, 1 unreadable; 3 signers"),
        "{}",
        checked.stderr
    );
    assert_eq!(checked.codes(), ["untrusted untrusted_key", "invalid mismatch", "unreadable missing_field"]);
    assert!(
        check(&["--any-key"], &input).stderr.starts_with("5 valid, 1 invalid, 0 untrusted, 1 unreadable; 4 signers")
    );
}

#[test]
fn records_without_keys_take_the_one_key() {
    let bare = |signed: Signed| {
        format!("{}\n", json!({"message": signed.message, "signature": const_hex::encode(signed.signature)}))
    };
    let input = bare(Signed::by(1, "a")) + &bare(Signed::by(2, "a")) + &Signed::by(2, "a").line(0);
    check(&["-k", path(&key_list(&[1, 1]))], &input)
        .assert_verdicts(1, &[(2, MISMATCH), (3, "not one of the trusted")]);
    check(&["-k", path(&key_list(&[1, 2]))], bare(Signed::by(1, "a"))).assert_refused("public_key is missing");
}

#[test]
fn a_key_id_picks_by_kid_thumbprint_or_name() {
    let keys = [1, 2, 3].map(|seed| tughra_keys::PublicKey::from_bytes(&Signed::by(seed, "").key).unwrap());
    let mut named = keys[..2].to_vec();
    named.iter_mut().for_each(|key| key.labels_mut().key_id = Some("shared".into()));
    let set = tughra_keys::export_jwk_set(&named).unwrap();
    let row = |seed, kid: &str| {
        format!(
            "{}\n",
            json!({"kid": kid, "message": "a", "signature": const_hex::encode(Signed::by(seed, "a").signature)})
        )
    };
    let rows = [
        row(1, "shared"),
        row(2, "shared"),
        row(2, &keys[1].jwk_thumbprint()),
        row(3, "signer-3"),
        row(3, &keys[2].jwk_thumbprint()),
        row(3, "shared"),
        row(1, "nobody"),
    ];
    let checked = check(&["-k", path(&file_of(set)), "-k", path(&key_list(&[3])), "--key-id", "kid"], rows.concat());
    checked.assert_verdicts(5, &[(6, MISMATCH), (7, "no trusted key has")]);
    assert_eq!(checked.codes()[1], "untrusted unknown_key_id");
}

#[test]
fn a_cell_may_hold_a_key_in_any_one_line_format() {
    let signed = Signed::new("a");
    let key = tughra_keys::PublicKey::from_bytes(&signed.key).unwrap();
    let text = |format: &str| String::from_utf8(key.export(format.parse().unwrap()).unwrap()).unwrap();
    let mut cells = ["openssh", "jwk", "pkcs8", "multikey", "stellar"].map(text).to_vec();
    cells.extend([format!("did:key:{}", text("multikey")), const_hex::encode(key.export(Format::Der).unwrap())]);
    let row = |cell: &String| {
        format!("{}\n", json!({"public_key": cell, "message": "a", "signature": const_hex::encode(signed.signature)}))
    };
    let input: String = cells.iter().map(row).collect();
    check(&["--any-key"], &input).assert_verdicts(cells.len(), &[]);
    check(&["-k", path(&file_of(text("pkcs8")))], &input).assert_verdicts(cells.len(), &[]);
}

#[test]
fn the_algorithm_is_that_of_each_key() {
    let keys = [Algorithm::Ed25519, Algorithm::Ed448, Algorithm::P256, Algorithm::Rsa]
        .map(|it| SecretKey::generate(it).unwrap());
    let row = |key: &SecretKey, message| {
        let signer = Signer::new(key).unwrap();
        let (key, signature) =
            (const_hex::encode(signer.public_bytes().unwrap()), const_hex::encode(signer.sign(b"a").unwrap()));
        format!("0,{key},{signature},{message}\n")
    };
    let input: String = keys.iter().flat_map(|key| [row(key, "a"), row(key, "b")]).collect();
    let set = file_of(tughra_keys::export_jwk_set(&keys.each_ref().map(|key| key.public_key().unwrap())).unwrap());
    check(&["-k", path(&set)], format!("{HEADER}\n{input}"))
        .assert_verdicts(4, &[3, 5, 7, 9].map(|line| (line, MISMATCH)));
    check(&["--any-key", "--alg", "p256"], format!("{HEADER}\n{}", row(&keys[2], "a"))).assert_verdicts(1, &[]);
    check(&["-k", path(&key_list(&[1])), "--alg", "ed448"], "").assert_refused("none of the trusted keys");
}

#[test]
fn several_keys_need_a_record_to_say_which() {
    let keys = file_of([1, 2].map(|seed| const_hex::encode(Signed::by(seed, "").key) + "\n").concat());
    for file in ["message,signature\na,00\n", r#"{"message":"a","signature":"00"}"#] {
        check(&["-k", path(&keys)], file).assert_refused("or name it (--key-id)");
    }
}

#[test]
fn base58_keys_go_with_base64_signatures() {
    use base64::Engine;
    let signed = Signed::new("a");
    let keys = file_of(bs58::encode(signed.key).into_string());
    let file = format!("message,signature\na,{}\n", base64::engine::general_purpose::STANDARD.encode(signed.signature));
    check(&["-k", path(&keys), "--encoding", "base58"], file).assert_verdicts(1, &[]);
}

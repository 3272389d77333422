//! Verifying JSON Lines, and the encodings of fields.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE, URL_SAFE_NO_PAD};
use serde_json::{Value, json};

use crate::support::{MISMATCH, Signed, run, savings, utf16, verify};

fn encoded(signed: &Signed, encode: impl Fn(&[u8]) -> String) -> Value {
    json!({"message": signed.message, "public_key": encode(&signed.key), "signature": encode(&signed.signature)})
}

#[test]
fn the_example_file_is_valid() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/records.jsonl");
    run(&["verify", "--any-key", "--json", example], "").assert_verdicts(48, &[]);
}

#[test]
fn however_it_was_saved() {
    let text = [Signed::new("café 🔏").line(1), "\n".into(), Signed::forged("x").line(2), Signed::new("").line(3)];
    for file in savings(&text.concat()) {
        verify(file).assert_verdicts(2, &[(3, MISMATCH)]);
    }
}

#[test]
fn joined_files_keep_their_byte_order_marks() {
    verify(format!("\u{feff}{}", Signed::new("a").line(1)).repeat(2)).assert_verdicts(2, &[]);
}

#[test]
fn keys_and_signatures_in_every_encoding() {
    let encoders: [fn(&[u8]) -> String; 8] = [
        |bytes| const_hex::encode_upper(bytes),
        |bytes| const_hex::encode_prefixed(bytes),
        |bytes| format!(" 0X{} ", const_hex::encode(bytes)),
        |bytes| STANDARD.encode(bytes),
        |bytes| STANDARD_NO_PAD.encode(bytes),
        |bytes| URL_SAFE.encode(bytes),
        |bytes| URL_SAFE_NO_PAD.encode(bytes),
        |bytes| STANDARD.encode(bytes) + "\n",
    ];
    let records: Vec<_> = (0..8).map(|number| Signed::new(&number.to_string())).collect();
    let lines = records.iter().flat_map(|signed| encoders.map(|encode| format!("{}\n", encoded(signed, encode))));
    verify(lines.collect::<String>()).assert_verdicts(64, &[]);
}

#[test]
fn base64_that_begins_like_hex() {
    let mut records = (0..).map(|number: u32| Signed::new(&number.to_string()));
    let signed = records.find(|signed| STANDARD.encode(signed.signature).to_lowercase().starts_with("0x")).unwrap();
    verify(encoded(&signed, |bytes| STANDARD.encode(bytes)).to_string()).assert_verdicts(1, &[]);
}

#[test]
fn base58_when_asked_for() {
    let signed = Signed::new("a");
    let base58 = format!("{}\n", encoded(&signed, |bytes| bs58::encode(bytes).into_string()));
    verify(&base58).assert_verdicts(0, &[(1, "--encoding base58")]);
    let endless = encoded(&signed, |_| "z".repeat(1 << 20));
    run(
        &["verify", "--any-key", "--json", "--encoding", "base58", "-"],
        format!("{base58}{}{endless}", signed.line(2)),
    )
    .assert_verdicts(2, &[(3, "not 32 bytes in base58")]);
}

#[test]
fn messages_in_every_form() {
    let cells = Signed::new("a>?").cells();
    let (key, signature) = cells.split_once(',').unwrap();
    let forms = [
        r#""message":"\u0061>?""#,
        r#""Message_Hex":"0x613E3f""#,
        r#""messageBase64":"YT4/""#,
        r#""message_base64":"YT4\/""#,
        r#""message_base64":"YT4_""#,
        r#""message":"","message_base64":null,"message_hex":"613e3f""#,
        r#""m\u0065ssage":"a>?","_id":1,"id":2,"other":{"message":"b","id":3}"#,
    ];
    let lines = forms.map(|form| format!("{{\"publicKey\":\"{key}\",\"SIGNATURE\":\"{signature}\",{form}}}\n"));
    verify(lines.concat()).assert_verdicts(forms.len(), &[]);
}

#[test]
fn a_message_of_another_type_gets_no_verdict() {
    // Lines with and without escapes are parsed differently.
    for id in ["plain", "escaped\n"] {
        for message in [json!(1), json!(-1), json!(1.5), json!(true), json!([""]), json!({"message": ""})] {
            let mut object = Signed::new("").object(id);
            object["message"] = message;
            verify(object.to_string()).assert_verdicts(0, &[(1, "message is not a string")]);
        }
    }
}

#[test]
fn message_text_is_never_trimmed() {
    let padded = Signed { message: " a ".into(), ..Signed::new("a") };
    verify(Signed::new(" a\n").line(1) + &padded.line(2)).assert_verdicts(1, &[(2, MISMATCH)]);
}

#[test]
fn damage_is_not_read_as_a_replacement_character() {
    let line = Signed::new("\u{fffd}").line("x");
    verify(&line).assert_verdicts(1, &[]);
    verify(line.replace('\u{fffd}', "\\ud800")).assert_verdicts(0, &[(1, "surrogate")]);

    let (before, after) = line.split_once('\u{fffd}').unwrap();
    let run = verify([before.as_bytes(), b"\xff", after.as_bytes(), line.as_bytes()].concat());
    run.assert_verdicts(1, &[(1, "not UTF-8")]);
    assert_eq!(run.objects()[0]["id"], "x");

    let lone_surrogate = |unit| if unit == 0xfffd { [0x00, 0xd8] } else { u16::to_le_bytes(unit) };
    verify(utf16(&(line + &Signed::new("a").line(2)), lone_surrogate)).assert_verdicts(1, &[(1, "damaged UTF-16")]);
}

#[test]
fn a_damaged_first_line_fails_alone() {
    let good = Signed::new("a").line(1);
    let cuts = [1, 4, 6, 7, 8, 40, good.len() - 2].map(|length| good[..length].to_owned());
    let others = ["[INFO] start", "[1, 2]", "[{}]", "null", "\"", "id,signature", "a\rb", &good[1..good.len() - 1]];
    for first in cuts.into_iter().chain(others.map(String::from)) {
        for count in [1, 3] {
            verify(format!("{first}\n{}", good.repeat(count))).assert_verdicts(count, &[(1, "")]);
        }
    }
}

#[test]
fn deep_nesting_in_another_field_is_ignored() {
    let nested = format!("{{\"other\":{}{},", "[".repeat(200_000), "]".repeat(200_000));
    verify(Signed::new("a").line(1).replacen('{', &nested, 1)).assert_verdicts(1, &[]);
}

#[test]
fn no_records_is_never_a_success() {
    for empty in ["", "\n \r\n", "\u{feff}", "id,public_key,signature,message\n,,,\n", "just some text\n"] {
        verify(empty).assert_refused("no records");
    }
}

#[test]
fn control_codes_are_escaped_everywhere() {
    let id = "a\u{1b}[2J\u{7}\u{7f}\u{9b}\u{202e}\u{2066}\r\n\tz";
    let input = Signed::forged("a").line(id);
    let runs = [
        verify(&input),
        verify(format!("id,public_key,signature,message\n\"{id}\",,,\n")),
        verify(input.replace("\"id\":", "\"id\":[\t\r").replace(",\"message\"", "],\"message\"")),
        run(&["verify", "--any-key", "-"], &input),
        run(&["verify", "--any-key", id], ""),
        run(&["verify", "--any-key", "--rule", id, "-"], ""),
    ];
    assert!(runs[..2].iter().all(|run| run.objects()[0]["id"] == id));
    for run in runs {
        let shown = run.stdout + &run.stderr;
        assert!(shown.contains("\\u009b\\u202e"), "{shown}");
        assert!(shown.chars().all(|shown| matches!(shown, '\n' | ' '..='~')), "{shown:?}");
    }
}

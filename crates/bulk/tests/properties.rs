//! Seeded properties of the job, against what the test itself signed and wrote.

use std::io::Cursor;

use fastrand::Rng;
use tughra_bulk::{Columns, Destination, Fault, Output, Row, Run, Signers, Source, Trusted, Verify};
use tughra_keys::{Encoding, SecretKey, Signer};

fn signer(seed: u8) -> Signer {
    Signer::new(&SecretKey::from_seed(&[seed; 32]).unwrap()).unwrap()
}

fn cell(random: &mut Rng) -> String {
    let pieces = ["a", "pay 5", " ", ",", ";", "\t", "|", "\"", "\"\"", "\n", "\r\n", "\r", "é", "message", "{", "'"];
    (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect()
}

fn quoted(cell: &str, separator: char, is_forced: bool) -> String {
    if is_forced || cell.contains([separator, '"', '\r', '\n']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell.into()
    }
}

#[test]
fn any_rfc_4180_file_is_read_as_that() {
    let signer = signer(1);
    let key = const_hex::encode(signer.public_bytes().unwrap());
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let (separator, line_end) =
            (random.choice([',', ',', ';', '\t']).unwrap(), random.choice(["\n", "\r\n"]).unwrap());
        let mut names = ["note", "public_key", "signature", "message", "memo"];
        random.shuffle(&mut names);
        let mut file = names.join(&separator.to_string()) + line_end;
        let (mut kept, mut failed) = (file.clone(), 0);
        for _ in 0..random.usize(1..12) {
            let (message, is_good) = (cell(random), random.u8(..4) > 0);
            let signature = signer.sign(if is_good { message.as_bytes() } else { b"other" }).unwrap();
            let cells = names.map(|name| {
                let text = match name {
                    "public_key" => key.clone(),
                    "signature" => const_hex::encode(&signature),
                    "message" => message.clone(),
                    _ => cell(random),
                };
                quoted(&text, separator, random.u8(..5) == 0)
            });
            let row = cells.join(&separator.to_string()) + line_end;
            file += &row;
            if is_good { kept += &row } else { failed += 1 }
        }

        let (mut verify, mut written) = (Verify::new(Signers::Any), Vec::new());
        verify.output = Output::Valid;
        let source = Source::Reader("file".into(), Box::new(Cursor::new(file.clone())));
        let summary =
            verify.run(vec![source], Run { destination: Destination::Writer(&mut written), ..Run::default() });
        let tally = summary.unwrap_or_else(|error| panic!("{error}: {file:?}")).tally;
        assert_eq!(
            (tally.invalid, tally.failed(), String::from_utf8(written).unwrap()),
            (failed, failed, kept),
            "{file:?}"
        );
    }
}

#[test]
fn base58_is_read_as_another_decoder_writes_it() {
    let (signer, random) = (signer(2), &mut Rng::with_seed(58));
    let columns = Columns { message_encoding: Some(Encoding::Base58), ..Columns::default() };
    for len in (0..90).chain([1232]) {
        let message: Vec<_> = (0..len).map(|_| [0, 0, 255, random.u8(..)][random.usize(..4)]).collect();
        let (text, signature) = (bs58::encode(&message).into_vec(), signer.sign(&message).unwrap());
        let row = Row { key: signer.public_bytes(), message: Some(&text), signature: Some(&signature) };
        assert_eq!(columns.verify(&[row]).unwrap(), [Ok(())], "{message:?}");
    }
}

#[test]
fn each_row_of_a_table_gets_its_own_reason() {
    let (ours, stranger) = (signer(3), signer(4));
    let (signature, forged) = (ours.sign(b"pay").unwrap(), stranger.sign(b"pay").unwrap());
    let good = Row { key: ours.public_bytes(), message: Some(b"pay"), signature: Some(&signature) };
    let rows = [
        Row { message: None, ..good },
        good,
        Row { key: stranger.public_bytes(), signature: Some(&forged), ..good },
        Row { signature: Some(&signature[1..]), ..good },
        Row { message: Some(b"pay more"), ..good },
        good,
    ];
    let trusted = Trusted::new([&SecretKey::from_seed(&[3; 32]).unwrap().public_key().unwrap()]);
    let verdicts = Columns { trusted: Some(trusted), ..Columns::default() }.verify(&rows).unwrap();
    let codes: Vec<_> =
        verdicts.iter().map(|verdict| verdict.as_ref().map_or_else(Fault::code, |()| "valid")).collect();
    assert_eq!(codes, ["missing_field", "valid", "untrusted_key", "signature_length", "mismatch", "valid"]);
}

#[test]
fn a_line_is_json_if_serde_says_so() {
    let object = r#"{ "message" : "a\"\u00e9", "n":[-1.5e3,{"é":null}] ,"k\n":true,"signature":"00","public_key":""}"#;
    let (random, marks) = (&mut Rng::with_seed(8259), "{}[]\",:\\ \t\u{c}\u{1}0-.eaé");
    let mut change = |_| {
        let mut line: Vec<_> = object.chars().collect();
        for _ in 0..random.usize(1..3) {
            let (at, mark) = (random.usize(1..line.len()), random.choice(marks.chars().collect::<Vec<_>>()));
            line.splice(at..at + random.usize(..2), mark.filter(|_| random.bool()));
        }
        String::from_iter(line)
    };
    let lines: Vec<_> = [object.to_owned()].into_iter().chain((0..20_000).map(&mut change)).collect();
    let (mut verify, mut report) = (Verify::new(Signers::Any), Vec::new());
    verify.json = true;
    let source = Source::Reader("file".into(), Box::new(Cursor::new(lines.join("\n"))));
    let summary = verify.run(vec![source], Run { destination: Destination::Writer(&mut report), ..Run::default() });
    assert_eq!(summary.unwrap().tally.failed(), lines.len() as u64);
    for (line, failure) in lines.iter().zip(String::from_utf8(report).unwrap().lines()) {
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(line).is_ok();
        assert_eq!(failure.ends_with(r#""bad_json"}"#), !is_json, "{line}: {failure}");
    }
}

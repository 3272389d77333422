//! Fields by the user's names, and messages made by templates.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use crate::support::{MISMATCH, Run, Signed, check, file_of, key_file, path, run, signature_of, verify};

fn with_key(flags: &[&str], input: impl AsRef<[u8]>) -> Run {
    let key = file_of(const_hex::encode(Signed::new("").key));
    check(&[&["-k", path(&key)], flags].concat(), input)
}

/// A record with these members, signed over `message`.
fn record(members: &str, message: impl AsRef<[u8]>) -> String {
    format!("{{\"sig\":\"{}\",{members}}}\n", const_hex::encode(signature_of(message.as_ref())))
}

#[test]
fn each_template_makes_the_bytes_that_it_says() {
    let sha256_abc = const_hex::decode("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad").unwrap();
    let cases: &[(&str, &str, &[u8])] = &[
        ("body", r#""body":"caf\u00e9""#, "café".as_bytes()),
        ("{t}.{body}", r#""t":1.50e+3,"body":"x""#, b"1.50e+3.x"),
        ("{n} {b}", r#""n":12345678901234567890123,"b":true"#, b"12345678901234567890123 true"),
        ("a.b[1].c", r#""a":{"b":[0,{"c":"deep"}]}"#, b"deep"),
        ("{a.b}", r#""a.b":"flat""#, b"flat"),
        (r#"{a["x.y"].ed:1}"#, r#""a":{"x.y":{"ed:1":"quoted"}}"#, b"quoted"),
        ("{@timestamp}{my field}", r#""@timestamp":"t","my field":"f""#, b"tf"),
        ("{{\"a\":{a}}}", r#""a":1"#, b"{\"a\":1}"),
        ("{'{a|}'}{'00ff'|hex}{a}", r#""a":"""#, b"{a|}\0\xff"),
        ("{a|hex}{b|base64}{c|base58}{d|base32}", r#""a":"\\x61","b":"Y\ng==","c":"12i","d":"mq======""#, b"ab\0cd"),
        ("{a|1:3}-{a|:-4}-{a|-2:}-{a|4:99}", r#""a":"abcdef""#, b"bc-ab-ef-ef"),
        ("{a|after:v1,}{a|after:'|'}", r#""a":"v1,x|v1,y""#, b"x|v1,yv1,y"),
        ("{a|len} {a|base64|len}", r#""a":"YWJj""#, b"4 3"),
        ("{a|base64|sha256}", r#""a":"YWJj""#, &sha256_abc),
        ("{a|jcs}", r#""a":[333333333.33333329,4.50,1E30,0.0e5,1200]"#, b"[333333333.3333333,4.5,1e+30,0,1200]"),
        ("{a|base64|jcs}", r#""a":"eyJiIjogMSwgImEiOiAyfQ""#, br#"{"a":2,"b":1}"#),
        (
            "{.|jcs:sig,unsigned}",
            r#""z":[1.0,1e21,1E-7,-0,null],"unsigned":1,"\ufb33":0,"\ud83d\ude00":{"sig":"\u000f\/"},"":9007199254740992"#,
            "{\"\":9007199254740992,\"z\":[1,1e+21,1e-7,0,null],\"😀\":{\"sig\":\"\\u000f/\"},\"\u{fb33}\":0}"
                .as_bytes(),
        ),
    ];
    for (template, members, message) in cases {
        let input = record(members, message) + &record(members, "another");
        with_key(&["--signature", "sig", "--message", template], input).assert_verdicts(1, &[(2, MISMATCH)]);
    }
}

#[test]
fn a_record_that_could_be_read_in_two_ways_gets_no_verdict() {
    let cases = [
        ("{a}", r#""a":"x","a":"x""#, "x", "more than once"),
        ("{a.b}", r#""a":{"b":"x","b":"x"}"#, "x", "more than once"),
        ("{a.b}", r#""a":{"b":"x"},"a.b":"x""#, "x", "more than once"),
        ("{.|jcs:sig}", r#""a":{"b":1,"\u0062":1}"#, r#"{"a":{"b":1}}"#, "member twice"),
        ("{.|jcs:sig}", r#""a":9007199254740993"#, r#"{"a":9007199254740992}"#, "would round"),
        ("{a|jcs}", r#""a":9007199254740993.0"#, "9007199254740992", "would round"),
        ("{a|jcs}", r#""a":900719925474099.3e1"#, "9007199254740992", "would round"),
        ("{a|jcs}", r#""a":1.00000000000000000009"#, "1", "would round"),
        ("{a|jcs}", r#""a":1e-400"#, "0", "would round"),
        ("{a.b}", r#""a":{"b":"y","b":"y"},"a.b":"x""#, "x", "more than once"),
        ("{a}", r#""a":null"#, "null", "a is missing"),
        ("{a}", r#""a":{}"#, "{}", "add the filter jcs"),
        ("{a|after:v1,}", r#""a":"x""#, "x", "lacks the text"),
        ("{a|hex}", r#""a":"0x0x61""#, "a", "not a hex digit"),
    ];
    for (template, members, message, cause) in cases {
        with_key(&["--signature", "sig", "--message", template], record(members, message))
            .assert_verdicts(0, &[(1, cause)]);
    }
    let deep = format!("\"a\":{}{}", "[".repeat(100_000), "]".repeat(100_000));
    with_key(&["--signature", "sig", "--message", "{a|jcs}"], record(&deep, ""))
        .assert_verdicts(0, &[(1, "deeper than 64")]);
}

#[test]
fn a_mistake_in_a_template_is_pointed_at() {
    let cases = [
        ("{a}{b", 4),
        ("{a|base46}", 4),
        ("x{}", 3),
        ("{a[x]}", 4),
        ("{a..b}", 4),
        ("{'zz'|hex}", 2),
        ("{'a}", 2),
        ("{a|5:2}", 4),
        ("{a|}", 4),
    ];
    for (template, character) in cases {
        let refused = run(&["verify", "--any-key", "--message", template, "-"], Signed::new("a").line(1));
        let pointed = format!("\n    {template}\n    {}^\n", " ".repeat(character - 1));
        assert!(refused.status == 2 && refused.stderr.contains(&pointed), "{}", refused.stderr);
    }
    with_key(&["--signature", "{@.sig}"], "").assert_refused("--each");
    with_key(&["--each", "signatures"], "").assert_refused("must use it");
}

#[test]
fn each_element_is_a_record() {
    let (good, bad) =
        (json!({"sig": STANDARD.encode(signature_of(b"a"))}), json!({"sig": STANDARD.encode(signature_of(b"b"))}));
    let lists = [json!([good, good]), json!([good, bad]), json!([]), json!("x"), json!([{}])];
    let input: String =
        lists.iter().map(|list| format!("{}\n", json!({"message": "a", "id": 7, "list": list}))).collect();
    let flags = ["--each", "list", "--signature", "{@.sig}"];
    let checked = with_key(&flags, &input);
    checked.assert_verdicts(3, &[(2, MISMATCH), (3, "empty array"), (4, "not an array"), (5, "'@.sig' is missing")]);
    assert_eq!([&checked.objects()[0]["element"], &checked.objects()[0]["id"]], [1, 7]);
    let valid = with_key(&[&flags[..], &["--output", "valid"]].concat(), &input);
    assert_eq!((valid.status, valid.stdout.trim_end()), (1, input.lines().next().unwrap()));
}

#[test]
fn the_elements_of_one_row_cannot_take_unbounded_work() {
    let signature = const_hex::encode(signature_of(b""));
    let input = json!({"body": "x".repeat(4 << 20), "list": vec![signature; 300]}).to_string();
    let checked = with_key(&["--each", "list", "--signature", "@", "--message", "{body|-1:|1:}"], input);
    assert_eq!(checked.codes().last().unwrap(), "unreadable too_large");
}

#[test]
fn a_table_s_columns_may_hold_json_and_postgresql_s_bytes() {
    let signature = signature_of(b"7 x");
    let wrapped = STANDARD.encode(signature).split_at(76).0.to_owned() + "\n" + &STANDARD.encode(signature)[76..];
    let cells =
        [format!("\\x{}", const_hex::encode(signature)), format!("\"{wrapped}\""), wrapped.replace('\n', "\\n")];
    let rows = cells.map(|cell| format!("7;\"{{\"\"b\"\": [\"\"x\"\"]}}\";{cell}\n")).concat();
    with_key(&["--signature", "sig", "--message", "{user.id} {data.b[0]}"], format!("User.ID;data;Sig\n{rows}"))
        .assert_verdicts(3, &[]);
}

#[test]
fn a_file_of_other_fields_gets_one_message() {
    let other = "{\"pk\":\"x\",\"data\":{\"sig\":\"y\"}}\n";
    for count in [1, 30_000] {
        verify(format!("{}not json\n", other.repeat(count)))
            .assert_refused("public_key is missing; the fields are pk, data.sig");
    }
    verify(other.repeat(200_000)).assert_refused("none of the first");
    verify("pk,sig\n1,2\n").assert_refused("it has pk, sig");
    let failures: Vec<_> = (1..=30_000).map(|line| (line, "missing")).collect();
    verify(other.repeat(30_000) + &Signed::new("a").line(1)).assert_verdicts(1, &failures);
}

#[test]
fn another_reading_is_named_but_never_taken() {
    let signed = Signed::new("pay 5");
    let base58 = |bytes: &[u8]| bs58::encode(bytes).into_string();
    let line = |key: String, signature: String, message: &str| {
        json!({"public_key": key, "signature": signature, "message": message}).to_string()
    };
    let hex = const_hex::encode("pay 5");
    verify(line(const_hex::encode(signed.key), const_hex::encode(signed.signature), &hex))
        .assert_verdicts(0, &[(1, "it would verify with --message '{message|hex}'")]);
    verify(line(base58(&signed.key), base58(&signed.signature), "cGF5IDU="))
        .assert_verdicts(0, &[(1, "it would verify with --encoding base58 and --message '{message|base64}'")]);
    assert!(!verify(Signed::forged("6869").line(1)).stdout.contains("would verify"));
}

#[test]
fn the_template_that_signed_also_verifies() {
    let (json, csv) =
        ("{\"t\":1,\"Body\":\"é\\n\",\"sig\":\"old\",\"more\":{\"a\":[1]}}\n", "T;body;more\n1;\"é\n\";x\n");
    for flags in [
        &["--message", "{t}.{Body}"][..],
        &["--message", "{.|jcs:signature}"],
        &["--message", "{public_key}{Body}", "--signature", "sig"],
        &["--message", "{.|jcs:sig}", "--signature", "sig", "--key-id", "kid"],
    ] {
        for input in [json, csv] {
            let signed = run(&[&["sign", "--secret", "-k", path(&key_file()), "-"], flags].concat(), input);
            with_key(flags, signed.stdout.clone() + &signed.stdout.replace('é', "e"))
                .assert_verdicts(1, &[(2, MISMATCH)]);
        }
    }
    let signed = run(&["sign", "--secret", "-k", path(&key_file()), "--message", "{.|jcs}", "-"], r#"{"b":1, "a":2}"#);
    assert_eq!(signed.objects()[0]["signature"], const_hex::encode(signature_of(br#"{"a":2,"b":1}"#)));
}

//! Signing, and verifying what was signed.

use serde_json::json;

use crate::support::{SEED, Signed, file_of, key_file, path, run, savings, sign, verify};

#[test]
fn a_round_trip_keeps_order_on_any_number_of_threads() {
    let count = 9000;
    let input: String = (0..count).map(|id| format!("{{\"id\":{id},\"message_hex\":\"{id:08x}\"}}\n")).collect();
    let key = key_file();
    let [one, many] = ["1", "40"].map(|threads| run(&["sign", "-k", path(&key), "--threads", threads, "-"], &input));
    assert_eq!((one.status, many.status), (0, 0));
    assert!(one.stdout == many.stdout);
    assert!(one.objects().iter().map(|object| object["id"].as_u64().unwrap()).eq(0..count));
    verify(one.stdout).assert_verdicts(count as usize, &[]);
}

#[test]
fn csv_however_it_was_saved() {
    let expected = [Signed::new(" café").object("1"), Signed::new("a; \"b\"").object("2"), Signed::new("").object("3")];
    for file in savings("Messages\nID;Message;\n1; café;\n;;\n2;\"a; \"\"b\"\"\";\n3;\n") {
        assert_eq!(sign(file).objects(), expected);
    }
}

#[test]
fn a_space_after_each_separator() {
    let signed = sign("id, note, message,\n1, x, a\n2,\"x\", a,\n3,, a\n4, x,  a\n5,x, a\n");
    let messages: Vec<_> = signed.objects().iter().map(|object| object["message"].clone()).collect();
    assert_eq!(messages, ["a", "a", "a", " a", " a"]);
}

#[test]
fn a_single_column() {
    let signed = sign("message\na;b\n\n\"\"\na,b\na,\n");
    let messages: Vec<_> = signed.objects().iter().map(|object| object["message"].clone()).collect();
    assert_eq!(messages, ["a;b", ""]);
    assert_eq!((signed.status, signed.stderr.matches("more cells").count()), (1, 2));
}

#[test]
fn other_fields_are_kept_and_an_old_signature_is_replaced() {
    let mut expected = Signed::new("a").object(7);
    expected["tags"] = json!({"signature": [1, null]});
    let input = r#"{"id":7,"Signature":"old","publicKey":1,"tags":{"signature":[1,null]},"message":"a"}"#;
    assert_eq!(sign(input).objects(), [expected]);

    let object = &sign(",note,note,message\n0,x,y,a\n").objects()[0];
    assert_eq!([&object["column_1"], &object["note"], &object["column_3"]], ["0", "x", "y"]);
}

#[test]
fn control_codes_are_escaped_without_changing_the_message() {
    let message = "\u{1b}\u{7f}\u{9b}\u{202e}";
    for input in [format!("id,message\n1,{message}\n"), json!({"id": "1", "message": message}).to_string()] {
        let signed = sign(input);
        assert!(signed.stdout.trim_end().chars().all(|shown| shown.is_ascii_graphic()), "{:?}", signed.stdout);
        assert_eq!(signed.objects(), [Signed::new(message).object("1")]);
    }
}

#[test]
fn a_row_cut_short_is_not_signed() {
    let signed = sign("message,note\npay 100,x\npay 1");
    assert_eq!((signed.status, signed.objects().len()), (1, 1));
    assert!(signed.stderr.starts_with("line 3: the row is cut short"), "{}", signed.stderr);
}

#[test]
fn a_seed_however_it_was_saved() {
    let (records, expected) = (file_of("id,message\n1,a\n"), [Signed::new("a").object("1")]);
    let spellings = [const_hex::encode(SEED), const_hex::encode_upper_prefixed(SEED)];
    for seed in spellings.iter().flat_map(|seed| savings(&format!("{seed}\n"))) {
        assert_eq!(run(&["sign", "-k", "-", path(&records)], seed).objects(), expected);
    }
}

#[test]
fn a_bad_seed_is_refused_and_never_shown() {
    let seed = const_hex::encode(SEED);
    let cases = [
        (String::new(), "has 0 characters"),
        (seed[1..].to_owned(), "has 63 characters"),
        (seed.replacen('a', "g", 1), "a character that is not one"),
        (seed.repeat(2000), "over 64 KiB"),
    ];
    for (content, cause) in cases {
        let refused = run(&["sign", "-k", path(&file_of(content)), "-"], "message\na\n");
        refused.assert_refused(cause);
        assert!(!refused.stderr.contains(&seed[..8]));
    }
}

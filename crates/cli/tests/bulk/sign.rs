//! Signing, and verifying what was signed.

use serde_json::json;

use crate::support::{HEADER, MIB, SEED, Signed, file_of, key_file, path, run, savings, sign, verify};

#[test]
fn a_round_trip_keeps_order_on_any_number_of_threads() {
    let count = 9000;
    let input: String = (0..count).map(|id| format!("{{\"id\":{id},\"message_hex\":\"{id:08x}\"}}\n")).collect();
    let key = key_file();
    let [one, many] =
        ["1", "40"].map(|threads| run(&["sign", "--secret", "-k", path(&key), "--threads", threads, "-"], &input));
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
fn the_inside_of_a_broken_cell_is_never_signed() {
    let cases = [
        ("2,\"a\n3,inner\n".to_owned(), "does not close"),
        ("2,\"a\n3,inner\nb\"c\n".to_owned(), "after its closing quote"),
        ("2,\"say \"a\n3,inner\nb\"\n".to_owned(), "after its closing quote"),
        ("2,\"cut".to_owned(), "does not close"),
    ];
    for (rest, cause) in cases {
        let signed = sign(format!("id,message\n1,a\n{rest}"));
        assert_eq!((signed.status, signed.objects()), (2, vec![Signed::new("a").object("1")]), "{cause}");
        assert!(signed.stderr.contains("line 3: ") && signed.stderr.contains(cause), "{}", signed.stderr);
    }
}

#[test]
fn a_bad_row_whose_end_is_plain_fails_alone() {
    let huge = format!("5\" disk,\"{}\n3,inner\n\"\n", "a".repeat(17 * MIB));
    let signed = sign(format!("id,message\n1,\"a\n3,inner\nb\",c\n{huge}3,a\n"));
    assert_eq!((signed.status, signed.objects()), (1, vec![Signed::new("a").object("3")]));
    assert!(signed.stderr.contains("1 signed, 2 failed"), "{}", signed.stderr);
}

#[test]
fn no_row_above_the_header_is_lost() {
    for file in [
        "1,pay 5\n2,pay 6\nid,message\n",
        "a\nmessage\nz\n",
        "pay 5;\nmessage;note\nz;1\n",
        "1,pay 5\nid,message,note\n",
        "1,,a\nid,message,note\n",
    ] {
        sign(file).assert_refused("line 1 may be a record");
    }
    let signed = sign("Payments\n\nid,message\n1,a\n");
    assert_eq!((signed.status, signed.objects()), (0, vec![Signed::new("a").object("1")]));
    assert!(signed.stderr.contains("line 1 is above the header"), "{}", signed.stderr);
}

#[test]
fn a_title_that_names_a_column_is_not_taken_for_the_header() {
    for title in ["Message", "Message;", "message\nfrom the bank", "Message;March"] {
        sign(format!("{title}\nid;message\n1;pay 5\n")).assert_refused("could each be the CSV header");
    }
    assert_eq!(sign("message\n\"id;message\"\n").objects()[0]["message"], "id;message");
    assert_eq!(sign("kind,message\nmessage,hello\nnote,message\n").objects().len(), 2);
    assert_eq!(sign("message\nhello\nMessage\n").objects().len(), 2);
    assert_eq!(sign("message,kind\nhello,x\nid,message\n").objects().len(), 2);
}

fn sign_with(flags: &[&str], input: &str) -> crate::support::Run {
    run(&[&["sign", "--secret", "-k", path(&key_file()), "-"], flags].concat(), input)
}

#[test]
fn whole_records_are_not_signed_under_a_title_or_a_record() {
    let whole = ["--signature", "sig", "--message", "{.|jcs:sig}"];
    for file in ["Orders\nname;amount\nbob;5\n", "Orders,\nname,amount\nbob,5\n", "al,5\nbo,7\nname,amount\nzed,6\n"] {
        sign_with(&whole, file).assert_refused("could each be the CSV header");
    }
    assert_eq!(sign_with(&whole, "name,kind\nbob,id\n").objects().len(), 1);
    assert_eq!(sign_with(&whole, "name,2024\nbob,5\n").objects().len(), 1);
}

#[test]
fn only_a_field_that_is_written_is_replaced() {
    let record = r#"{"message":"m","public_key":"theirs"}"#;
    assert_eq!(sign_with(&["--key-id", "kid"], record).objects()[0]["public_key"], "theirs");
    sign_with(&["--public-key", "message"], record).assert_refused("would be overwritten");
}

#[test]
fn the_headers_of_joined_files_are_not_records() {
    let signed = sign("\u{feff}id,message\r\n1,a\r\n".repeat(2));
    assert_eq!((signed.status, signed.objects()), (0, vec![Signed::new("a").object("1"); 2]));
    verify(format!("{HEADER}\n{}", Signed::new("a").row("1")).repeat(2)).assert_verdicts(2, &[]);
}

#[test]
fn a_made_up_column_name_hides_no_other() {
    let object = &sign("column_2,,message\nx,y,a\n").objects()[0];
    assert_eq!([&object["column_2"], &object["column_2_"]], ["x", "y"]);
}

#[test]
fn a_seed_however_it_was_saved() {
    let (records, expected) = (file_of("id,message\n1,a\n"), [Signed::new("a").object("1")]);
    let spellings = [const_hex::encode(SEED), const_hex::encode_upper_prefixed(SEED)];
    for seed in spellings.iter().flat_map(|seed| savings(&format!("{seed}\n"))) {
        assert_eq!(run(&["sign", "--secret", "-k", "-", path(&records)], seed).objects(), expected);
    }
}

#[test]
fn a_bad_seed_is_refused_and_never_shown() {
    let seed = const_hex::encode(SEED);
    let cases = [
        (String::new(), "is empty"),
        (seed[1..].to_owned(), "has 63 hex digits"),
        (seed.replacen('a', "g", 1), "but a bare key has 32 or 64"),
        (seed.repeat(MIB), "over the limit"),
    ];
    for (content, cause) in cases {
        let refused = run(&["sign", "--secret", "-k", path(&file_of(content)), "-"], "message\na\n");
        refused.assert_refused(cause);
        assert!(!refused.stderr.contains(&seed[..8]));
    }
}

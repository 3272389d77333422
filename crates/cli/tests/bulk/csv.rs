//! Verifying CSV.

use crate::support::{HEADER, MISMATCH, Signed, savings, verify};

fn table(rows: &[&str]) -> String {
    format!("{HEADER}\n{}", rows.concat())
}

/// Two valid rows around a forged one on line 3.
fn plain_table() -> String {
    table(&[&Signed::new(" café ").row("a"), &Signed::forged("x").row("b"), &Signed::new("").row("c")])
}

#[test]
fn however_it_was_saved() {
    let plain = plain_table();
    let each_line = |change: fn(&str) -> String| plain.lines().map(|line| change(line) + "\n").collect::<String>();
    let layouts = [
        plain.clone(),
        plain.replace(',', ";"),
        plain.replace(',', "\t"),
        plain.replace(',', ", "),
        plain.replace(HEADER, "ID,Public Key ,SIGNATURE,Message"),
        plain.replace(HEADER, "id, public_key, signature, message"),
        plain.clone() + ",,,\n\"\",\"\"\n , ,\n",
        each_line(|line| format!("\"{}\"", line.replace(',', "\",\""))),
        each_line(|line| format!("{line},")),
        each_line(|line| format!("other,{line}")),
        each_line(|line| line.rsplit(',').collect::<Vec<_>>().join(",")),
    ];
    for file in layouts.iter().flat_map(|layout| savings(layout)) {
        verify(file).assert_verdicts(2, &[(3, MISMATCH)]);
    }
}

#[test]
fn lines_above_the_header_count_but_are_not_records() {
    let plain = plain_table();
    for title in ["Signatures, March\n", "\"Ledger\n,,,\n\n", "[export]\n{draft}\n", "id,7\nSignature,none\n"] {
        verify(format!("{title}{plain}")).assert_verdicts(2, &[(3 + title.lines().count(), MISMATCH)]);
    }
    verify(format!("sep=:\n{}", plain.replace(',', ":"))).assert_verdicts(2, &[(4, MISMATCH)]);
    verify(format!("{}{plain}", Signed::forged("x").row("a"))).assert_refused("line 1 may be a record");
    verify("title\n".repeat(100) + &plain).assert_refused("first 100 lines");
}

#[test]
fn a_column_name_may_hold_a_line_break() {
    verify(plain_table().replace("id,", "\"row\nnumber\",")).assert_verdicts(2, &[(4, MISMATCH)]);
}

#[test]
fn quoted_messages_keep_every_byte() {
    let inner_row = format!("log:\n{}", Signed::forged("x").row("a"));
    let messages = ["a,b", "\"", "say \"a\"\n\n,\"b\"", "a\r\nb\r", "\n", &inner_row];
    let rows = messages.map(|message| Signed::new(message).row("a")).concat();
    let text = table(&[&rows, &Signed::forged("two\nlines").row("b")]);
    let last_line = text.lines().count();
    verify(text).assert_verdicts(messages.len(), &[(last_line - 1, &format!("runs to line {last_line}"))]);
}

#[test]
fn a_quote_inside_an_unquoted_cell_is_text() {
    let row = format!("a,{},a 5\" disk\n", Signed::new("a 5\" disk").cells());
    verify(table(&[&row, &row, &row])).assert_verdicts(3, &[]);
}

#[test]
fn a_line_break_may_be_in_any_cell() {
    let rows = [
        Signed::new("a").row("\"two\nlines\""),
        Signed::new("b").row(&format!("\"\n{}\"", Signed::forged("x").row("1"))),
    ];
    verify(table(&[&rows.concat().repeat(10)])).assert_verdicts(20, &[]);
    let (cells, note) = (Signed::new("a").cells(), "\"x\r\n,\"\"\n\",".repeat(150));
    verify(format!("{}public_key,signature,message\n{note}{cells},a\n", "note,".repeat(150))).assert_verdicts(1, &[]);
}

#[test]
fn broken_quoting_stops_the_job_at_its_line() {
    let (good, quoted, forged) =
        (Signed::new("a").row("a"), Signed::new("a,\nb").row("a"), Signed::forged("x").row("b"));
    for stray in [format!("\"{good}"), good.replace(",a\n", ",\"a\n"), good.replace(",a\n", ",\"a\"b\n")] {
        for after in ["", &good, &quoted] {
            let checked = verify(table(&[&quoted, &forged, &stray, after]));
            assert!(checked.status == 2 && checked.stderr.contains("line 5: a "), "{}", checked.stderr);
            assert_eq!(checked.codes(), ["invalid mismatch"]);
        }
    }
}

#[test]
fn no_row_above_the_header_is_passed_over() {
    let row = Signed::new("a").row("a");
    for cut in [&row[..row.len() - 1], &row[..row.len() - 20], &row[..70], &row[..30], "a,,,pay 5x,", "a,12,34,"] {
        let checked = verify(format!("{cut}\n{}", table(&[&row])));
        assert!(checked.stderr.contains("line 1 may be a record") || checked.stderr.starts_with("note: "), "{cut}");
        assert_eq!(checked.status == 2, cut != "a,,,pay 5x,", "{cut}");
    }
}

#[test]
fn a_row_of_the_wrong_width_gets_no_verdict() {
    let rows = format!("a,{},a,b\nb,{}\n", Signed::new("a").cells(), Signed::new("").cells());
    verify(table(&[&rows, &Signed::new("c").row("c")])).assert_verdicts(1, &[(2, "more cells"), (3, "no message")]);
}

#[test]
fn invalid_utf8_fails_its_own_row_only() {
    let good = Signed::new("a").row("a");
    let start = table(&[&format!("a,{},", Signed::new("\u{fffd}").cells())]);
    verify([start.as_bytes(), b"\xe9\n", good.as_bytes()].concat()).assert_verdicts(1, &[(2, "not UTF-8")]);
}

#[test]
fn a_column_for_each_form_of_message() {
    let (cells, empty) = (Signed::new("a").cells(), Signed::new("").cells());
    verify(format!("public_key,signature,message,message_hex\n{cells},a,\n{cells},,61\n{empty},,\n{cells},a,61\n"))
        .assert_verdicts(3, &[(5, "both message and message_hex")]);
}

#[test]
fn an_unusable_header_is_refused() {
    verify("title\nid,public_key,message\n1,2,3\n").assert_refused("line 2 has no signature column");
    verify("public_key;signature\n1;2\n").assert_refused("has no message column; it has public_key, signature");
    verify(format!("{HEADER},Signature\n1,2,3,4,5\n")).assert_refused("more than one signature column");
}

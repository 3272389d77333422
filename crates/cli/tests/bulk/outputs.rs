//! Writing the rows, and writing to a file.

use std::fs::{self, File};

use serde_json::{Value, json};

use crate::support::{HEADER, MISMATCH, Run, Signed, bulk, check, file_of, finish, key_file, path, run, verify};

fn output(what: &str, input: impl AsRef<[u8]>) -> Run {
    run(&["verify", "--any-key", "--output", what, "-"], input)
}

#[test]
fn valid_rows_come_out_unchanged() {
    let (good, forged) = (Signed::new("a,\n\"b\""), Signed::forged("x"));
    let line = good.line(1).replace(':', " : ").replace('\n', "\r\n");
    let valid = output("valid", format!("{line}{}nonsense\n{}", forged.line(2), line.trim_end()));
    assert_eq!((valid.status, valid.stdout), (1, line.repeat(2)));
    assert!(valid.stderr.starts_with("line 2, id 2: the signature does not match"), "{}", valid.stderr);

    let valid = output("valid", format!("\u{feff}Title\n{HEADER}\n{}{}", forged.row("1"), good.row("2")));
    assert_eq!(valid.stdout, format!("\u{feff}{HEADER}\n{}", good.row("2")));
    assert_eq!(output("valid", format!("{HEADER}\n{}", forged.row("1"))).stdout, format!("{HEADER}\n"));

    let array = |rows: Value| serde_json::from_str::<Value>(&output("valid", format!("{rows:#}")).stdout).unwrap();
    assert_eq!(
        array(json!([forged.object(1), good.object(2), good.object(3)])),
        json!([good.object(2), good.object(3)])
    );
    assert_eq!(array(json!([forged.object(1)])), json!([]));
}

#[test]
fn all_rows_get_verdicts_that_they_cannot_supply_themselves() {
    let mut boastful = Signed::forged("x").object(2);
    (boastful["valid"], boastful["Error"]) = (true.into(), "mine".into());
    let all = output("all", format!("{}{boastful}\n{{}}\nnonsense\n", Signed::new("a").line(1)));
    let rows = all.objects();
    assert_eq!(rows.iter().map(|row| row["valid"].clone()).collect::<Vec<_>>(), [true, false, false, false]);
    assert_eq!((all.status, &rows[0]["error"], &rows[3]["text"]), (1, &Value::Null, &json!("nonsense")));
    assert_eq!((&rows[1]["original_valid"], &rows[1]["original_Error"]), (&json!(true), &json!("mine")));
    assert_eq!(all.stdout.matches("\"valid\"").count(), 4);

    let (good, forged) = (Signed::new("a").cells(), Signed::forged("x").cells());
    let all =
        output("all", format!("Valid,public_key,signature,message\ntrue,{good},a,\ntrue,{forged},x,true,\"\"\ntrue\n"));
    let expected = format!(
        "original_Valid,public_key,signature,message,valid,error\ntrue,{good},a,true,\n\
         true,{forged},\"x,true,\"\"\"\"\",false,the row has more cells than the header's 4; a cell that holds the separator needs quotes\n\
         true,,,,false,public_key is missing\n"
    );
    assert_eq!(all.stdout, expected);
}

#[test]
fn files_are_joined_only_if_they_are_alike() {
    let table = format!("{HEADER}\n{}", Signed::new("a").row("1"));
    let (first, lines) = (file_of(&table), file_of(Signed::new("a").line(1)));
    let joined = |second| run(&["verify", "--any-key", "--output", "valid", path(&first), second], "");
    assert_eq!(joined(path(&first)).stdout, table + &Signed::new("a").row("1"));
    assert!(joined(path(&lines)).status == 2 && joined(path(&lines)).stderr.contains("cannot be written as one"));
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, input: &str| {
        let target = folder.path().join(name);
        (
            run(&["verify", "--any-key", "--output", "valid", "-o", target.to_str().unwrap(), "-"], input),
            fs::read(target).unwrap(),
        )
    };
    let table = format!("{HEADER}\n{}", Signed::new("a").row("1"));
    let (checked, written) = write("out.csv", &(table.clone() + &Signed::forged("x").row("2")));
    assert!(checked.status == 1 && checked.stderr.contains(MISMATCH) && written == table.as_bytes());
    let (checked, kept) = write("out.csv", &format!("{table}{}\"open", Signed::new("b").row("2")));
    assert_eq!((checked.status, kept, fs::read_dir(&folder).unwrap().count()), (2, written, 1));
    for (name, magic) in [("out.csv.gz", 0x1f), ("out.csv.zst", 0x28)] {
        let (_, archive) = write(name, &table);
        assert_eq!(archive[0], magic);
        verify(archive).assert_verdicts(1, &[]);
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_over_an_input_or_a_key() {
    let line = Signed::new("a").line(1);
    let (records, key, other_key) = (file_of(&line), key_file(), key_file());
    let (link, symlink) = (records.path().with_added_extension("hard"), records.path().with_added_extension("soft"));
    fs::hard_link(&records, &link).unwrap();
    std::os::unix::fs::symlink(&records, &symlink).unwrap();
    let sign = ["sign", "--secret", "-k", path(&key)];
    for target in [path(&records), link.to_str().unwrap(), symlink.to_str().unwrap(), path(&key)] {
        run(&[&sign[..], &["-o", target, path(&records)]].concat(), "").assert_refused("which is an input");
    }
    run(&[&sign[..], &["-o", path(&other_key), path(&records)]].concat(), "").assert_refused("holds a key");

    let appending = File::options().append(true).open(&records).unwrap();
    finish(bulk(&[&sign[..], &[path(&records)]].concat()).stdout(appending).spawn().unwrap(), b"")
        .assert_refused("which is an input");
    let from_stdin =
        bulk(&["verify", "--any-key", "-o", path(&records), "-"]).stdin(File::open(&records).unwrap()).status();
    assert_eq!((from_stdin.unwrap().code(), fs::read_to_string(&records).unwrap()), (Some(2), line));
    [link, symlink].into_iter().for_each(|name| fs::remove_file(name).unwrap());
}

#[test]
fn no_unsigned_row_hides_behind_a_lone_line_break() {
    let row = Signed::new("a").row("1").replace('\n', "");
    for (end, other) in [("\n", "\r"), ("\r\n", "\r"), ("\r", "\n")] {
        let file = format!("{HEADER},note{end}{row},x{other}pay 1000{end}");
        check(&["--any-key", "--output", "valid"], file).assert_refused("line 2: a line break outside quotes");
    }
    let line = Signed::new("a").line(1).replacen('{', "{\"note\":\r{\"message\":\"pay 1000\"}\r,", 1);
    assert_eq!(check(&["--any-key", "--output", "valid"], &line).stdout, line.replace('\r', " "));
}

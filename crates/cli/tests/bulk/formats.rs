//! JSON documents, compression, and several files.

use std::io::Write;

use serde_json::Value;

use crate::support::{HEADER, MISMATCH, Signed, file_of, path, run, savings, verify};

fn records() -> Vec<Value> {
    vec![Signed::new("a \"]},\\").object(1), Signed::forged("x").object(2), Signed::new("").object(3)]
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 0).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn in_an_array_lines_count_rows() {
    let array = Value::from(records());
    for file in [format!("{array}\n"), format!("{array:#}\n")].iter().flat_map(|text| savings(text)) {
        verify(file).assert_verdicts(2, &[(2, MISMATCH)]);
    }
    verify(format!("{array}\n[]\n{array:#}")).assert_verdicts(4, &[(2, MISMATCH), (5, MISMATCH)]);
    verify(format!("[null, 5,{},\"x\"]", records()[0]))
        .assert_verdicts(1, &[1, 2, 4].map(|row| (row, "not a JSON object")));
    verify(format!("{:#}", Value::from(vec![records()[0].clone(); 6000]))).assert_verdicts(6000, &[]);
}

#[test]
fn objects_may_be_laid_out_on_lines() {
    let text: String = records().iter().map(|record| format!("{record:#}\n")).collect();
    for file in savings(&text) {
        verify(file).assert_verdicts(2, &[(7, "runs to line 12")]);
    }
}

#[test]
fn a_cut_or_broken_array_is_no_result() {
    let good = records()[0].to_string();
    let whole = format!("[{good},\n{good}]");
    let cuts = [2, good.len() + 1, good.len() + 2, good.len() + 40, whole.len() - 1].map(|len| whole[..len].to_owned());
    for text in cuts.into_iter().chain([format!("[{good} {good}]"), format!("[{good},]"), format!("{whole} x")]) {
        verify(&text).assert_refused("nothing from here on was read");
    }
}

#[test]
fn archives_are_read_whole_or_refused() {
    let lines: String = (0..40).map(|id| Signed::new(&id.to_string()).line(id)).collect();
    let table = format!("{HEADER}\n{}", Signed::new("a").row("1").repeat(40));
    for compress in [gzip, zstd] {
        for text in [&lines, &table] {
            verify([compress(text.as_bytes()), compress(text.as_bytes())].concat()).assert_verdicts(80, &[]);
        }
        let archive = compress(lines.as_bytes());
        for len in [5, 12, archive.len() / 2, archive.len() - 4, archive.len() - 1] {
            verify(&archive[..len]).assert_refused("cut short or damaged");
        }
        let mut flipped = archive.clone();
        flipped[archive.len() - 2] ^= 1;
        for damaged in [flipped, [&archive[..], b"more"].concat(), [&archive[..], &archive[..20]].concat()] {
            verify(damaged).assert_refused("cut short or damaged");
        }
    }
    let large = gzip(lines.repeat(200).as_bytes());
    let checked = verify(&large[..large.len() - 1]);
    assert!(checked.status == 2 && checked.stderr.contains("cut short or damaged"), "{}", checked.stderr);
}

#[test]
fn other_containers_are_named() {
    for (start, name) in [(&b"PK\x03\x04"[..], "ZIP"), (b"BZh91AY", "bzcat"), (b"\xfd7zXZ\0", "xzcat")] {
        verify(start).assert_refused(name);
    }
}

#[test]
fn several_files_make_one_job() {
    let (lines, table) = (
        Signed::new("a").line(1) + &Signed::forged("x").line(2),
        format!("{HEADER}\n{}", Signed::forged("x").row("3")),
    );
    let files = [file_of(gzip(lines.as_bytes())), file_of(""), file_of(table)];
    let arguments = [&["verify", "--any-key", "--json"][..], &files.each_ref().map(path), &["-"]].concat();
    let checked = run(&arguments, Signed::new("b").line(4));
    checked.assert_verdicts(2, &[(2, MISMATCH), (2, MISMATCH)]);
    assert_eq!([&checked.objects()[0]["file"], &checked.objects()[1]["file"]], [path(&files[0]), path(&files[2])]);

    let good = file_of(Signed::new("a").line(1));
    let empty_archive = tempfile::Builder::new().suffix(".gz").tempfile().unwrap();
    run(&["verify", "--any-key", path(&good), path(&empty_archive)], "").assert_refused("the file is empty");
    run(&["verify", "--any-key", path(&good), path(&file_of("{\"a\":1}"))], "").assert_refused("no record has");
    run(&["verify", "--any-key", path(&files[2]), "absent"], "").assert_refused("cannot read absent");
    run(&["verify", "--any-key", "-", "-"], "").assert_refused("only one input");
}

//! Parquet, in and out.

use std::fs::{self, File};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{
    Array, ArrayRef, BinaryArray, DictionaryArray, FixedSizeBinaryArray, Float64Array, Int64Array, ListArray,
    RecordBatch, StringArray, StructArray,
};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use crate::support::{MISMATCH, Signed, check, file_of, key_file, path, run, verify};

fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties =
        WriterProperties::builder().set_compression(Compression::SNAPPY).set_max_row_group_row_count(Some(2));
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn read(file: &tempfile::NamedTempFile) -> RecordBatch {
    ParquetRecordBatchReader::try_new(File::open(file).unwrap(), 1000).unwrap().next().unwrap().unwrap()
}

/// The second row is forged, and the fourth has a null.
fn columns() -> Vec<(&'static str, ArrayRef)> {
    let rows = [Signed::new("a"), Signed::forged("b"), Signed::new("é"), Signed::new("")];
    vec![
        ("id", Arc::new(Int64Array::from(vec![10, 20, 30, 40]))),
        ("Public Key", Arc::new(FixedSizeBinaryArray::try_from_iter(rows.iter().map(|row| row.key)).unwrap())),
        ("signature", Arc::new(BinaryArray::from_iter_values(rows.iter().map(|row| row.signature)))),
        ("message", Arc::new(StringArray::from(vec![Some("a"), Some("b"), Some("é"), None]))),
        ("valid", Arc::new(Float64Array::from(vec![0.5; 4]))),
    ]
}

#[test]
fn from_a_file_or_a_pipe() {
    let file = parquet(columns());
    for checked in [verify(&file), run(&["verify", "--any-key", "--json", path(&file_of(&file))], "")] {
        checked.assert_verdicts(2, &[(2, MISMATCH), (4, "message is missing")]);
        assert_eq!(checked.objects()[0]["id"], 20);
    }
    verify(parquet(columns()[..2].to_vec())).assert_refused("no signature column; there are id, Public Key");
}

#[test]
fn templates_reach_into_nested_columns() {
    let signed = Signed::new("7|x|2");
    let inner: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Int32Type, _, _>([Some([Some(1), Some(2)])]));
    let file = parquet(vec![
        ("n", Arc::new(Int64Array::from(vec![7]))),
        ("kind", Arc::new(DictionaryArray::<Int32Type>::from_iter(["x"]))),
        ("data", Arc::new(StructArray::try_from(vec![("list", inner)]).unwrap())),
        ("ratio", Arc::new(Float64Array::from(vec![7.0]))),
        ("public_key", Arc::new(StringArray::from(vec![const_hex::encode(signed.key)]))),
        ("signature", Arc::new(BinaryArray::from_iter_values([signed.signature]))),
    ]);
    let with = |template| check(&["--any-key", "--message", template], &file);
    with("{n}|{kind}|{data.list[1]}").assert_verdicts(1, &[]);
    with("{n}|{kind}|{data|jcs|-3:-2}").assert_verdicts(1, &[]);
    with("{ratio}|{kind}|2").assert_verdicts(0, &[(1, "no one spelling")]);
}

#[test]
fn rows_come_out_as_parquet_with_their_types() {
    let (input, output) = (file_of(parquet(columns())), file_of(""));
    let write = |what| run(&["verify", "--any-key", "--output", what, "-o", path(&output), path(&input)], "").status;
    assert_eq!(write("valid"), 1);
    let (before, valid) = (read(&input), read(&output));
    assert_eq!((valid.num_rows(), valid.slice(0, 1), valid.slice(1, 1)), (2, before.slice(0, 1), before.slice(2, 1)));

    assert_eq!(write("all"), 1);
    let all = read(&output);
    assert_eq!((&all.columns()[..5], all.schema().field(4).name().as_str()), (before.columns(), "original_valid"));
    assert_eq!(all["valid"].as_boolean().iter().flatten().collect::<Vec<_>>(), [true, false, true, false]);
    assert!(all["error"].is_null(0) && all["error"].as_string::<i32>().value(1).starts_with(MISMATCH));
}

#[test]
fn parquet_is_signed_as_parquet() {
    let output = file_of("");
    let signed = run(&["sign", "--secret", "-k", path(&key_file()), "-o", path(&output), "-"], parquet(columns()));
    assert!(
        signed.status == 1 && signed.stderr.starts_with("line 4, id 40: message is missing\n3 signed"),
        "{}",
        signed.stderr
    );
    verify(fs::read(&output).unwrap()).assert_verdicts(3, &[]);
}

#[test]
fn damage_is_never_a_panic_or_a_clean_result() {
    let file = parquet(columns());
    for len in [4, file.len() / 2, file.len() - 1] {
        verify(&file[..len]).assert_refused("Parquet data is cut short or damaged");
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let mut damaged = file.clone();
        damaged[random.usize(4..file.len())] = random.u8(..);
        let checked = verify(damaged);
        assert!(matches!(checked.status, 1 | 2) && !checked.stderr.contains("panicked"), "{}", checked.stderr);
    }
}

//! `tughra compare`, for its shape and its sums. No test here depends on how long anything takes.

use serde_json::Value;

use crate::shell::Shell;

/// The data of the shortest run, whose page must have a chart for each of so many tables.
fn study(name: &str, charts: usize) -> Value {
    let shell = Shell::new();
    let data: Value =
        serde_json::from_str(&shell.ok(&format!("tughra compare {name} --seconds 0 --json --html page"))).unwrap();
    assert!(data["study"] == name && data["rounds"] == 3);
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty());
    assert!(is_text(&data["processor"]) && is_text(&data["backend"]), "{data}");
    let page = String::from_utf8(shell.read("page")).unwrap();
    assert_eq!(page.matches("<svg").count(), charts);
    assert!(["<script", "src=", "href=", "NaN"].iter().all(|text| !page.contains(text)));
    let conclusions = data["conclusions"].as_array().unwrap();
    assert!(!conclusions.is_empty() && conclusions.iter().all(|it| is_text(it) && page.contains(it.as_str().unwrap())));
    data
}

fn value(data: &Value, title: &str, algorithm: &str, column: usize) -> f64 {
    let find =
        |list: &Value, name, wanted: &str| list.as_array().unwrap().iter().find(|it| it[name] == wanted).cloned();
    let table = find(&data["tables"], "title", title).unwrap();
    find(&table["rows"], "algorithm", algorithm).unwrap()["cells"][column]["value"].as_f64().unwrap()
}

#[test]
fn signatures() {
    let data = study("signatures", 4);
    assert_eq!(["Ed25519", "Ed448", "ECDSA P-521"].map(|name| value(&data, "Sizes", name, 2)), [64.0, 114.0, 132.0]);
    assert!(value(&data, "Ways to verify a 64-byte message", "Ed448", 2) > 0.0);
}

#[test]
fn jwt() {
    let data = study("jwt", 2);
    let [issue, check] = [0, 1].map(|column| value(&data, "One token", "PS256", column));
    let total = value(&data, "Issuing a token and checking it N times", "PS256", 2);
    assert!((total / (issue + 100.0 * check) - 1.0).abs() < 1e-9);
    // 256 bytes of signature in place of 64, in base64.
    assert_eq!(value(&data, "Token length", "RS256", 0) - value(&data, "Token length", "EdDSA", 0), 256.0);
}

#[test]
fn credentials() {
    let data = study("credentials", 9);
    let signature = |name| value(&data, "Other sizes, with 30 attributes", name, 1);
    assert_eq!(["BBS", "BBS+", "PS"].map(signature), [80.0, 112.0, 96.0]);
}

#[test]
fn tables_are_aligned_and_only_an_earlier_page_is_replaced() {
    let shell = Shell::new();
    let text =
        shell.ok("tughra compare jwt --seconds 0 --html page >/dev/null; tughra compare jwt --seconds 0 --html page");
    let table: Vec<_> = text.split("\n\n").nth(1).unwrap().lines().skip(1).map(|line| line.chars().count()).collect();
    assert_eq!(table, [table[0]; 6]);
    shell.fails(2, "exists already", "tughra compare jwt --html data");
    shell.fails(2, "cannot write absent/page", "tughra compare jwt --seconds 3600 --html absent/page");
}

//! A report as one page.

use html_escape::encode_text;

use crate::table::Table;
use crate::{Report, chart};

const HEAD: &str = r#"<!doctype html>
<meta name="generator" content="tughra compare">
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; color: #222; background: #fff }
h2 { margin-top: 2.5rem; font-size: 1.2rem }
svg { max-width: 100%; height: auto }
section { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 0.2rem 0.6rem; border-bottom: 1px solid #ddd; text-align: right }
tr > :nth-child(-n+2) { text-align: left }
</style>
"#;

fn each(tag: &str, texts: &[String]) -> String {
    texts.iter().map(|text| format!("<{tag}>{}</{tag}>", encode_text(text))).collect()
}

fn section(table: &Table) -> String {
    let grid = table.grid();
    let rows: String = grid[1..].iter().map(|row| format!("<tr>{}</tr>\n", each("td", row))).collect();
    // A few exact numbers read best as they are.
    let is_charted = table.unit.per_second().is_some() || table.axis.is_some();
    format!(
        "<section>{}\n{}<table><tr>{}</tr>\n{rows}</table></section>\n",
        each("h2", &[table.heading()]),
        if is_charted { chart::svg(table) } else { String::new() },
        each("th", &grid[0]),
    )
}

pub fn page(report: &Report) -> String {
    format!(
        "{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n{}\n<h2>Conclusions</h2>\n<ul>{}</ul>\n{}</html>\n",
        each("p", &[report.preamble().join(" ")]),
        each("li", &report.findings.conclusions),
        report.findings.tables.iter().map(section).collect::<String>(),
        title = report.title(),
    )
}

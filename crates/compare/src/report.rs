//! A study's results, with the machine that they hold for.

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::table::Table;
use crate::{Study, html};

/// What a study makes of its measurements.
#[derive(Debug, Serialize)]
pub(crate) struct Findings {
    /// What exactly is timed.
    pub notes: &'static [&'static str],
    pub tables: Vec<Table>,
    pub conclusions: Vec<String>,
}

/// A study's results.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Of the JSON form.
    version: u32,
    study: Study,
    tughra: &'static str,
    processor: String,
    backend: String,
    rounds: usize,
    #[serde(flatten)]
    pub(crate) findings: Findings,
}

impl Report {
    pub(crate) fn new(study: Study, rounds: usize, mut findings: Findings) -> Self {
        let cells = findings.tables.iter().flat_map(|table| &table.rows).flat_map(|row| row.cells.iter().flatten());
        let spreads: Vec<_> = cells.filter_map(|cell| cell.spread).collect();
        if 4 * spreads.iter().filter(|&&spread| spread > 0.4).count() > spreads.len() {
            let warning = "Many times vary by over 20%, so the machine was busy. Trust only large differences.";
            findings.conclusions.insert(0, warning.into());
        }
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name = system.cpus().first().map(|processor| processor.brand().trim()).filter(|name| !name.is_empty());
        let processor = name.unwrap_or(std::env::consts::ARCH).into();
        let backend = tughra_keys::Backend::selected().map_or_else(|error| error.to_string(), |it| it.to_string());
        Self { version: 1, study, tughra: env!("CARGO_PKG_VERSION"), processor, backend, rounds, findings }
    }

    pub(crate) fn title(&self) -> &'static str {
        match self.study {
            Study::Signatures => "EdDSA and ECDSA signatures",
            Study::Jwt => "JSON Web Token algorithms",
            Study::Credentials => "Credentials with selective disclosure",
        }
    }

    /// The machine, the method, and the study's own notes.
    pub(crate) fn preamble(&self) -> Vec<String> {
        let Self { tughra, processor, backend, rounds, .. } = self;
        let general = [
            format!("One thread of {processor}; Tughra {tughra}, back end {backend}."),
            format!("Each time is the median of {rounds} interleaved rounds, ± half the range of their middle half."),
            "Every timed result was checked.".into(),
        ];
        general.into_iter().chain(self.findings.notes.iter().map(|&note| note.into())).collect()
    }

    /// Aligned tables, for a terminal.
    pub fn to_text(&self) -> String {
        let mut text = format!("{}\n{}\n", self.title(), self.preamble().join("\n"));
        for table in &self.findings.tables {
            text += &format!("\n{}\n{}", table.heading(), align(&table.grid()));
        }
        let conclusions = self.findings.conclusions.iter().map(|sentence| format!("- {sentence}\n"));
        text + "\nConclusions\n" + &conclusions.collect::<String>()
    }

    /// All the data, as one object.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a report is strings and numbers") + "\n"
    }

    /// One page of tables and SVG charts, which loads nothing else and has no script.
    pub fn to_html(&self) -> String {
        html::page(self)
    }
}

/// Names to the left, and numbers to the right.
fn align(grid: &[Vec<String>]) -> String {
    let width = |column: usize| grid.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let pad = |(column, cell)| match column {
        0 | 1 => format!("  {cell:<0$}", width(column)),
        _ => format!("  {cell:>0$}", width(column)),
    };
    grid.iter().map(|row| row.iter().enumerate().map(pad).collect::<String>() + "\n").collect()
}

//! Finds a CSV file's header, and makes sure that nothing above it is a record and nothing below it a better header.

use std::ops::Range;

use memchr::memchr_iter;

use super::Format;
use super::detect::Detected;
use crate::limits::{MAX_HEADER_BYTES, MAX_HEADER_LINES};
use crate::record::csv::{BadQuote, Table};
use crate::record::{Wanted, list_names};
use crate::{FormatError, decode};

const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct Search<'a> {
    head: &'a [u8],
    /// The lines that a header may take.
    top: &'a [Range<usize>],
    wanted: &'a Wanted,
    /// By a `sep=` line, with that line's index.
    declared: Option<(usize, u8)>,
    /// The line that is most like the header, with its score, in case none is.
    nearest: Option<((usize, usize), FormatError)>,
}

impl<'a> Search<'a> {
    pub fn new(head: &'a [u8], lines: &'a [Range<usize>], wanted: &'a Wanted) -> Self {
        let count = lines.iter().take(MAX_HEADER_LINES).take_while(|line| line.end <= MAX_HEADER_BYTES).count();
        Self { head, top: &lines[..count], wanted, declared: None, nearest: None }
    }

    pub fn try_line(&mut self, index: usize) -> Result<Option<Detected>, FormatError> {
        let (head, wanted) = (self.head, self.wanted);
        let Some(line) = self.top.get(index) else { return Ok(None) };
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator @ (b'\t' | b'!' | b'#'..=b'~'), ..] =
            head[line.clone()]
        {
            self.declared = Some((index, separator));
            return Ok(None);
        }
        // A column's name may hold a quoted line break, so the header can end on a later line.
        let spans = self.top[index..].iter().map(|last| &head[line.start..last.end]);
        let table = best_table(spans, self.declared.map(|(_, separator)| separator), wanted);
        let Some(table) = table.filter(|table| table.names().next().is_some()) else { return Ok(None) };
        let end = line.start + table.header.len();
        let line_end: &[u8] = match (head.get(end), head[end..].iter().find(|&&byte| byte != b'\r')) {
            (Some(b'\r'), Some(b'\n')) => b"\r\n",
            (Some(b'\r'), _) => b"\r",
            _ => b"\n",
        };
        let number = |offset| memchr_iter(line_end[line_end.len() - 1], &head[..offset]).count() as u64 + 1;

        let slots = table.slots();
        if let Some(missing) = wanted.first_unmet(&slots) {
            // A header is wider than a title, and has words where rows have numbers and keys.
            let is_word =
                |name: &&str| name.starts_with(char::is_alphabetic) && !decode::has_encoded_run(name.as_bytes());
            let score = (slots.len(), table.names().filter(is_word).count());
            if score > self.nearest.as_ref().map_or((0, 1), |(best, _)| *best) {
                let (line, found) = (number(line.start), list_names(table.names()));
                self.nearest = Some((score, FormatError::HeaderLacks { line, missing: missing.into(), found }));
            }
            return Ok(None);
        }
        wanted.check_distinct(&slots)?;

        let mut title_lines = Vec::new();
        for (_, above) in
            self.top[..index].iter().enumerate().filter(|&(at, _)| self.declared.is_none_or(|it| it.0 != at))
        {
            let text = &head[above.clone()];
            // Sorting a file moves its header down. Skipping the rows above as a title would lose them.
            if may_be_record(&table, text, wanted) {
                return Err(FormatError::RecordAboveHeader { record: number(above.start), header: number(line.start) });
            }
            title_lines.extend((!table.is_filler(text)).then(|| number(above.start)));
        }
        let (lines_before, declares_separator) = (number(end) - 1, self.declared.is_some());
        Ok(Some(Detected {
            format: Format::Csv(table),
            line_end,
            start: end,
            lines_before,
            declares_separator,
            title_lines,
        }))
    }

    pub fn failure(self) -> FormatError {
        self.nearest.map_or_else(|| FormatError::Unrecognised(self.wanted.describe_needs()), |(_, error)| error)
    }
}

/// Reads a header under whichever separator finds the most wanted columns, or else the most columns. `spans` offers the
/// same text with one more line each time, and the first whose quotes close is taken.
fn best_table<'a>(
    spans: impl Iterator<Item = &'a [u8]> + Clone,
    declared: Option<u8>,
    wanted: &Wanted,
) -> Option<Table> {
    let tables = declared.into_iter().chain(SEPARATORS).filter_map(|separator| {
        let mut tables = spans.clone().map(|header| Table::new(header, separator, wanted));
        tables.find(|table| !matches!(table, Err(BadQuote::Unclosed)))?.ok()
    });
    let score = |table: &Table| match table.slots().len() {
        0 => (0, table.columns.len()),
        known => (known, 0),
    };
    // Of equals the last is kept, and the earlier separator should be.
    tables.rev().max_by_key(score)
}

/// Whether a line above the header could be a row of it, even a damaged one, and not just a title.
fn may_be_record(table: &Table, line: &[u8], wanted: &Wanted) -> bool {
    let cells: Vec<_> = table.dialect.cells(line).flatten().collect();
    let filled = cells.iter().zip(&table.columns).filter(|(cell, _)| !cell.is_blank());
    let needs_met = wanted.needs_met(&filled.flat_map(|(_, column)| column.slots.clone()).collect::<Vec<_>>());
    // A title is one cell, which a spreadsheet pads with separators. Where one cell is all that a record needs, only a
    // line without that padding is surely a title.
    let is_one_cell = cells.iter().skip(1).all(|cell| cell.is_blank());
    let is_title = is_one_cell && (wanted.need_count() > 1 || cells.len() < table.columns.len());
    // Any row can be signed, even one whose message is empty.
    let could_be_signed = wanted.for_signing && !is_one_cell && cells.len() >= table.names().count();
    decode::has_encoded_run(line)
        || could_be_signed
        || (needs_met > 0 && 2 * needs_met >= wanted.need_count() && !is_title)
}

/// Whether a row would be a better header than the one above it, which may then be a title that happens to name a column,
/// or a record of a sorted file.
pub fn is_rival(table: &Table, row: &[u8], is_first: bool, wanted: &Wanted) -> bool {
    let is_one_word = table.names().count() == 1;
    let has_number = |table: &Table| table.names().any(|name| name.starts_with(|it: char| it.is_ascii_digit()));
    let is_rival = |rival: Table| {
        let (slots, is_wider) = (rival.slots(), is_one_word && rival.names().count() > 1);
        if wanted.need_count() == 0 {
            // Whole records are signed, so any line would do, and only its looks tell.
            let is_as_wide = rival.names().count() >= table.columns.len();
            return !has_number(&rival) && (is_wider && is_first || is_as_wide && has_number(table));
        }
        let is_better = slots.len() > table.slots().len() || is_one_word && !row.starts_with(b"\"");
        wanted.first_unmet(&slots).is_none() && (is_wider || is_first && is_better)
    };
    row != table.header
        && row.len() <= MAX_HEADER_BYTES
        && best_table([row].into_iter(), None, wanted).is_some_and(is_rival)
}

//! Tells JSON Lines from CSV by the start of the input, since a pipe has no name.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2_iter};
use serde::de::IgnoredAny;

use super::csv::Table;
use super::{FormatError, Purpose, json};
use crate::limits::MAX_HEADER_BYTES;

/// A CSV header must end within this many lines that are not empty.
pub const MAX_HEADER_LINES: usize = 100;

pub enum Format {
    JsonLines,
    Csv(Table),
}

impl Format {
    /// Whether text holds no record, and is skipped without a word.
    pub fn is_filler(&self, text: &[u8]) -> bool {
        match self {
            Self::JsonLines => json::trim_start(text).is_empty(),
            Self::Csv(table) => table.is_blank(text) || table.is_header(text),
        }
    }
}

pub struct Layout {
    pub format: Format,
    pub terminator: u8,
    /// The offset at which reading begins, and the number of the line there.
    pub start: usize,
    pub line: u64,
}

/// The first line that is a JSON object or a full CSV header decides, so a damaged line or a title does not.
pub fn detect(head: &[u8], is_whole: bool, purpose: Purpose) -> Result<Layout, FormatError> {
    refuse_json_document(head.trim_ascii_start(), is_whole)?;
    let json_lines = || Ok(Layout { format: Format::JsonLines, terminator: plain_terminator(head), start: 0, line: 1 });
    let top: Vec<_> = lines(head).take(MAX_HEADER_LINES).take_while(|line| line.end <= MAX_HEADER_BYTES).collect();
    let mut declared_separator = None;
    let mut nearest_header: Option<(usize, FormatError)> = None;

    for (index, line) in lines(head).enumerate() {
        let text = &head[line.clone()];
        if json::is_object(text) {
            return json_lines();
        }
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator @ (b'\t' | b'!' | b'#'..=b'~'), ..] = *text {
            declared_separator = Some(separator);
            continue;
        }
        // A column's name may hold a quoted line break, so the header can end on a later line.
        let ends = top.iter().skip(index).map(|last| &head[line.start..last.end]);
        let Some((table, header)) = Table::from_header(ends, declared_separator, purpose) else { continue };
        let end = line.start + header.len();
        let terminator = terminator_at(&head[end..]);
        let number = |offset| memchr_iter(terminator, &head[..offset]).count() as u64 + 1;

        if let Some(name) = table.missing_column() {
            if nearest_header.as_ref().is_none_or(|(known, _)| table.known_columns() > *known) {
                nearest_header = Some((table.known_columns(), FormatError::MissingColumn(number(line.start), name)));
            }
            continue;
        }
        if let Some(field) = table.repeated_column() {
            return Err(FormatError::RepeatedColumn(number(line.start), field));
        }
        // Sorting a file moves its header down. Skipping the rows above as a title would leave them unchecked.
        if let Some(row) = top[..index].iter().find(|&row| table.is_signed_row(&head[row.clone()])) {
            return Err(FormatError::RecordAboveHeader { record: number(row.start), header: number(line.start) });
        }
        return Ok(Layout { format: Format::Csv(table), terminator, start: end, line: number(end) });
    }

    // No line could be read. These are still JSON Lines if they begin like it, or if one long line hides the rest.
    let is_hidden = !is_whole && lines(head).last().is_some_and(|line| line.len() > MAX_HEADER_BYTES);
    match nearest_header {
        _ if matches!(json::trim_start(head), [] | [b'{', ..]) => json_lines(),
        Some((_, error)) => Err(error),
        None if is_hidden => json_lines(),
        None if purpose == Purpose::Sign => Err(FormatError::Unrecognised("message")),
        None => Err(FormatError::Unrecognised("public_key, signature and message")),
    }
}

/// The lines that are not empty, whatever ends them.
fn lines(head: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let ends = memchr2_iter(b'\r', b'\n', head).chain([head.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).filter(|line| !line.is_empty())
}

/// What ends the lines of a file that has no quoted line breaks.
pub fn plain_terminator(head: &[u8]) -> u8 {
    if memchr(b'\n', head).is_none() && memchr(b'\r', head).is_some() { b'\r' } else { b'\n' }
}

fn terminator_at(line_end: &[u8]) -> u8 {
    match line_end.iter().find(|&&byte| byte != b'\r') {
        Some(b'\n') | None => b'\n',
        Some(_) => b'\r',
    }
}

/// Refuses JSON that is well formed but not a record on each line. A damaged first line does not parse on into the
/// lines after it, so it is not mistaken for this.
fn refuse_json_document(head: &[u8], is_whole: bool) -> Result<(), FormatError> {
    let mut values = serde_json::Deserializer::from_slice(head).into_iter::<IgnoredAny>();
    let length = match values.next() {
        Some(Ok(_)) => values.byte_offset(),
        Some(Err(error)) if error.is_eof() && !is_whole => head.len(),
        _ => return Ok(()),
    };
    let (value, rest) = head.split_at(length);
    let is_spread = memchr(b'\n', value).is_some();
    match value {
        [b'{', ..] if is_spread => Err(FormatError::PrettyJson),
        [b'[', items @ ..]
            if matches!(items.trim_ascii_start(), [b'{' | b']' | b'"', ..])
                && (is_spread || !rest.trim_ascii_start().starts_with(b"{")) =>
        {
            Err(FormatError::JsonArray)
        }
        _ => Ok(()),
    }
}

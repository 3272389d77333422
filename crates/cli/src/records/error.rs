//! What can be wrong with one record, or with the layout of a whole file. None of these quotes the input.

use super::Field;
use super::format::MAX_HEADER_LINES;
use super::reader::MAX_MULTILINE_CELLS;
use crate::algorithm::Algorithm;
use crate::limits::{MAX_HEADER_BYTES, MAX_RECORD_BYTES};

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the record is over {} MiB", MAX_RECORD_BYTES >> 20)]
    TooLarge,
    #[error("the signed record would be over {} MiB", MAX_RECORD_BYTES >> 20)]
    TooLargeSigned,
    #[error("the record is not UTF-8 text")]
    NotUtf8,
    #[error("message has damaged UTF-16 or the replacement character U+FFFD; save the file as UTF-8")]
    DamagedUtf16,

    #[error("the line is not a JSON object")]
    NotAnObject,
    #[error("the line is cut short: its JSON object never ends")]
    CutShort,
    #[error("bad JSON at column {column}: {cause}")]
    Json { column: usize, cause: String },

    #[error("a quote opens a cell and does not close it")]
    UnclosedQuote,
    #[error("a cell has text after its closing quote; a quote inside a quoted cell is written twice")]
    TextAfterQuote,
    #[error("the row has more than {MAX_MULTILINE_CELLS} cells with line breaks")]
    MultilineCells,
    #[error("the row has more cells than the header's {0}; a cell that holds the separator needs quotes")]
    ExtraCells(usize),
    #[error("the row is cut short: it has {found} of the header's {expected} cells")]
    MissingCells { found: usize, expected: usize },

    #[error("{0} is missing")]
    Missing(Field),
    #[error("there is no message, message_hex or message_base64")]
    NoMessage,
    #[error("{0} is given more than once")]
    Repeated(Field),
    #[error("both {0} and {1} have content; give one")]
    TwoMessages(Field, Field),
    #[error("{0} is not a string")]
    NotAString(Field),
    #[error("{0} has a \\u escape that is half of a surrogate pair")]
    LoneSurrogate(Field),

    #[error(
        "{field} has {found} characters; {bytes} bytes take {} in hex, or {} in base64",
        bytes * 2,
        bytes.div_ceil(3) * 4
    )]
    Length { field: Field, found: usize, bytes: usize },
    #[error("{0} has a character that is not a hex digit")]
    NotHex(Field),
    #[error("{0} has an odd number of hex digits")]
    OddHex(Field),
    #[error("{0} is not base64")]
    NotBase64(Field),
    #[error("{0} is not {1} bytes in base64; for base58, pass --encoding base58")]
    NotBase64Bytes(Field, usize),
    #[error("{0} is not {1} bytes in base58")]
    NotBase58Bytes(Field, usize),
    #[error("the key and signature have the lengths of {}; pass --alg {}", .0, .0.argument())]
    OtherAlgorithm(Algorithm),

    #[error("{0}")]
    Rejected(tughra_eddsa::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum FormatError {
    #[error("this is a JSON array, not one object on each line; convert it with: jq -c '.[]'")]
    JsonArray,
    #[error("this JSON is spread over several lines, not one object on each; convert it with: jq -c .")]
    PrettyJson,
    #[error("the CSV header on line {0} has no {1} column")]
    MissingColumn(u64, &'static str),
    #[error("the CSV header on line {0} has more than one {1} column")]
    RepeatedColumn(u64, Field),
    #[error("line {record} holds a record, above the CSV header on line {header}; move the header to the top")]
    RecordAboveHeader { record: u64, header: u64 },
    #[error("line {0}: {1}; the end of this row is in doubt, so nothing from here on was signed")]
    RowWithoutEnd(u64, RecordError),
    #[error(
        "no records found: expected a JSON object on each line, or a CSV header that names {0} \
         in the first {MAX_HEADER_LINES} lines and {size} KiB",
        size = MAX_HEADER_BYTES >> 10
    )]
    Unrecognised(&'static str),
}

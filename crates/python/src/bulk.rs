//! Verifying and signing whole columns, a batch at a time.

use std::iter;
use std::num::NonZeroUsize;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use tughra_eddsa::{Error, Rule, ed448, ed25519};
use tughra_keys::{Algorithm, SecretKey};

use crate::arrow::Output;
use crate::column::{Cell, Column, Role};
use crate::error::{Raise, named};
use crate::keys::{SigningKey, VerifyingKey};
use crate::message::not_eddsa;

/// The rows that a thread verifies between two looks for Ctrl-C: the engine's largest batch.
const VERIFY_ROWS: usize = 16_384;
/// A batch to sign ends at whichever comes first. The second bounds the copy of its messages.
const SIGN_ROWS: usize = 4096;
const SIGN_BYTES: usize = 1 << 20;

type Row<'a> = (Cell<'a>, (Cell<'a>, Cell<'a>));

#[pyfunction]
pub fn verify_columns<'py>(
    columns: [Bound<'py, PyAny>; 3],
    rule: &str,
    algorithm: Option<&str>,
    threads: NonZeroUsize,
    as_arrow: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let [keys, messages, signatures] = &columns;
    let py = keys.py();
    let one_key = keys.cast::<VerifyingKey>().ok().map(Bound::get);
    let key_column = if one_key.is_none() { Some(Column::new(keys, Role::PublicKeys)?) } else { None };
    let (messages, signatures) = (Column::new(messages, Role::Messages)?, Column::new(signatures, Role::Signatures)?);
    let count = common_length(key_column.as_ref(), &messages, &signatures)?;
    let rule = named(rule)?;
    let algorithm = only_algorithm(algorithm.map(named).transpose()?, one_key, rule)?;

    let keys = match &key_column {
        Some(column) => column.cells(),
        None => Box::new(iter::repeat(one_key.map(VerifyingKey::__bytes__).transpose()?)),
    };
    let mut rows = keys.zip(messages.cells().zip(signatures.cells()));
    let mut verdicts = vec![false; count];
    for verdicts in verdicts.chunks_mut(VERIFY_ROWS.saturating_mul(threads.get())) {
        py.detach(|| verify_batch(&mut rows, algorithm, rule, threads, verdicts));
        py.check_signals()?;
    }
    if as_arrow { Output::booleans(&verdicts).into_bound_py_any(py) } else { verdicts.into_bound_py_any(py) }
}

fn common_length(keys: Option<&Column>, messages: &Column, signatures: &Column) -> PyResult<usize> {
    let (keys, messages, signatures) = (keys.map(Column::len), messages.len(), signatures.len());
    if signatures == messages && keys.is_none_or(|keys| keys == messages) {
        return Ok(messages);
    }
    let keys = keys.map(|keys| format!("{keys} public keys, ")).unwrap_or_default();
    Err(PyValueError::new_err(format!(
        "the columns differ in length: {keys}{messages} messages and {signatures} signatures"
    )))
}

/// The curve of every row, if the caller has fixed it.
fn only_algorithm(asked: Option<Algorithm>, key: Option<&VerifyingKey>, rule: Rule) -> PyResult<Option<Algorithm>> {
    let own = key.map(|it| it.key.algorithm());
    match (asked, own, asked.or(own)) {
        (Some(asked), Some(own), _) if asked != own => {
            Err(PyValueError::new_err(format!("the algorithm is {asked}, but the key is an {own} one")))
        }
        (.., Some(Algorithm::Ed448)) if !matches!(rule, Rule::Strict | Rule::Rfc8032) => {
            Err(Error::RuleNotSupported.raise())
        }
        (.., fixed @ (None | Some(Algorithm::Ed25519 | Algorithm::Ed448))) => Ok(fixed),
        (_, Some(own), _) => Err(not_eddsa(own)),
        _ => Err(PyValueError::new_err("the algorithm must be ed25519 or ed448")),
    }
}

/// Takes a row for each verdict. One with a null, or with lengths of neither curve, stays false.
fn verify_batch<'a>(
    rows: &mut impl Iterator<Item = Row<'a>>,
    only: Option<Algorithm>,
    rule: Rule,
    threads: NonZeroUsize,
    verdicts: &mut [bool],
) {
    let rows: Vec<_> = rows.take(verdicts.len()).collect();
    macro_rules! verify_on {
        ($curve:ident) => {{
            let record = |&(key, (message, signature)): &Row<'a>| {
                Some($curve::Record::new(key?.try_into().ok()?, message?, signature?.try_into().ok()?))
            };
            let (places, records): (Vec<_>, Vec<_>) =
                rows.iter().enumerate().filter_map(|(place, row)| Some((place, record(row)?))).unzip();
            for (place, verdict) in iter::zip(places, $curve::verify_many_parallel(&records, rule, threads)) {
                verdicts[place] = verdict.is_ok();
            }
        }};
    }
    if only != Some(Algorithm::Ed448) {
        verify_on!(ed25519);
    }
    if only != Some(Algorithm::Ed25519) {
        verify_on!(ed448);
    }
}

#[pyfunction]
pub fn sign_column<'py>(key: &SigningKey, messages: &Bound<'py, PyAny>, as_arrow: bool) -> PyResult<Bound<'py, PyAny>> {
    let (py, messages) = (messages.py(), Column::new(messages, Role::Messages)?);
    let width = match key.0.algorithm() {
        Algorithm::Ed25519 => ed25519::SIGNATURE_LEN,
        Algorithm::Ed448 => ed448::SIGNATURE_LEN,
        other => return Err(not_eddsa(other)),
    };
    let mut cells = messages.cells();
    let (mut present, mut signatures) = (Vec::with_capacity(messages.len()), Vec::new());
    while present.len() < messages.len() {
        py.detach(|| sign_batch(&key.0, &mut cells, &mut present, &mut signatures));
        py.check_signals()?;
    }
    if as_arrow {
        return Output::fixed_size_binary(width, &present, signatures).into_bound_py_any(py);
    }
    let cells = iter::zip(present, signatures.chunks(width));
    PyList::new(py, cells.map(|(present, bytes)| present.then(|| PyBytes::new(py, bytes)))).map(Bound::into_any)
}

/// Signs a copy of the next messages, because an Arrow buffer may be memory that something else still writes.
/// A null gets zeros, not the signature of an empty message.
fn sign_batch<'a>(
    key: &SecretKey,
    cells: &mut impl Iterator<Item = Cell<'a>>,
    present: &mut Vec<bool>,
    signatures: &mut Vec<u8>,
) {
    let (first, mut copy, mut ranges) = (present.len(), Vec::new(), Vec::new());
    for cell in cells.take(SIGN_ROWS) {
        present.push(cell.is_some());
        if let Some(message) = cell {
            ranges.push(copy.len()..copy.len() + message.len());
            copy.extend_from_slice(message);
        }
        if copy.len() >= SIGN_BYTES {
            break;
        }
    }
    let messages: Vec<_> = ranges.into_iter().map(|range| &copy[range]).collect();
    if let Some(key) = key.as_ed25519() {
        append(key.sign_many(&messages).iter().map(|it| it.to_bytes()), &present[first..], signatures);
    } else if let Some(key) = key.as_ed448() {
        append(key.sign_many(&messages).iter().map(|it| it.to_bytes()), &present[first..], signatures);
    }
}

fn append<const N: usize>(mut made: impl Iterator<Item = [u8; N]>, present: &[bool], signatures: &mut Vec<u8>) {
    for present in present {
        signatures.extend_from_slice(&present.then(|| made.next()).flatten().unwrap_or([0; N]));
    }
}

//! Detached signatures of Python's binary files.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use pyo3::prelude::*;
use tughra_files::{Format, Options, Signature, Variant};

use crate::bytes::{Bytes, Text};
use crate::error::{OrRaise, named};
use crate::keys::{SigningKey, VerifyingKey};

/// Large, because taking the GIL back from a busy thread costs 5 ms.
const PIECE_BYTES: usize = 1 << 20;

/// A file object. The GIL is held only while a piece is fetched.
struct File {
    object: Py<PyAny>,
    piece: io::Cursor<Vec<u8>>,
}

impl File {
    fn new(object: Py<PyAny>) -> Self {
        Self { object, piece: io::Cursor::default() }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.fill_buf()?.is_empty() {
            Python::attach(|py| {
                py.check_signals()?;
                let piece: Bytes = self.object.bind(py).call_method1("read", (PIECE_BYTES,))?.extract()?;
                self.piece.set_position(0);
                piece.clone_into(self.piece.get_mut());
                PyResult::Ok(())
            })
            .map_err(io::Error::other)?;
        }
        self.piece.read(buffer)
    }
}

impl Seek for File {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let unread = self.piece.fill_buf()?.len() as i128;
        self.piece = io::Cursor::default();
        let arguments = match target {
            SeekFrom::Start(offset) => (i128::from(offset), 0),
            SeekFrom::Current(offset) => (i128::from(offset) - unread, 1),
            SeekFrom::End(offset) => (i128::from(offset), 2),
        };
        let seek = |py: Python<'_>| -> PyResult<u64> {
            self.object.bind(py).call_method1("seek", arguments)?;
            self.object.bind(py).call_method0("tell")?.extract()
        };
        Python::attach(seek).map_err(io::Error::other)
    }
}

/// The namespace, variant and context.
type Terms = (Option<String>, Option<String>, Option<Text>);

fn options((namespace, variant, context): Terms) -> PyResult<Options> {
    let mut options = Options::default();
    options.namespace = namespace;
    options.context = context.as_deref().unwrap_or_default().into();
    let implied = if options.context.is_empty() { Variant::Pure } else { Variant::Context };
    options.variant = variant.as_deref().map_or(Ok(implied), named)?;
    Ok(options)
}

#[pyfunction]
pub fn sign_stream(
    key: &SigningKey,
    file: Bound<'_, PyAny>,
    format: Option<&str>,
    terms: Terms,
    trusted_comment: Option<String>,
) -> PyResult<Vec<u8>> {
    let format = match format {
        Some(name) => named(name)?,
        None if terms.1.is_some() || terms.2.is_some() => Format::Raw,
        None if trusted_comment.is_some() => Format::Minisign,
        None => Format::default_for(key.0.algorithm()),
    };
    let mut options = options(terms)?;
    options.trusted_comment = trusted_comment;
    let can_seek = file.hasattr("seekable")? && file.call_method0("seekable")?.is_truthy()?;
    let (py, file) = (file.py(), File::new(file.unbind()));
    let sign = if can_seek { tughra_files::sign_seekable } else { tughra_files::sign };
    Ok(py.detach(|| sign(&key.0, format, &options, file)).or_raise()?.to_bytes())
}

/// Gives the format, the index of the key that signed, and the trusted comment.
#[pyfunction]
pub fn verify_stream(
    py: Python<'_>,
    keys: Vec<Py<VerifyingKey>>,
    file: Py<PyAny>,
    signature: Text,
    terms: Terms,
) -> PyResult<(String, usize, Option<String>)> {
    let keys: Vec<_> = keys.iter().map(|it| it.get().key.clone()).collect();
    let (signature, options) = (Signature::parse(&*signature).or_raise()?, options(terms)?);
    let verified = py.detach(|| signature.verify(&keys, &options, File::new(file))).or_raise()?;
    Ok((signature.format().to_string(), verified.key_index, verified.trusted_comment))
}

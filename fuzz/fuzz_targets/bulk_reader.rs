//! Arbitrary bytes through the command's own reading, format detection and parsing, as `verify` and `sign` use them.

#![no_main]
#![forbid(unsafe_code)]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;

/// The command's modules are private, so they are compiled in.
#[allow(dead_code, unused_imports, reason = "the rest of the command is not here")]
#[path = "../../crates/cli/src"]
mod command {
    pub mod algorithm;
    pub mod escape;
    #[path = "commands/bulk/failure.rs"]
    pub mod failure;
    pub mod input;
    pub mod records;
}

/// In place of the command's, which no input this short would reach.
mod limits {
    pub const MAX_RECORD_BYTES: usize = 1024;
    pub const HEAD_BYTES: usize = 512;
    pub const MAX_HEADER_BYTES: usize = 256;
    pub const READ_BYTES: usize = 61;
}

/// The part of the command's errors that reading needs.
#[allow(dead_code, reason = "the causes are only made")]
mod error {
    use crate::input::Input;

    #[derive(Debug, thiserror::Error)]
    pub enum Error {
        #[error("{0}: {1}")]
        Read(Input, std::io::Error),
        #[error("{0}: {1}")]
        Format(Input, crate::records::FormatError),
        #[error("{0}: over {1} bytes")]
        TooLarge(Input, usize),
        #[error("{0}: not text")]
        NotText(Input),
        #[error("standard input twice")]
        StdinTwice,
    }
}

use algorithm::{Ed448, Ed25519};
use command::failure::Failure;
use command::{algorithm, escape, input, records};
use records::{Encoding, Purpose, Reader, Record, RecordError};

/// Checks that output is one line that a terminal would not obey.
fn assert_printable(output: &[u8]) {
    let line = str::from_utf8(output).unwrap().strip_suffix('\n').unwrap();
    let is_bidirectional = |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    assert!(!line.contains(char::is_control) && !line.contains(is_bidirectional), "{line:?}");
}

fn assert_json(output: &[u8]) {
    assert_printable(output);
    serde_json::from_slice::<serde::de::IgnoredAny>(output).unwrap();
}

/// Reports a record as the command would, with every signature taken to be wrong.
fn report(record: &Record, purpose: Purpose, transcript: &mut Vec<u8>) {
    let mut message = Vec::new();
    let (id, read) = record.read(|fields| {
        if let Purpose::Verify(encoding) = purpose {
            let as_ed448 = fields.key_and_signature::<Ed448>(encoding);
            let as_ed25519 = fields.key_and_signature::<Ed25519>(encoding);
            assert!(as_ed448.is_err() || matches!(as_ed25519, Err(RecordError::OtherAlgorithm(_))));
            assert!(as_ed25519.is_err() || matches!(as_ed448, Err(RecordError::OtherAlgorithm(_))));
            as_ed448.map(drop).or(as_ed25519.map(drop))?;
        }
        fields.append_message(&mut message)
    });
    if read.is_ok() && purpose == Purpose::Sign {
        let mut signed = b"{".to_vec();
        record.write_unsigned_members(&mut signed).unwrap();
        signed.extend(b"\"signature\":\"\"}\n");
        assert_json(&signed);
        assert_reads_back(signed, &message);
    }
    let error = read.err().unwrap_or(RecordError::Rejected(tughra_eddsa::Error::Mismatch));
    let failure = Failure { place: record.place, id, error: &error };
    let (mut plain, mut json) = (Vec::new(), Vec::new());
    failure.write_plain(&mut plain).unwrap();
    failure.write_json(&mut json).unwrap();
    assert_printable(&plain);
    assert_json(&json);
    transcript.extend([json, message].concat());
}

/// What `sign` writes must give `verify` the message that was signed.
fn assert_reads_back(signed: Vec<u8>, message: &[u8]) {
    if signed.len() > limits::HEAD_BYTES {
        return;
    }
    let mut reader = Reader::new(&input::Input::Stdin, Cursor::new(signed), Purpose::Verify(Encoding::Auto)).unwrap();
    let batch = reader.next_batch(limits::HEAD_BYTES, 1).unwrap().unwrap();
    let mut read_back = Vec::new();
    batch.records().next().unwrap().read(|fields| fields.append_message(&mut read_back)).1.unwrap();
    assert_eq!(read_back, message);
}

/// Everything that reading a file in batches of these sizes gives.
fn transcript(file: &[u8], purpose: Purpose, batch_bytes: usize, batch_records: usize) -> Vec<u8> {
    let line_count = 1 + file.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count() as u64;
    let (mut transcript, mut last_line) = (Vec::new(), 0);
    let ending = Reader::new(&input::Input::Stdin, Cursor::new(file.to_vec()), purpose).and_then(|mut reader| {
        while let Some(batch) = reader.next_batch(batch_bytes, batch_records)? {
            assert!(batch.len() == 1 || batch.len() <= batch_records && batch.text_len() <= batch_bytes);
            for record in batch.records() {
                assert!(last_line < record.place.line && record.place.line <= record.place.last_line);
                last_line = record.place.last_line;
                assert!(last_line <= line_count && record.text_len() <= limits::MAX_RECORD_BYTES);
                report(&record, purpose, &mut transcript);
            }
        }
        Ok(())
    });
    if let Err(error) = ending {
        let message = format!("{error}\n");
        assert_printable(message.as_bytes());
        transcript.extend(message.bytes());
    }
    transcript
}

fuzz_target!(|file: &[u8]| {
    let encoding = if file.len().is_multiple_of(4) { Encoding::Base58 } else { Encoding::Auto };
    for purpose in [Purpose::Verify(encoding), Purpose::Sign] {
        // The thread count sets the size of a batch, and must change nothing else.
        assert_eq!(transcript(file, purpose, 300, 3), transcript(file, purpose, 8192, 64));
    }
});

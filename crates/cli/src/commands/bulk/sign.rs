//! `tughra bulk sign`.

use std::io::{self, Write};

use tughra_eddsa::Backend;

use super::RecordFile;
use super::failure::Failure;
use crate::algorithm::{Bytes, Curve, Ed448, Ed25519};
use crate::commands::Outcome;
use crate::error::Error;
use crate::key_file::SigningKey;
use crate::limits::MAX_RECORD_BYTES;
use crate::pipeline::{Job, Output};
use crate::records::{Batch, Purpose, Record, RecordError};

#[derive(clap::Args)]
#[command(after_help = "\
A record has one of message, message_hex and message_base64. Its other fields are kept, but not signed.
Exit status: 0 all signed; 1 some record could not be read; 2 the job could not be done.

Example:
  tughra bulk sign -k my.key messages.csv > signed.jsonl")]
pub struct Arguments {
    #[command(flatten)]
    key: SigningKey,

    #[command(flatten)]
    records: RecordFile,
}

pub fn run(arguments: &Arguments, backend: &Backend) -> Result<Outcome, Error> {
    let key = arguments.key.load(None)?;
    match (key.as_ed25519(), key.as_ed448()) {
        (Some(key), _) => sign::<Ed25519>(key, &arguments.records, backend),
        (_, Some(key)) => sign::<Ed448>(key, &arguments.records, backend),
        _ => Err(Error::NotEdDsa(arguments.key.key.clone(), key.algorithm())),
    }
}

fn sign<C: Curve>(key: &C::SigningKey, records: &RecordFile, backend: &Backend) -> Result<Outcome, Error> {
    let signer = Signer::<C> { key, public_key_hex: const_hex::encode(C::public_key(key)) };
    records.process(Purpose::Sign, &signer, |tally, rate| {
        format!("{} signed, {} failed {rate}, {}, back end {backend}", tally.passed, tally.failed, C::ALGORITHM)
    })
}

struct Signer<'a, C: Curve> {
    key: &'a C::SigningKey,
    public_key_hex: String,
}

impl<C: Curve> Job for Signer<'_, C> {
    const RECORD_BYTES: usize = C::RECORD_BYTES;

    fn process(&self, batch: &Batch, out: &mut Output) -> io::Result<()> {
        let mut buffer = Vec::with_capacity(batch.text_len());
        let read: Vec<_> = batch
            .records()
            .map(|record| {
                let (id, message) = record.read(|fields| {
                    self.check_signed_size(&record)?;
                    fields.append_message(&mut buffer)
                });
                (record, id, message)
            })
            .collect();

        let messages: Vec<_> = read.iter().flat_map(|(.., message)| message).map(|at| &buffer[at.clone()]).collect();
        let mut signatures = C::sign_many(self.key, &messages);

        for (record, id, message) in read {
            match &message {
                Ok(_) => {
                    out.pass();
                    let signature = signatures.next().expect("each readable record has a signature");
                    self.write_signed(&record, &signature, out)?;
                    out.write_all(b"\n")?;
                }
                Err(error) => {
                    out.fail();
                    Failure { place: record.place, id, error }.write_plain(&mut out.messages())?;
                }
            }
            out.end_record()?;
        }
        Ok(())
    }
}

impl<C: Curve> Signer<'_, C> {
    fn write_signed(&self, record: &Record, signature: &C::Signature, out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"{")?;
        record.write_unsigned_members(out)?;
        ["\"public_key\":\"", &self.public_key_hex, "\",\"signature\":\"", &const_hex::encode(signature), "\"}"]
            .iter()
            .try_for_each(|part| out.write_all(part.as_bytes()))
    }

    /// Refuses a record that would come out too large for `bulk verify` to read.
    fn check_signed_size(&self, record: &Record) -> Result<(), RecordError> {
        // Escapes make text at most six times as long, and a CSV header's names add under 2 MiB.
        if record.text_len() <= MAX_RECORD_BYTES / 8 {
            return Ok(());
        }
        self.write_signed(record, &Bytes::ZERO, &mut Allowance(MAX_RECORD_BYTES))
            .map_err(|_| RecordError::TooLargeSigned)
    }
}

/// Discards what is written, and fails once that exceeds so many bytes.
struct Allowance(usize);

impl Write for Allowance {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! `tughra bulk sign`.

use std::io::{self, Write};

use const_hex::Buffer;
use tughra_eddsa::Backend;
use tughra_eddsa::ed25519::SigningKey;

use super::RecordFile;
use super::failure::Failure;
use crate::commands::Outcome;
use crate::error::Error;
use crate::input::Input;
use crate::pipeline::{Job, Output};
use crate::records::{Batch, MAX_RECORD_BYTES, Purpose, Record, RecordError};
use crate::seed;

#[derive(clap::Args)]
#[command(after_help = "\
A record has one of message, message_hex and message_base64. Its other fields are kept, but not signed.
Exit status: 0 all signed; 1 some record could not be read; 2 the job could not be done.")]
pub struct Arguments {
    /// File that holds the secret seed, as 64 hex digits
    #[arg(short, long)]
    key: Input,

    #[command(flatten)]
    records: RecordFile,
}

pub fn run(arguments: &Arguments, backend: &Backend) -> Result<Outcome, Error> {
    if arguments.key == Input::Stdin && arguments.records.file == Input::Stdin {
        return Err(Error::StdinTwice);
    }
    let key = seed::load(&arguments.key)?;
    let public_key_hex = const_hex::encode(key.verifying_key().to_bytes());
    arguments.records.process(Purpose::Sign, &Signer { key: &key, public_key_hex }, |tally, rate| {
        format!("{} signed, {} failed {rate}, back end {backend}", tally.passed, tally.failed)
    })
}

struct Signer<'a> {
    key: &'a SigningKey,
    public_key_hex: String,
}

impl Job for Signer<'_> {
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
        let mut signatures = self.key.sign_many(&messages).into_iter();

        for (record, id, message) in read {
            match &message {
                Ok(_) => {
                    out.pass();
                    let signature = signatures.next().expect("each readable record has a signature");
                    self.write_signed(&record, &signature.to_bytes(), out)?;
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

impl Signer<'_> {
    fn write_signed(&self, record: &Record, signature: &[u8; 64], out: &mut impl Write) -> io::Result<()> {
        out.write_all(b"{")?;
        record.write_unsigned_members(out)?;
        let mut signature_hex = Buffer::<64>::new();
        ["\"public_key\":\"", &self.public_key_hex, "\",\"signature\":\"", signature_hex.format(signature), "\"}"]
            .iter()
            .try_for_each(|part| out.write_all(part.as_bytes()))
    }

    /// Refuses a record that would come out too large for `bulk verify` to read.
    fn check_signed_size(&self, record: &Record) -> Result<(), RecordError> {
        // Escapes make text at most six times as long, and a CSV header's names add under 2 MiB.
        if record.text_len() <= MAX_RECORD_BYTES / 8 {
            return Ok(());
        }
        self.write_signed(record, &[0; 64], &mut Allowance(MAX_RECORD_BYTES)).map_err(|_| RecordError::TooLargeSigned)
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

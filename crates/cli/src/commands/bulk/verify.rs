//! `tughra bulk verify`.

use std::io;
use std::ops::Range;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_eddsa::ed25519::{self, Record};
use tughra_eddsa::{Backend, Rule};

use super::RecordFile;
use super::failure::Failure;
use crate::commands::Outcome;
use crate::error::Error;
use crate::pipeline::{Job, Output};
use crate::records::{Batch, Encoding, Field, Fields, Purpose, RecordError};

#[derive(clap::Args)]
#[command(after_help = "\
A record has public_key, signature, one of message, message_hex and message_base64, and optionally id.
Exit status: 0 all valid; 1 some record failed; 2 the job could not be done.")]
pub struct Arguments {
    /// Signature algorithm
    #[arg(long, default_value = "ed25519", value_parser = parse_algorithm)]
    alg: Algorithm,

    /// Which edge cases count as valid
    #[arg(long, default_value_t, value_parser = rule_parser())]
    rule: Rule,

    /// How keys and signatures are written
    #[arg(long, value_enum, default_value_t)]
    encoding: Encoding,

    /// Report each failed record as a JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    records: RecordFile,
}

#[derive(Clone, Copy)]
enum Algorithm {
    Ed25519,
}

fn parse_algorithm(name: &str) -> Result<Algorithm, &'static str> {
    match name.to_ascii_lowercase().as_str() {
        "ed25519" => Ok(Algorithm::Ed25519),
        "ed448" => Err("this version does not verify Ed448; it has ed25519 only"),
        _ => Err("the only algorithm is ed25519"),
    }
}

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(Rule::ALL.iter().map(|rule| rule.name())).try_map(|name| name.parse::<Rule>())
}

pub fn run(arguments: &Arguments, backend: &Backend) -> Result<Outcome, Error> {
    arguments.records.process(Purpose::Verify(arguments.encoding), arguments, |tally, rate| {
        format!("{} valid, {} invalid {rate}, rule {}, back end {backend}", tally.passed, tally.failed, arguments.rule)
    })
}

impl Job for Arguments {
    fn process(&self, batch: &Batch, out: &mut Output) -> io::Result<()> {
        let mut messages = Vec::with_capacity(batch.text_len());
        let mut claims = Vec::with_capacity(batch.len());
        let read: Vec<_> = batch
            .records()
            .map(|record| {
                let (id, claim) = record.read(|fields| Claim::decode(fields, self.encoding, &mut messages));
                (record.place, id, claim.map(|claim| claims.push(claim)))
            })
            .collect();

        let records: Vec<_> = claims.iter().map(|claim| claim.record(&messages)).collect();
        let mut verdicts = match self.alg {
            Algorithm::Ed25519 => ed25519::verify_many(&records, self.rule).into_iter(),
        };

        for (place, id, readable) in read {
            let verdict = readable.and_then(|()| {
                verdicts.next().expect("each readable record has a verdict").map_err(RecordError::Rejected)
            });
            match &verdict {
                Ok(()) => out.pass(),
                Err(error) => {
                    out.fail();
                    let failure = Failure { place, id, error };
                    if self.json { failure.write_json(out)? } else { failure.write_plain(out)? }
                }
            }
            out.end_record()?;
        }
        Ok(())
    }
}

/// A record's bytes. Its message lies in a buffer that the whole batch shares.
struct Claim {
    public_key: [u8; 32],
    signature: [u8; 64],
    message: Range<usize>,
}

impl Claim {
    fn decode(fields: &Fields, encoding: Encoding, messages: &mut Vec<u8>) -> Result<Self, RecordError> {
        Ok(Self {
            public_key: fields.bytes(Field::PublicKey, encoding)?,
            signature: fields.bytes(Field::Signature, encoding)?,
            message: fields.append_message(messages)?,
        })
    }

    fn record<'a>(&'a self, messages: &'a [u8]) -> Record<'a> {
        Record::new(&self.public_key, &messages[self.message.clone()], &self.signature)
    }
}

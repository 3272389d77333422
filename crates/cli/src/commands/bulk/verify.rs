//! `tughra bulk verify`.

use std::io;
use std::marker::PhantomData;
use std::ops::Range;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_eddsa::{Backend, Rule};

use super::RecordFile;
use super::failure::Failure;
use crate::algorithm::{Algorithm, Curve, Ed448, Ed25519};
use crate::commands::Outcome;
use crate::error::Error;
use crate::pipeline::{Job, Output};
use crate::records::{Batch, Encoding, Fields, Purpose, RecordError};

#[derive(clap::Args)]
#[command(after_help = "\
A record has public_key, signature, one of message, message_hex and message_base64, and optionally id.
Exit status: 0 all valid; 1 some record failed; 2 the job could not be done.")]
pub struct Arguments {
    /// Signature algorithm
    #[arg(long, default_value = "ed25519", value_enum, ignore_case = true)]
    alg: Algorithm,

    /// Which edge cases count as valid; Ed448 has only strict and rfc8032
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

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(Rule::ALL.iter().map(|rule| rule.name())).try_map(|name| name.parse::<Rule>())
}

pub fn run(arguments: &Arguments, backend: &Backend) -> Result<Outcome, Error> {
    if !arguments.alg.has_rule(arguments.rule) {
        return Err(Error::RuleNotForEd448(arguments.rule));
    }
    match arguments.alg {
        Algorithm::Ed25519 => verify::<Ed25519>(arguments, backend),
        Algorithm::Ed448 => verify::<Ed448>(arguments, backend),
    }
}

fn verify<C: Curve>(arguments: &Arguments, backend: &Backend) -> Result<Outcome, Error> {
    let Arguments { alg, rule, encoding, records, .. } = arguments;
    records.process(Purpose::Verify(*encoding), &Verifier::<C>(arguments, PhantomData), |tally, rate| {
        format!("{} valid, {} invalid {rate}, {alg}, rule {rule}, back end {backend}", tally.passed, tally.failed)
    })
}

struct Verifier<'a, C>(&'a Arguments, PhantomData<fn() -> C>);

impl<C: Curve> Job for Verifier<'_, C> {
    const RECORD_BYTES: usize = C::RECORD_BYTES;

    fn process(&self, batch: &Batch, out: &mut Output) -> io::Result<()> {
        let Arguments { rule, encoding, json, .. } = *self.0;
        let mut messages = Vec::with_capacity(batch.text_len());
        let mut claims = Vec::with_capacity(batch.len());
        let read: Vec<_> = batch
            .records()
            .map(|record| {
                let (id, claim) = record.read(|fields| Claim::<C>::decode(fields, encoding, &mut messages));
                (record.place, id, claim.map(|claim| claims.push(claim)))
            })
            .collect();

        let records =
            claims.iter().map(|claim| (&claim.public_key, &messages[claim.message.clone()], &claim.signature));
        let mut verdicts = C::verify_many(records, rule).into_iter();

        for (place, id, readable) in read {
            let verdict = readable.and_then(|()| {
                verdicts.next().expect("each readable record has a verdict").map_err(RecordError::Rejected)
            });
            match &verdict {
                Ok(()) => out.pass(),
                Err(error) => {
                    out.fail();
                    let failure = Failure { place, id, error };
                    if json { failure.write_json(out)? } else { failure.write_plain(out)? }
                }
            }
            out.end_record()?;
        }
        Ok(())
    }
}

/// A record's bytes. Its message lies in a buffer that the whole batch shares.
struct Claim<C: Curve> {
    public_key: C::PublicKey,
    signature: C::Signature,
    message: Range<usize>,
}

impl<C: Curve> Claim<C> {
    fn decode(fields: &Fields, encoding: Encoding, messages: &mut Vec<u8>) -> Result<Self, RecordError> {
        let (public_key, signature) = fields.key_and_signature::<C>(encoding)?;
        Ok(Self { public_key, signature, message: fields.append_message(messages)? })
    }
}

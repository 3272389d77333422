//! `tughra bulk verify`.

mod simulator;

use std::fmt::Display;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tughra_eddsa::{Backend, Rule};

use super::RecordFile;
use super::failure::Failure;
use crate::algorithm::{Algorithm, Curve, Ed448, Ed25519};
use crate::commands::Outcome;
use crate::error::Error;
use crate::pipeline::{Job, Output};
use crate::records::{Batch, Encoding, Fields, Purpose, RecordError};
use simulator::Simulator;

#[derive(clap::Args)]
#[command(after_help = "\
A record has public_key, signature, one of message, message_hex and message_base64, and optionally id.
Exit status: 0 all valid; 1 some record failed; 2 the job could not be done.

Examples:
  tughra bulk verify ledger.csv
  zcat records.jsonl.gz | tughra bulk verify --rule zip215 --json - > failures.jsonl")]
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

    /// For `hardware/run verify`: take the verdicts from this simulation of the hardware core
    #[arg(long, hide = true, value_name = "PROGRAM", conflicts_with_all = ["alg", "rule"])]
    simulator: Option<PathBuf>,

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
    match (&arguments.simulator, arguments.alg) {
        (Some(program), _) => verify(arguments, Simulator(program), "simulated core"),
        (None, Algorithm::Ed25519) => verify(arguments, Engine::<Ed25519>(arguments.rule, PhantomData), backend),
        (None, Algorithm::Ed448) => verify(arguments, Engine::<Ed448>(arguments.rule, PhantomData), backend),
    }
}

fn verify(arguments: &Arguments, judge: impl Judge, backend: impl Display) -> Result<Outcome, Error> {
    let Arguments { alg, rule, encoding, records, .. } = arguments;
    records.process(Purpose::Verify(*encoding), &Verifier(arguments, judge), |tally, rate| {
        format!("{} valid, {} invalid {rate}, {alg}, rule {rule}, back end {backend}", tally.passed, tally.failed)
    })
}

type Verdict = Result<(), tughra_eddsa::Error>;

/// Where verdicts come from.
trait Judge: Sync {
    type Curve: Curve;
    /// See [`Job::RECORD_BYTES`].
    const RECORD_BYTES: usize;

    /// One for each claim.
    fn verdicts(&self, claims: &[Claim<Self::Curve>], messages: &[u8]) -> Result<Vec<Verdict>, Error>;
}

struct Engine<C>(Rule, PhantomData<fn() -> C>);

impl<C: Curve> Judge for Engine<C> {
    type Curve = C;
    const RECORD_BYTES: usize = C::RECORD_BYTES;

    fn verdicts(&self, claims: &[Claim<C>], messages: &[u8]) -> Result<Vec<Verdict>, Error> {
        let records =
            claims.iter().map(|claim| (&claim.public_key, &messages[claim.message.clone()], &claim.signature));
        Ok(C::verify_many(records, self.0))
    }
}

struct Verifier<'a, J>(&'a Arguments, J);

impl<J: Judge> Job for Verifier<'_, J> {
    const RECORD_BYTES: usize = J::RECORD_BYTES;

    fn process(&self, batch: &Batch, out: &mut Output) -> io::Result<()> {
        let Arguments { encoding, json, .. } = *self.0;
        let mut messages = Vec::with_capacity(batch.text_len());
        let mut claims = Vec::with_capacity(batch.len());
        let read: Vec<_> = batch
            .records()
            .map(|record| {
                let (id, claim) = record.read(|fields| Claim::decode(fields, encoding, &mut messages));
                (record.place, id, claim.map(|claim| claims.push(claim)))
            })
            .collect();

        let mut verdicts = self.1.verdicts(&claims, &messages).map_err(io::Error::other)?.into_iter();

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

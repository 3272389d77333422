//! Many tokens at once. Those of EdDSA keys go to the bulk engine together.

use std::num::NonZeroUsize;

use serde::de::DeserializeOwned;
use tughra_keys::{Algorithm, Record, Rule};

use crate::verifier::Opened;
use crate::{Invalid, Verifier};

/// Enough for the bulk engine's full speed, and a bound on the working memory.
const BATCH: usize = 8192;

/// Fewer are checked sooner one at a time, with their keys' tables.
const MIN_BATCH: usize = 16;

impl Verifier {
    /// A verdict for each token, in order: the same as [`Verifier::verify`] gives, sooner. Runs on this thread, and
    /// reads the clock once for each 8,192 tokens.
    #[must_use = "the verdicts are the only result"]
    pub fn verify_many<Claims: DeserializeOwned>(&self, tokens: &[impl AsRef<str>]) -> Vec<Result<Claims, Invalid>> {
        let mut verdicts = Vec::with_capacity(tokens.len());
        for batch in tokens.chunks(BATCH) {
            let opened: Vec<_> = batch.iter().map(|token| self.open(token.as_ref())).collect();
            let (signed, now) = (self.are_signed(&opened), self.now());
            verdicts.extend(opened.into_iter().zip(signed).map(|(opened, is_signed)| {
                let opened = opened?;
                self.settle(&opened, is_signed)?;
                self.accept(opened.payload(), now)
            }));
        }
        verdicts
    }

    fn are_signed(&self, tokens: &[Result<Opened, Invalid>]) -> Vec<bool> {
        let mut signed = vec![false; tokens.len()];
        // For each algorithm, its records and the place of each among the tokens.
        let mut groups = vec![(Vec::new(), Vec::new()); Algorithm::ALL.len()];
        for (place, token) in tokens.iter().enumerate().filter_map(|(place, token)| Some((place, token.as_ref().ok()?)))
        {
            let only_key = match token.route.candidates[..] {
                [index] if tokens.len() >= MIN_BATCH => self.keys.key(index).for_bulk(),
                _ => None,
            };
            match only_key {
                Some((algorithm, key)) => {
                    let record = Record { key, message: token.parts.signed, signature: token.signature() };
                    groups[algorithm as usize].extend([(record, place)]);
                }
                None => signed[place] = self.is_signed(token),
            }
        }
        for &algorithm in Algorithm::EDDSA {
            let (records, places) = &groups[algorithm as usize];
            let verdicts = tughra_keys::verify_many(algorithm, Rule::Strict, records, NonZeroUsize::MIN);
            for (&place, verdict) in places.iter().zip(verdicts.unwrap_or_default()) {
                signed[place] = verdict.is_ok();
            }
        }
        signed
    }
}

//! Many tokens at once. Those of EdDSA keys go to the bulk engine together.

use serde::de::DeserializeOwned;
use tughra_eddsa::{Rule, ed448, ed25519};

use crate::key::Kind;
use crate::verifier::Opened;
use crate::{Invalid, Verifier};

/// Enough for the bulk engine's full speed, and a bound on the working memory.
const BATCH: usize = 8192;

/// Fewer are checked sooner one at a time, with their keys' tables.
const MIN_BATCH: usize = 16;

/// The records of one curve, and the place of each among the tokens.
type Records<Record> = (Vec<usize>, Vec<Record>);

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
        let (mut on_25519, mut on_448) = (Records::default(), Records::default());
        for (place, token) in tokens.iter().enumerate().filter_map(|(place, token)| Some((place, token.as_ref().ok()?)))
        {
            let (message, signature) = (token.parts.signed, token.signature());
            let only_key = match token.route.candidates[..] {
                [index] if tokens.len() >= MIN_BATCH => Some(&self.keys.key(index).kind),
                _ => None,
            };
            match (only_key, signature.try_into(), signature.try_into()) {
                (Some(Kind::Ed25519(key, _)), Ok(signature), _) => {
                    on_25519.extend([(place, ed25519::Record::new(key.as_bytes(), message, signature))]);
                }
                (Some(Kind::Ed448(key, _)), _, Ok(signature)) => {
                    on_448.extend([(place, ed448::Record::new(key.as_bytes(), message, signature))]);
                }
                _ => signed[place] = self.is_signed(token),
            }
        }
        let verdicts = ed25519::verify_many(&on_25519.1, Rule::Strict).into_iter().zip(on_25519.0);
        for (verdict, place) in verdicts.chain(ed448::verify_many(&on_448.1, Rule::Strict).into_iter().zip(on_448.0)) {
            signed[place] = verdict.is_ok();
        }
        signed
    }
}

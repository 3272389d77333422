//! credx, with its own variants of BBS and PS. It takes scalars.

use credx::knox::short_group_sig_core::short_group_traits::*;
use credx::knox::short_group_sig_core::{HiddenMessage, ProofMessage};
use credx::prelude::blsful::inner_types::{Field, Scalar};
use rand::thread_rng;

use crate::rows::{Rows, keep};

pub const MAX_ATTRIBUTES: usize = 128;

/// The library's verifier has this transcript built in, and leaves the prover's to the caller.
fn challenge(nonce: Scalar, contribute: impl FnOnce(&mut merlin::Transcript)) -> Scalar {
    const LABEL: &[u8] = b"signature proof of knowledge";
    let (mut transcript, mut bytes) = (merlin::Transcript::new(LABEL), [0; 64]);
    contribute(&mut transcript);
    transcript.append_message(b"nonce", &nonce.to_be_bytes());
    transcript.challenge_bytes(LABEL, &mut bytes);
    Scalar::from_bytes_wide(&bytes)
}

pub fn steps<S: ShortGroupSignatureScheme + 'static>(rows: Rows) {
    let random = || Scalar::random(thread_rng());
    let (messages, nonce) = (keep((0..rows.count).map(|_| random()).collect::<Vec<_>>()), random());
    let (public, secret) = keep(S::new_keys(rows.count.try_into().unwrap(), thread_rng()).unwrap());
    let hidden =
        messages[1..].iter().map(|&message| ProofMessage::Hidden(HiddenMessage::ProofSpecificBlinding(message)));
    let all: Vec<_> = [ProofMessage::Revealed(messages[0])].into_iter().chain(hidden).collect();
    rows.add(
        || serde_bare::to_vec(&S::sign(secret, &messages[..]).unwrap()).unwrap(),
        |bytes| {
            let signature: S::Signature = serde_bare::from_slice(bytes).unwrap();
            signature.verify(public, &messages[..]).unwrap();
            signature
        },
        move |signature| {
            let prover = S::commit_signature_pok(signature.clone(), public, &all, thread_rng()).unwrap();
            let c = challenge(nonce, |transcript| prover.add_proof_contribution(transcript));
            serde_bare::to_vec(&(prover.generate_proof(c).unwrap(), c)).unwrap()
        },
        move |bytes| {
            let (proof, c) = serde_bare::from_slice(bytes).unwrap();
            assert!(S::verify_signature_pok(&[(0, messages[0])], public, &proof, nonce, c));
        },
    );
}

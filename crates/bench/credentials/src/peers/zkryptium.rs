//! zkryptium, which follows the CFRG draft.

use zkryptium::keys::pair::KeyPair;
use zkryptium::schemes::algorithms::BbsBls12381Sha256 as Suite;
use zkryptium::schemes::generics::{PoKSignature, Signature};

use crate::rows::{HEADER, NONCE, Rows, keep, messages};

pub fn bbs(rows: Rows) {
    let (keys, messages) =
        (keep(KeyPair::<Suite>::generate(&[1; 32], None, None).unwrap()), keep(messages(rows.count)));
    let public = keys.public_key();
    rows.add(
        || Signature::<Suite>::sign(Some(messages), keys.private_key(), public, Some(HEADER)).unwrap().to_bytes(),
        |bytes| {
            Signature::<Suite>::from_bytes(bytes).unwrap().verify(public, Some(messages), Some(HEADER)).unwrap();
            *bytes
        },
        |bytes| {
            let proof =
                PoKSignature::<Suite>::proof_gen(public, bytes, Some(HEADER), Some(NONCE), Some(messages), Some(&[0]));
            proof.unwrap().to_bytes()
        },
        |bytes| {
            let proof = PoKSignature::<Suite>::from_bytes(bytes).unwrap();
            proof.proof_verify(public, Some(&messages[..1]), Some(&[0]), Some(HEADER), Some(NONCE)).unwrap();
        },
    );
}

//! The `signature` crate's traits: the pure variant, under [`Rule::Strict`](crate::Rule::Strict).

use super::{PreparedKey, SIGNATURE_LEN, Signature, SigningKey, VerifyingKey};

impl signature::SignatureEncoding for Signature {
    type Repr = [u8; SIGNATURE_LEN];
}

impl signature::Signer<Signature> for SigningKey {
    fn try_sign(&self, message: &[u8]) -> Result<Signature, signature::Error> {
        Ok(self.sign(message))
    }
}

impl signature::Keypair for SigningKey {
    type VerifyingKey = VerifyingKey;

    fn verifying_key(&self) -> VerifyingKey {
        self.verifying_key()
    }
}

impl signature::Verifier<Signature> for VerifyingKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        self.verify(message, signature).map_err(signature::Error::from_source)
    }
}

impl signature::Verifier<Signature> for PreparedKey {
    fn verify(&self, message: &[u8], signature: &Signature) -> Result<(), signature::Error> {
        self.verify(message, signature).map_err(signature::Error::from_source)
    }
}

//! anoncreds-clsignatures, without revocation. Its link secret counts as the last attribute.

use anoncreds_clsignatures::bn::BigNumber;
use anoncreds_clsignatures::*;

use crate::rows::{Rows, keep};

pub fn decimal(big_endian: &[u8]) -> String {
    BigNumber::from_bytes(big_endian).unwrap().to_dec().unwrap()
}

/// What a prover and a verifier agree on: attributes named 0, 1 and so on, of which the first is shown.
pub struct Agreement {
    schema: CredentialSchema,
    secrets: NonCredentialSchema,
    request: SubProofRequest,
    nonce: Nonce,
}

impl Agreement {
    /// Also returns the values that the issuer knows, and the link secret, which is the last of `values`.
    pub fn new(values: &[String]) -> (Self, [CredentialValues; 2]) {
        let (link_secret, values) = values.split_last().unwrap();
        let (mut schema, mut secrets) =
            (CredentialSchemaBuilder::new().unwrap(), NonCredentialSchemaBuilder::new().unwrap());
        let [mut known, mut hidden] = [(); 2].map(|()| CredentialValuesBuilder::new().unwrap());
        for (position, value) in values.iter().enumerate() {
            schema.add_attr(&position.to_string()).unwrap();
            known.add_dec_known(&position.to_string(), value).unwrap();
        }
        secrets.add_attr(&values.len().to_string()).unwrap();
        hidden.add_dec_hidden(&values.len().to_string(), link_secret).unwrap();
        let mut request = SubProofRequestBuilder::new().unwrap();
        request.add_revealed_attr("0").unwrap();
        let agreement = Self {
            schema: schema.finalize().unwrap(),
            secrets: secrets.finalize().unwrap(),
            request: request.finalize().unwrap(),
            nonce: new_nonce().unwrap(),
        };
        (agreement, [known, hidden].map(|values| values.finalize().unwrap()))
    }

    pub fn prove(
        &self,
        key: &CredentialPublicKey,
        signature: &CredentialSignature,
        values: &CredentialValues,
    ) -> Vec<u8> {
        let mut prover = Prover::new_proof_builder().unwrap();
        prover
            .add_sub_proof_request(&self.request, &self.schema, &self.secrets, signature, values, key, None, None)
            .unwrap();
        serde_json::to_vec(&prover.finalize(&self.nonce).unwrap()).unwrap()
    }

    pub fn accepts(&self, key: &CredentialPublicKey, proof: &[u8]) -> bool {
        let mut verifier = Verifier::new_proof_verifier().unwrap();
        verifier.add_sub_proof_request(&self.request, &self.schema, &self.secrets, key, None, None).unwrap();
        verifier.verify(&serde_json::from_slice(proof).unwrap(), &self.nonce).unwrap()
    }
}

pub fn cl(rows: Rows) {
    let values: Vec<String> = (0..rows.count).map(|_| decimal(&rand::random::<[u8; 32]>())).collect();
    let (agreement, [known, hidden]) = keep(Agreement::new(&values));
    let (all, nonce) = (keep(known.merge(hidden).unwrap()), &agreement.nonce);
    let (public, secret, key_proof) =
        keep(Issuer::new_credential_def(&agreement.schema, &agreement.secrets, false).unwrap());
    let (request, blinding, request_proof) =
        keep(Prover::blind_credential_secrets(public, key_proof, hidden, nonce).unwrap());
    rows.add(
        || Issuer::sign_credential("holder", request, request_proof, nonce, nonce, known, public, secret).unwrap(),
        |(issued, proof)| {
            let mut signature = issued.try_clone().unwrap();
            Prover::process_credential_signature(&mut signature, all, proof, blinding, public, nonce, None, None, None)
                .unwrap();
            signature
        },
        |signature| agreement.prove(public, signature, all),
        |proof| assert!(agreement.accepts(public, proof)),
    );
}

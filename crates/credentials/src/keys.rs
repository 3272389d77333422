//! Keys and credentials of any scheme. Counts, positions and lengths are checked here, once for all of them.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use zeroize::Zeroizing;

use crate::algorithm::check_count;
use crate::bbs::Cfrg;
use crate::error::Result;
use crate::scheme::{Engine, Sealed, Showing};
use crate::{Bbs, BbsShake256, Error, Invalid, Progress, Scheme};

type Public<S> = <<S as Sealed>::Engine as Engine>::Public;

/// An issuer's key, for a fixed number of attributes. It is wiped when dropped.
pub struct SecretKey<S: Scheme> {
    secret: <S::Engine as Engine>::Secret,
    public: PublicKey<S>,
}

/// An issuer's public key, for a fixed number of attributes.
///
/// The first use prepares it, so keep it for later ones. Clones are cheap and share that work, also between threads.
pub struct PublicKey<S: Scheme> {
    key: Arc<Public<S>>,
    bytes: Arc<[u8]>,
    attributes: usize,
}

/// Messages and their signature, verified and ready to be shown any number of times. It is wiped when dropped.
pub struct Credential<S: Scheme> {
    witness: <S::Engine as Engine>::Witness,
    issuer: PublicKey<S>,
}

impl<S: Scheme> SecretKey<S> {
    /// Makes a random key. CL takes seconds, and sometimes a minute.
    pub fn generate(attributes: usize) -> Result<Self> {
        Self::generate_with_progress(attributes, |_| ControlFlow::Continue(()))
    }

    /// Makes a random key, calling `progress` every few milliseconds of a long search. It may cancel the search.
    pub fn generate_with_progress(
        attributes: usize,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        check_count(attributes)?;
        let (secret, public) = S::Engine::generate(attributes, &mut progress)?;
        Ok(Self { secret, public: PublicKey::from_bytes(&public, attributes)? })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, and refuses it unless it belongs to `public`.
    pub fn from_bytes(bytes: &[u8], public: &PublicKey<S>) -> Result<Self> {
        let secret = check_length("secret key", bytes, S::Engine::sizes(public.attributes, 0).secret_key)
            .and_then(|()| S::Engine::decode_secret(bytes, &public.key));
        Ok(Self { secret: secret.map_err(blame_key)?, public: public.clone() })
    }

    /// The secret half alone.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        S::Engine::encode_secret(&self.secret)
    }

    /// The public half.
    pub fn public_key(&self) -> &PublicKey<S> {
        &self.public
    }

    /// Signs one message for each attribute, and a `header` that every verifier will see. It may be empty.
    pub fn sign(&self, header: &[u8], messages: &[impl AsRef<[u8]>]) -> Result<Vec<u8>> {
        S::Engine::sign(&self.secret, &self.public.key, header, &self.public.all_of(messages)?)
    }
}

macro_rules! key_from_material {
    ($($scheme:ident: $shake:literal),*) => {$(
        impl SecretKey<$scheme> {
            /// The draft's `KeyGen`, from at least 32 secret random bytes. Without a `tag`, the draft's default is used.
            pub fn derive(material: &[u8], info: &[u8], tag: Option<&[u8]>, attributes: usize) -> Result<Self> {
                let (secret, public) = Cfrg::<$shake>::derive(material, info, tag)?;
                Ok(Self { secret, public: PublicKey::from_bytes(&public, attributes)? })
            }
        }
    )*};
}
key_from_material!(Bbs: false, BbsShake256: true);

impl<S: Scheme> PublicKey<S> {
    /// Reads a key for `attributes` attributes. The verifier states that number, so that no proof can choose it.
    pub fn from_bytes(bytes: &[u8], attributes: usize) -> Result<Self> {
        check_count(attributes)?;
        let key = check_length("public key", bytes, S::Engine::sizes(attributes, 0).public_key)
            .and_then(|()| S::Engine::decode_public(bytes, attributes));
        Ok(Self { key: Arc::new(key.map_err(blame_key)?), bytes: bytes.into(), attributes })
    }

    /// The encoded key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of messages in each signature.
    pub fn attributes(&self) -> usize {
        self.attributes
    }

    /// The holder's check of a signature. For CL it includes the issuer's proofs, that of the key on the first call.
    pub fn verify(&self, header: &[u8], messages: &[impl AsRef<[u8]>], signature: &[u8]) -> Result<Credential<S>> {
        let messages = self.all_of(messages).map_err(|error| Invalid::Content(error.into()))?;
        check_length("signature", signature, S::Engine::sizes(self.attributes, 0).signature)?;
        Ok(Credential { witness: S::Engine::verify(&self.key, header, &messages, signature)?, issuer: self.clone() })
    }

    /// Checks that the prover holds a signature with these messages at these positions, which must increase.
    pub fn verify_proof(
        &self,
        header: &[u8],
        disclosed: &[(usize, impl AsRef<[u8]>)],
        nonce: &[u8],
        proof: &[u8],
    ) -> Result<()> {
        let (positions, values): (Vec<usize>, Vec<&[u8]>) =
            disclosed.iter().map(|(position, value)| (*position, value.as_ref())).unzip();
        let showing = self.showing(&positions, nonce).ok_or(Invalid::Positions)?;
        check_length("proof", proof, S::Engine::sizes(self.attributes, showing.hidden.len()).proof)?;
        S::Engine::verify_proof(&self.key, header, &showing, &values, proof)
    }

    fn all_of<'a>(&self, messages: &'a [impl AsRef<[u8]>]) -> Result<Vec<&'a [u8]>> {
        if messages.len() != self.attributes {
            return Err(Error::AttributeCount { expected: self.attributes, found: messages.len() });
        }
        Ok(messages.iter().map(AsRef::as_ref).collect())
    }

    pub(crate) fn showing<'a>(&self, disclosed: &'a [usize], nonce: &'a [u8]) -> Option<Showing<'a>> {
        let well_formed = disclosed.is_sorted_by(|a, b| a < b) && disclosed.last() < Some(&self.attributes);
        well_formed.then(|| {
            let hidden = (0..self.attributes).filter(|position| disclosed.binary_search(position).is_err()).collect();
            Showing { disclosed, hidden, nonce }
        })
    }

    #[cfg(test)]
    pub(crate) fn inner(&self) -> &Public<S> {
        &self.key
    }
}

impl<S: Scheme> Credential<S> {
    /// Makes a fresh proof that shows the messages at the `disclosed` positions, which start at 0 and must increase.
    pub fn prove(&self, disclosed: &[usize], nonce: &[u8]) -> Result<Vec<u8>> {
        let showing = self.issuer.showing(disclosed, nonce).ok_or(Error::Positions)?;
        S::Engine::prove(&self.issuer.key, &self.witness, &showing)
    }

    #[cfg(test)]
    pub(crate) fn witness(&mut self) -> &mut <S::Engine as Engine>::Witness {
        &mut self.witness
    }
}

fn check_length(what: &'static str, bytes: &[u8], expected: usize) -> Result<()> {
    if bytes.len() != expected {
        return Err(Invalid::Length { what, expected, found: bytes.len() }.into());
    }
    Ok(())
}

/// A key that cannot be decoded gives no verdict.
fn blame_key(error: Error) -> Error {
    match error {
        Error::Invalid(fault) => Error::Key(fault),
        other => other,
    }
}

impl<S: Scheme> Clone for PublicKey<S> {
    fn clone(&self) -> Self {
        Self { key: self.key.clone(), bytes: self.bytes.clone(), attributes: self.attributes }
    }
}

impl<S: Scheme> fmt::Debug for PublicKey<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut key = formatter.debug_struct("PublicKey");
        key.field("scheme", &S::ALGORITHM).field("attributes", &self.attributes).finish_non_exhaustive()
    }
}

impl<S: Scheme> fmt::Debug for SecretKey<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("SecretKey").field("public", &self.public).finish_non_exhaustive()
    }
}

impl<S: Scheme> fmt::Debug for Credential<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Credential").field("issuer", &self.issuer).finish_non_exhaustive()
    }
}

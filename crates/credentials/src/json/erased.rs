//! Keys and credentials with their scheme hidden, since a file names it only at run time.

use zeroize::Zeroizing;

use crate::Scheme;
use crate::error::Result;

pub trait SecretKey: Send + Sync {
    fn to_bytes(&self) -> Zeroizing<Vec<u8>>;
    fn public_key(&self) -> Box<dyn PublicKey>;
    fn sign(&self, header: &[u8], messages: &[Vec<u8>]) -> Result<Vec<u8>>;
}

pub trait PublicKey: Send + Sync {
    fn as_bytes(&self) -> &[u8];
    fn with_secret(&self, secret: &[u8]) -> Result<Box<dyn SecretKey>>;
    fn verify(&self, header: &[u8], messages: &[Vec<u8>], signature: &[u8]) -> Result<Box<dyn Credential>>;
    fn verify_proof(&self, header: &[u8], disclosed: &[(usize, Vec<u8>)], nonce: &[u8], proof: &[u8]) -> Result<()>;
}

pub trait Credential: Send + Sync {
    fn prove(&self, disclosed: &[usize], nonce: &[u8]) -> Result<Vec<u8>>;
}

impl<S: Scheme> SecretKey for crate::SecretKey<S> {
    fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        self.to_bytes()
    }

    fn public_key(&self) -> Box<dyn PublicKey> {
        Box::new(self.public_key().clone())
    }

    fn sign(&self, header: &[u8], messages: &[Vec<u8>]) -> Result<Vec<u8>> {
        self.sign(header, messages)
    }
}

impl<S: Scheme> PublicKey for crate::PublicKey<S> {
    fn as_bytes(&self) -> &[u8] {
        self.as_bytes()
    }

    fn with_secret(&self, secret: &[u8]) -> Result<Box<dyn SecretKey>> {
        Ok(Box::new(crate::SecretKey::from_bytes(secret, self)?))
    }

    fn verify(&self, header: &[u8], messages: &[Vec<u8>], signature: &[u8]) -> Result<Box<dyn Credential>> {
        Ok(Box::new(self.verify(header, messages, signature)?))
    }

    fn verify_proof(&self, header: &[u8], disclosed: &[(usize, Vec<u8>)], nonce: &[u8], proof: &[u8]) -> Result<()> {
        self.verify_proof(header, disclosed, nonce, proof)
    }
}

impl<S: Scheme> Credential for crate::Credential<S> {
    fn prove(&self, disclosed: &[usize], nonce: &[u8]) -> Result<Vec<u8>> {
        self.prove(disclosed, nonce)
    }
}

//! Secret keys and signing.

use tughra_eddsa::{ed448, ed25519};

use crate::boundary::{Outcome, create, destroy, guard, input, object, output};
use crate::constants::{Curve, tughra_algorithm};
use crate::status::tughra_status;

/// A secret key. Its public half is always derived from the seed.
pub struct tughra_signing_key(Curve<ed25519::SigningKey, ed448::SigningKey>);

/// Borrowed bytes.
#[repr(C)]
pub struct tughra_bytes {
    /// May be null if len is 0.
    pub data: *const u8,
    /// The number of bytes.
    pub len: usize,
}

/// Makes a key from the operating system's random bytes. On failure *key is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_signing_key_generate(
    algorithm: tughra_algorithm,
    key: *mut *mut tughra_signing_key,
) -> tughra_status {
    let make = || {
        Ok(tughra_signing_key(match Curve::new(algorithm)? {
            Curve::Ed25519(()) => Curve::Ed25519(ed25519::SigningKey::generate()?),
            Curve::Ed448(()) => Curve::Ed448(ed448::SigningKey::generate()?),
        }))
    };
    // SAFETY: the header's contract.
    unsafe { create(key, make) }
}

/// Makes the key of a seed, which RFC 8032 calls the private key. On failure *key is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_signing_key_from_seed(
    algorithm: tughra_algorithm,
    seed: *const u8,
    seed_len: usize,
    key: *mut *mut tughra_signing_key,
) -> tughra_status {
    // SAFETY: the header's contract.
    unsafe {
        create(key, || {
            let seed = input(seed, seed_len)?;
            Ok(tughra_signing_key(match Curve::new(algorithm)? {
                Curve::Ed25519(()) => Curve::Ed25519(seed.try_into()?),
                Curve::Ed448(()) => Curve::Ed448(seed.try_into()?),
            }))
        })
    }
}

/// Writes the seed, to store. The copy is the caller's to wipe.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_signing_key_seed(
    key: *const tughra_signing_key,
    seed: *mut u8,
    seed_len: usize,
) -> tughra_status {
    // SAFETY: the header's contract.
    guard(|| unsafe {
        match &object(key)?.0 {
            Curve::Ed25519(key) => output(key.seed(), seed, seed_len),
            Curve::Ed448(key) => output(key.seed(), seed, seed_len),
        }
    })
}

/// Writes the public key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_signing_key_public(
    key: *const tughra_signing_key,
    public_key: *mut u8,
    public_key_len: usize,
) -> tughra_status {
    // SAFETY: the header's contract.
    guard(|| unsafe {
        match &object(key)?.0 {
            Curve::Ed25519(key) => output(key.verifying_key().as_bytes(), public_key, public_key_len),
            Curve::Ed448(key) => output(key.verifying_key().as_bytes(), public_key, public_key_len),
        }
    })
}

/// Wipes and frees a key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_signing_key_free(key: *mut tughra_signing_key) {
    // SAFETY: the header's contract.
    unsafe { destroy(key) }
}

/// Signs a message. It is read twice, and if it changed in between the signature would give away the key: copy a
/// message that is in shared memory or a mapped file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_sign(
    key: *const tughra_signing_key,
    message: *const u8,
    message_len: usize,
    signature: *mut u8,
    signature_len: usize,
) -> tughra_status {
    // SAFETY: the header's contract.
    guard(|| unsafe {
        let message = input(message, message_len)?;
        match &object(key)?.0 {
            Curve::Ed25519(key) => output(key.sign(message).as_bytes(), signature, signature_len),
            Curve::Ed448(key) => output(key.sign(message).as_bytes(), signature, signature_len),
        }
    })
}

/// Gives the same signatures as tughra_sign, sooner, end to end: signatures_len is count times the length of one.
/// The warning about messages that change holds here too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_sign_many(
    key: *const tughra_signing_key,
    messages: *const tughra_bytes,
    count: usize,
    signatures: *mut u8,
    signatures_len: usize,
) -> tughra_status {
    // SAFETY: the header's contract.
    guard(|| unsafe {
        let messages = input(messages, count)?.iter().map(|message| input(message.data, message.len));
        let messages = messages.collect::<Outcome<Vec<_>>>()?;
        let made: Vec<u8> = match &object(key)?.0 {
            Curve::Ed25519(key) => key.sign_many(&messages).iter().flat_map(|it| it.to_bytes()).collect(),
            Curve::Ed448(key) => key.sign_many(&messages).iter().flat_map(|it| it.to_bytes()).collect(),
        };
        output(&made, signatures, signatures_len)
    })
}

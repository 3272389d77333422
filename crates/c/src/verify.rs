//! Verifying: once, with a prepared key, and in bulk.

use std::iter;
use std::num::NonZeroUsize;

use tughra_eddsa::{Error, ed448, ed25519};

use crate::boundary::{Outcome, check, create, destroy, guard, input, object, output, status};
use crate::constants::{Curve, tughra_algorithm, tughra_rule};
use crate::sign::tughra_bytes;
use crate::status::{TUGHRA_INVALID_RECORDS, TUGHRA_OK, tughra_status};

/// A public key with a table of at most 256 KiB, which makes each verification several times faster.
pub struct tughra_prepared_key(Curve<ed25519::PreparedKey, ed448::PreparedKey>);

/// One signature to verify.
#[repr(C)]
pub struct tughra_record {
    /// The signer's public key.
    pub public_key: tughra_bytes,
    /// What was signed.
    pub message: tughra_bytes,
    /// The signature.
    pub signature: tughra_bytes,
}

/// Returns TUGHRA_OK if the signature holds, and otherwise the reason.
#[unsafe(no_mangle)]
#[allow(clippy::too_many_arguments, reason = "each buffer is two")]
pub unsafe extern "C" fn tughra_verify(
    algorithm: tughra_algorithm,
    rule: tughra_rule,
    public_key: *const u8,
    public_key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> tughra_status {
    guard(|| {
        let curve = Curve::new(algorithm)?;
        let rule = curve.rule(rule)?;
        // SAFETY: the header's contract.
        let (key, message, signature) = unsafe {
            (input(public_key, public_key_len)?, input(message, message_len)?, input(signature, signature_len)?)
        };
        macro_rules! verify_on {
            ($curve:ident) => {{
                let (key, signature) = sized(key, signature)?;
                $curve::VerifyingKey::from_bytes(key)?.verify_with(
                    rule,
                    message,
                    &$curve::Signature::from_bytes(signature),
                )
            }};
        }
        Ok(match curve {
            Curve::Ed25519(()) => verify_on!(ed25519),
            Curve::Ed448(()) => verify_on!(ed448),
        }?)
    })
}

fn sized<'a, const K: usize, const S: usize>(
    key: &'a [u8],
    signature: &'a [u8],
) -> Outcome<(&'a [u8; K], &'a [u8; S])> {
    Ok((key.try_into().map_err(|_| Error::KeyLength)?, signature.try_into().map_err(|_| Error::SignatureLength)?))
}

/// Prepares a public key that will be used again and again. On failure *key is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_prepared_key_new(
    algorithm: tughra_algorithm,
    public_key: *const u8,
    public_key_len: usize,
    key: *mut *mut tughra_prepared_key,
) -> tughra_status {
    // SAFETY: the header's contract.
    unsafe {
        create(key, || {
            let bytes = input(public_key, public_key_len)?;
            Ok(tughra_prepared_key(match Curve::new(algorithm)? {
                Curve::Ed25519(()) => Curve::Ed25519(ed25519::VerifyingKey::try_from(bytes)?.prepare()),
                Curve::Ed448(()) => Curve::Ed448(ed448::VerifyingKey::try_from(bytes)?.prepare()),
            }))
        })
    }
}

/// Gives the verdict of tughra_verify, sooner.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_prepared_key_verify(
    key: *const tughra_prepared_key,
    rule: tughra_rule,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> tughra_status {
    guard(|| {
        // SAFETY: the header's contract.
        let (key, message, signature) =
            unsafe { (&object(key)?.0, input(message, message_len)?, input(signature, signature_len)?) };
        let rule = key.rule(rule)?;
        Ok(match key {
            Curve::Ed25519(key) => key.verify_with(rule, message, &signature.try_into()?),
            Curve::Ed448(key) => key.verify_with(rule, message, &signature.try_into()?),
        }?)
    })
}

/// Frees a prepared key. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_prepared_key_free(key: *mut tughra_prepared_key) {
    // SAFETY: the header's contract.
    unsafe { destroy(key) }
}

/// Writes count verdicts, each what tughra_verify returns for its record, on up to that many threads; 0 means one for
/// each core. Returns TUGHRA_OK if all are valid, and TUGHRA_INVALID_RECORDS if some are not. TUGHRA_ERROR_POINTER means
/// that no verdict was written; any other negative status is written as every verdict too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tughra_verify_many(
    algorithm: tughra_algorithm,
    rule: tughra_rule,
    records: *const tughra_record,
    count: usize,
    threads: usize,
    verdicts: *mut tughra_status,
) -> tughra_status {
    guard(|| {
        check(verdicts, count)?;
        // SAFETY: the header's contract.
        let records = unsafe { input(records, count) }?;
        let mut statuses = Vec::with_capacity(count);
        // SAFETY: the header's contract.
        let overall = guard(|| unsafe { judge(Curve::new(algorithm)?, rule, records, threads, &mut statuses) });
        if overall < 0 {
            // Zeros left in the caller's buffer would read as valid.
            statuses = vec![overall; count];
        }
        // SAFETY: the header's contract.
        unsafe { output(&statuses, verdicts, count) }?;
        if overall == TUGHRA_OK { Ok(()) } else { Err(overall.into()) }
    })
}

/// Gives the empty `statuses` one for each record.
///
/// # Safety
///
/// Each record's bytes are as [`input`] needs them.
unsafe fn judge(
    curve: Curve,
    rule: tughra_rule,
    records: &[tughra_record],
    threads: usize,
    statuses: &mut Vec<tughra_status>,
) -> Outcome {
    let rule = curve.rule(rule)?;
    let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let threads = NonZeroUsize::new(threads).unwrap_or_else(cores);
    // SAFETY: the caller's promise.
    let bytes = |bytes: &tughra_bytes| unsafe { input(bytes.data, bytes.len) };
    macro_rules! verify_on {
        ($curve:ident) => {{
            let mut well_formed = Vec::with_capacity(records.len());
            let mut add = |tughra_record { public_key, message, signature }: &tughra_record| {
                let (key, message, signature) = (bytes(public_key)?, bytes(message)?, bytes(signature)?);
                let (key, signature) = sized(key, signature)?;
                well_formed.push($curve::Record::new(key, message, signature));
                Ok(())
            };
            statuses.extend(records.iter().map(|record| status(add(record))));
            $curve::verify_many_parallel(&well_formed, rule, threads)
        }};
    }
    let results = match curve {
        Curve::Ed25519(()) => verify_on!(ed25519),
        Curve::Ed448(()) => verify_on!(ed448),
    };
    for (pending, result) in iter::zip(statuses.iter_mut().filter(|status| **status == TUGHRA_OK), results) {
        *pending = status(result.map_err(Into::into));
    }
    if statuses.iter().all(|status| *status == TUGHRA_OK) { Ok(()) } else { Err(TUGHRA_INVALID_RECORDS.into()) }
}

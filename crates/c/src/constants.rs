//! Algorithms, rules and lengths. They are plain integers, because a C caller can pass any value.

use tughra_keys::{Algorithm, Rule};

use crate::boundary::Outcome;
use crate::status::{TUGHRA_ERROR_ALGORITHM, TUGHRA_ERROR_RULE};

/// TUGHRA_ED25519 or TUGHRA_ED448.
pub type tughra_algorithm = i32;
/// Pure Ed25519.
pub const TUGHRA_ED25519: tughra_algorithm = 1;
/// Pure Ed448, with an empty context.
pub const TUGHRA_ED448: tughra_algorithm = 2;

/// Which signatures to accept. The rules differ only on specially built keys and signatures.
pub type tughra_rule = i32;
/// RFC 8032, and no public key of small order. Use this unless verdicts must match another library's.
pub const TUGHRA_RULE_STRICT: tughra_rule = 0;
/// RFC 8032 with its cofactored equation.
pub const TUGHRA_RULE_RFC8032: tughra_rule = 1;
/// ZIP 215. Ed25519 only.
pub const TUGHRA_RULE_ZIP215: tughra_rule = 2;
/// libsodium 1.0.18 to 1.0.22. Ed25519 only.
pub const TUGHRA_RULE_LIBSODIUM: tughra_rule = 3;
/// OpenSSL 3 and Go. Ed25519 only.
pub const TUGHRA_RULE_OPENSSL: tughra_rule = 4;

/// The length of an Ed25519 seed.
pub const TUGHRA_ED25519_SEED_BYTES: usize = 32;
/// The length of an Ed25519 public key.
pub const TUGHRA_ED25519_PUBLIC_KEY_BYTES: usize = 32;
/// The length of an Ed25519 signature.
pub const TUGHRA_ED25519_SIGNATURE_BYTES: usize = 64;
/// The length of an Ed448 seed.
pub const TUGHRA_ED448_SEED_BYTES: usize = 57;
/// The length of an Ed448 public key.
pub const TUGHRA_ED448_PUBLIC_KEY_BYTES: usize = 57;
/// The length of an Ed448 signature.
pub const TUGHRA_ED448_SIGNATURE_BYTES: usize = 114;

/// cbindgen:ignore
const ALGORITHMS: &[(tughra_algorithm, Algorithm)] =
    &[(TUGHRA_ED25519, Algorithm::Ed25519), (TUGHRA_ED448, Algorithm::Ed448)];

/// cbindgen:ignore
const RULES: &[(tughra_rule, Rule)] = &[
    (TUGHRA_RULE_STRICT, Rule::Strict),
    (TUGHRA_RULE_RFC8032, Rule::Rfc8032),
    (TUGHRA_RULE_ZIP215, Rule::Zip215),
    (TUGHRA_RULE_LIBSODIUM, Rule::Libsodium),
    (TUGHRA_RULE_OPENSSL, Rule::OpenSsl),
];

pub(crate) fn algorithm_of(number: tughra_algorithm) -> Outcome<Algorithm> {
    Ok(ALGORITHMS.iter().find(|known| known.0 == number).ok_or(TUGHRA_ERROR_ALGORITHM)?.1)
}

/// A rule that the algorithm has.
pub(crate) fn rule_of(number: tughra_rule, algorithm: Algorithm) -> Outcome<Rule> {
    let rule = RULES.iter().find(|known| known.0 == number).ok_or(TUGHRA_ERROR_RULE)?.1;
    algorithm.check_rule(rule)?;
    Ok(rule)
}

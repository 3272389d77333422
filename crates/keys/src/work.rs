//! Limits on the password hashing that a key file may ask for. Each is at most about a minute's work.

use crate::{Error, Result};

/// ssh-keygen writes 16 to 32 rounds, and guides advise 100.
pub fn check_bcrypt(rounds: u32) -> Result<()> {
    check(rounds <= 10_000, "10,000 bcrypt rounds")
}

/// OpenSSL writes 2,048 iterations, and Tughra 600,000.
pub fn check_pbkdf2(iterations: u32) -> Result<()> {
    check(iterations <= 20_000_000, "20 million PBKDF2 iterations")
}

/// minisign writes N = 2^20, r = 8 and p = 1, which takes 1 GiB. scrypt holds N + p blocks of 128·r bytes.
pub fn check_scrypt(n: u64, r: u64, p: u64) -> Result<()> {
    let (blocks, buffer) = (n.saturating_mul(r), p.saturating_mul(r));
    check(blocks <= 1 << 24 && buffer <= 1 << 16, "2 GiB of scrypt memory")?;
    check(blocks.saturating_mul(p) <= 1 << 26, "2^26 for scrypt's N·r·p")
}

/// scrypt aborts the process if it cannot have its memory, so the same amount is asked for first, and given back.
pub fn check_scrypt_memory(n: u64, r: u64, p: u64) -> Result<()> {
    let bytes = 128 * r * (n + p + 1);
    let mut memory = Vec::<u8>::new();
    let is_granted = usize::try_from(bytes + (1 << 20)).is_ok_and(|bytes| memory.try_reserve_exact(bytes).is_ok());
    // Unused, the request could be optimised away.
    std::hint::black_box(&mut memory);
    if is_granted { Ok(()) } else { Err(Error::OutOfMemory(bytes >> 20)) }
}

fn check(within: bool, limit: &'static str) -> Result<()> {
    if within { Ok(()) } else { Err(Error::TooMuchWork(limit)) }
}

//! Ways to multiply points by scalars, each written once for every curve and lane count.

pub mod buckets;
pub mod comb;
pub mod secret_comb;
pub mod straus;
#[cfg(test)]
mod tests;

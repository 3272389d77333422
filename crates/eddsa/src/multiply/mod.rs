//! Ways to multiply points by scalars, each written once for every curve and lane count.

pub mod buckets;
pub mod comb;
pub mod double_base;
pub mod secret_comb;
#[cfg(test)]
mod tests;

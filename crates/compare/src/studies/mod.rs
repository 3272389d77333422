//! Each study has a `plan` of what to time, and draws its conclusions from the filled tables.

pub mod credentials;
pub mod jwt;
pub mod signatures;

type Prepared<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

//! How Tughra's libraries and front ends write. It is internal: programs have no need of it.

pub mod escape;
pub mod file;

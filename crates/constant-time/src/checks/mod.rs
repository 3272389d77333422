//! The three methods, what they examine, and the processes that run them.

mod controls;
mod memcheck;
mod plan;
pub mod runner;
mod stack;
mod subject;
mod trace;
pub mod worker;

/// What a method saw. A method that could not do its work gives an error instead, which no control counts as a catch.
enum Finding {
    Clean(String),
    Leak(String),
}

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

//! Verifies and signs files and streams of records.

//! The engine, through its public interface alone, on the back end that `TUGHRA_BACKEND` names.
//!
//! `topics` is compiled once for each curve. Comparisons with other implementations have `libraries::` in their names.
#![cfg(feature = "std")]
#![allow(clippy::duplicate_mod, reason = "the same tests, for each curve")]

mod common_types;
mod libraries;
mod support;

#[path = "."]
mod ed25519 {
    use crate::support::oracle::ED25519 as CURVE;
    use crrl::ed25519 as crrl_api;
    use tughra_eddsa::ed25519 as api;

    mod topics;

    #[test]
    fn bernsteins_sign_input() {
        topics::vectors::check_sign_input();
    }
}

#[path = "."]
mod ed448 {
    use crate::support::oracle::ED448 as CURVE;
    use crrl::ed448 as crrl_api;
    use tughra_eddsa::ed448 as api;

    mod topics;
}

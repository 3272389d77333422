//! The types that both curves share.

use tughra_eddsa::{Backend, BackendError, Error, ReadError, Rule, UnknownRule, Variant};

use crate::support::assert_send_and_sync;

/// A refused request leaves the automatic choice in place, so every other test would pass on the wrong back end.
#[test]
fn the_back_end_is_the_one_asked_for() {
    let backend = Backend::selected().expect("TUGHRA_BACKEND names a back end that runs here");
    match std::env::var("TUGHRA_BACKEND").unwrap_or_default().trim() {
        "" => assert!(["portable", "avx2", "ifma"].contains(&backend.name()), "{backend} was chosen unasked"),
        asked => assert_eq!(backend.to_string(), asked.to_ascii_lowercase()),
    }
}

#[test]
fn rule_names_round_trip_in_any_case() {
    let names: Vec<String> = Rule::ALL.iter().map(Rule::to_string).collect();
    assert_eq!(names, ["strict", "rfc8032", "zip215", "libsodium", "openssl"]);
    for &rule in Rule::ALL {
        assert_eq!(rule.name().parse(), Ok(rule));
        assert_eq!(rule.name().to_uppercase().parse(), Ok(rule));
    }
}

#[test]
fn an_unknown_rule_name_is_answered_with_the_known_ones() {
    for name in ["", "zip", "strictly", "zip-215"] {
        let message = name.parse::<Rule>().unwrap_err().to_string();
        assert!(Rule::ALL.iter().all(|rule| message.contains(rule.name())), "{message}");
    }
}

#[test]
fn the_defaults_are_strict_and_pure() {
    assert_eq!((Rule::default(), Variant::default()), (Rule::Strict, Variant::Pure));
}

const _: () = assert_send_and_sync::<(Backend, BackendError, Error, ReadError, Rule, UnknownRule, Variant<'_>)>();

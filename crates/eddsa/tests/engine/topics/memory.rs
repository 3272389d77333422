//! How much of the heap is used, and what is left in it.

use std::collections::HashMap;
use std::hint::black_box;
use std::io::Cursor;

use fastrand::Rng;
use num_bigint::BigInt;

use super::api::{self, Rule, SigningKey, Variant};
use super::{CURVE, assert_verdicts, random_key, records, slices};
use crate::support::case::Case;
use crate::support::oracle::{integer, power_of_two};
use crate::support::{heap, ordinary, random_bytes, special};

#[test]
fn a_prepared_key_holds_at_most_256_kib() {
    let key = random_key(&mut Rng::with_seed(29)).verifying_key();
    let (prepared, usage) = heap::measure(|| key.prepare());
    assert!(usage.now > 0, "the table was not counted");
    assert!(usage.now + size_of_val(&prepared).cast_signed() <= 256 << 10, "{usage:?}");
}

/// The verdicts that are returned are not working memory.
fn assert_bulk_within_32_mb(cases: &[&Case]) {
    let records = records(cases);
    let (verdicts, usage) = heap::measure(|| api::verify_many(&records, Rule::Strict));
    assert_verdicts(cases, Rule::Strict, &verdicts);
    assert!((1..=32_000_000).contains(&(usage.peak - usage.now)), "{usage:?}");
}

/// Distinct keys give the most points to hold, and a bad record adds the search for it.
#[test]
fn a_full_batch_is_verified_within_32_mb() {
    let mut cases = ordinary::records(&CURVE, &mut Rng::with_seed(30), 16_384, &[4; 16_384]);
    cases[9000] = cases[9000].spoiled();
    assert_bulk_within_32_mb(&cases.iter().collect::<Vec<_>>());
}

/// Records that are refused before the equation are quick, and at this number 64 bytes for each would be too much.
#[test]
fn working_memory_does_not_grow_with_the_number_of_records() {
    let refused = special::records(&CURVE).iter().find(|case| case.facts.s_out_of_range).unwrap();
    assert_bulk_within_32_mb(&vec![refused; 520_000]);
}

/// The 8-byte words of a key's secrets, in either byte order, and which secret each is from.
#[derive(Default)]
struct Secrets(HashMap<[u8; 8], &'static str>);

impl Secrets {
    fn new(seed: &[u8], messages: &[&[u8]]) -> Self {
        let (mut secrets, expanded) = (Self::default(), CURVE.expand(seed));
        secrets.add("the seed", seed);
        secrets.add("the prefix", &expanded.prefix);
        secrets.add("the scalar", &CURVE.bytes(&expanded.scalar));
        secrets.add_residue("the scalar", &expanded.scalar);
        for message in messages {
            let digest = CURVE.pure_hash(&[&expanded.prefix, message]);
            secrets.add("a nonce", &digest);
            secrets.add_residue("a nonce", &integer(&digest));
        }
        secrets
    }

    fn add(&mut self, name: &'static str, bytes: &[u8]) {
        for &word in bytes.as_chunks().0 {
            self.0.extend([(word, name), (u64::from_le_bytes(word).to_be_bytes(), name)]);
        }
    }

    /// Modulo L: as it is, in Montgomery form, and divided by four as for Ed448's isogeny.
    fn add_residue(&mut self, name: &'static str, value: &BigInt) {
        let radix = power_of_two(CURVE.order.bits().next_multiple_of(64));
        for factor in [1.into(), radix, BigInt::from(4).modinv(&CURVE.order).unwrap()] {
            self.add(name, &CURVE.bytes(&(value * factor % &CURVE.order)));
        }
    }

    fn left_by(&self, work: impl FnOnce()) -> Option<&'static str> {
        let freed = heap::freed_by(work);
        assert!(!freed.is_empty(), "no block was seen");
        freed.windows(8).filter(|&window| window != [0; 8]).find_map(|window| self.0.get(window).copied())
    }
}

#[test]
fn no_freed_block_holds_a_secret() {
    let mut rng = Rng::with_seed(31);
    let seed = *random_key(&mut rng).seed();
    let messages: Vec<Vec<u8>> = (0..270).map(|len| random_bytes(&mut rng, len)).collect();
    let messages = slices(&messages);
    let secrets = Secrets::new(&seed, &messages);
    let left_by = |work: &dyn Fn(&SigningKey)| secrets.left_by(|| work(&black_box(SigningKey::from_seed(&seed))));

    assert_eq!(left_by(&|key| drop(black_box(key.seed().to_vec()))), Some("the seed"), "the control was missed");
    assert_eq!(left_by(&|_| ()), None, "making and dropping a key");
    assert_eq!(left_by(&|key| drop(black_box(key.clone()))), None, "clone");
    assert_eq!(left_by(&|key| _ = black_box(key.sign(messages[100]))), None, "sign");
    let read = |key: &SigningKey| _ = black_box(key.sign_reader(Variant::Pure, Cursor::new(messages[100])).unwrap());
    assert_eq!(left_by(&read), None, "sign_reader");
    for len in [1, 2, 9, 270] {
        assert_eq!(left_by(&|key| drop(black_box(key.sign_many(&messages[..len])))), None, "sign_many of {len}");
    }
}

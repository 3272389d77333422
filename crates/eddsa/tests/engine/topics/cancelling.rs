//! Wrong signatures whose errors add up to nothing, which a sum without good coefficients would accept.

use fastrand::Rng;
use num_bigint::BigInt;

use super::api::Rule;
use super::{CURVE, assert_bulk};
use crate::support::case::Case;
use crate::support::ordinary;

/// Moves S at each position by its weight times one random amount.
fn assert_all_refused(rng: &mut Rng, valid: &[Case], weights: &[(usize, i64)]) {
    let amount: BigInt = CURVE.random_scalar(rng);
    let mut cases = valid.to_vec();
    for &(position, weight) in weights {
        cases[position] = valid[position].with_s_moved_by(&(&amount * weight));
    }
    assert_bulk(&cases.iter().collect::<Vec<_>>(), Rule::Strict);
}

/// With one key, and with a key each.
fn valid_batches(rng: &mut Rng, len: usize) -> [Vec<Case>; 2] {
    [1, len].map(|key_count| ordinary::records(&CURVE, rng, key_count, &vec![8; len]))
}

#[test]
fn a_pair_at_several_sizes() {
    let mut rng = Rng::with_seed(9);
    for valid in valid_batches(&mut rng, 200) {
        for len in [2, 3, 4, 8, 13, 24, 25, 64, 200] {
            for (first, second) in [(0, len - 1), (len / 2 - 1, len / 2)] {
                assert_all_refused(&mut rng, &valid[..len], &[(first, 1), (second, -1)]);
            }
        }
    }
}

/// Coefficients that repeated from lane to lane, or from one digest to the next, would show at some distance.
#[test]
fn a_pair_at_every_distance() {
    let mut rng = Rng::with_seed(10);
    for valid in valid_batches(&mut rng, 26) {
        for distance in 1..26 {
            let first = rng.usize(..26 - distance);
            assert_all_refused(&mut rng, &valid, &[(first, 1), (first + distance, -1)]);
        }
    }
}

/// The two have the same R, key and message, so a coefficient drawn from those alone would be the same for both.
#[test]
fn two_versions_of_one_record() {
    let mut rng = Rng::with_seed(11);
    for mut valid in valid_batches(&mut rng, 60) {
        valid[1] = valid[0].clone();
        for len in [2, 5, 30, 60] {
            assert_all_refused(&mut rng, &valid[..len], &[(0, 1), (1, -1)]);
        }
    }
}

#[test]
fn three_or_more() {
    let mut rng = Rng::with_seed(12);
    for valid in valid_batches(&mut rng, 64) {
        for len in [4, 26, 64] {
            let alternating: Vec<(usize, i64)> = (0..len).zip([1, -1].into_iter().cycle()).collect();
            assert_all_refused(&mut rng, &valid[..len], &alternating);
            assert_all_refused(&mut rng, &valid[..len], &[(0, 1), (len / 2, 1), (len - 1, -2)]);
            // These cancel under coefficients that merely count up, too.
            assert_all_refused(&mut rng, &valid[..len], &[(1, 1), (2, -2), (3, 1)]);
        }
    }
}

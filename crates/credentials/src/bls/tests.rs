//! Sums, beside blst's plain multiplication.

use super::sum::{BUCKET_TERMS, KEPT_TABLES};
use super::*;

fn scalars(count: usize) -> Vec<Scalar> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    let (zero, one) = (Scalar::default(), Scalar::reduce(&[1]));
    let edges = [zero, one, -one, Scalar::reduce(&[64]), Scalar::reduce(&[0xff; 31])];
    let random = std::iter::repeat_with(|| Scalar::reduce(&std::array::from_fn::<u8, 48, _>(|_| rng.u8(..))));
    edges.into_iter().chain(random).take(count).collect()
}

fn times_generator<G: Group>(scalar: Scalar) -> Vec<u8> {
    (Affine::<G>::generator() * scalar).to_affine().encode()
}

/// The bases have these logarithms, so that one multiplication gives the expected sum.
fn check_sums<G: Group>(logarithms: &[Scalar], scalars: &[Scalar]) {
    let points: Vec<Affine<G>> = to_affine(&logarithms.iter().map(|&log| mul_generator(log)).collect::<Vec<_>>());
    let total = logarithms.iter().zip(scalars).fold(Scalar::default(), |total, (&log, &scalar)| total + log * scalar);
    let (hashed, chosen) = (Bases::new(points.clone(), Origin::Hashed), Bases::new(points.clone(), Origin::Chosen));
    let terms = || scalars.iter().copied().enumerate();
    let loose: Vec<_> = points.into_iter().zip(scalars.iter().copied()).collect();
    let public = [Sum::new().bases_vartime(&chosen, terms()), Sum::new().points_vartime(&loose)].map(Sum::finish);
    for sum in [hashed.sum(terms()), chosen.sum(terms())].into_iter().chain(public) {
        assert_eq!(sum.to_affine().encode(), times_generator::<G>(total), "{} terms", scalars.len());
    }
}

#[test]
fn sums_of_any_length() {
    let lengths = (0..=9).chain([15, 16, 17, 24, 25, 64, 65, BUCKET_TERMS - 1, BUCKET_TERMS]);
    for count in lengths.clone().chain([KEPT_TABLES + 1, KEPT_TABLES + BUCKET_TERMS + 1]) {
        check_sums::<G1>(&scalars(count + 5)[5..], &scalars(count));
    }
    for count in lengths {
        check_sums::<G2>(&scalars(count + 5)[5..], &scalars(count));
    }
}

/// A prover chooses a proof's points and a PS issuer its key's, so they may have no chord between them.
#[test]
fn sums_of_equal_and_opposite_points() {
    let (one, scalar) = (Scalar::reduce(&[1]), scalars(6)[5]);
    for count in [2, 3, 16, 33, BUCKET_TERMS] {
        for signs in [[one, one], [one, -one]] {
            let logarithms = &signs.repeat(count)[..count];
            check_sums::<G1>(logarithms, &vec![scalar; count]);
            check_sums::<G2>(logarithms, &scalars(count));
        }
    }
}

#[test]
fn multiples_of_the_generators() {
    for scalar in scalars(20) {
        assert_eq!(encode_points::<G1>(&[mul_generator(scalar)]), times_generator::<G1>(scalar));
        assert_eq!(encode_points::<G2>(&[mul_generator(scalar)]), times_generator::<G2>(scalar));
    }
}

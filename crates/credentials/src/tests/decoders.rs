//! Every point and scalar of every encoding on BLS12-381, replaced by each kind of bad one.

use super::*;
use crate::{Bbs, BbsPlus, BbsPlusG2, BbsShake256, Ps};

const P: &str = "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab";
const R: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

fn bad_points(good: &[u8]) -> Vec<Vec<u8>> {
    let with_x = |flags: u8, x: u8| [&[flags][..], &vec![0; good.len() - 2], &[x]].concat();
    let mut x_is_p = patched(good, 0, &const_hex::decode(P).unwrap());
    x_is_p[0] |= 0x80;
    let (identity, uncompressed) = (with_x(0xc0, 0), patched(good, 0, &[good[0] & 0x7f]));
    // On both curves x = 1 has no point, and x = 4 has one outside the group. In G1, x = 0 has one of order 3.
    let (off_curve, outside_group, order_three) = (with_x(0x80, 1), with_x(0x80, 4), with_x(0x80, 0));
    vec![identity, with_x(0xe0, 0), with_x(0xc0, 4), uncompressed, x_is_p, off_curve, outside_group, order_three]
}

/// Zero, r, and the good one plus r.
fn bad_scalars(good: &[u8]) -> [Vec<u8>; 3] {
    let [good, r] = [good, &const_hex::decode(R).unwrap()].map(crypto_bigint::U256::from_be_slice);
    [crypto_bigint::U256::ZERO, r, good.wrapping_add(&r)].map(|bad| bad.to_be_bytes().to_vec())
}

/// `bytes` are `points` points of `point_len` bytes, then scalars.
fn each_field(bytes: &[u8], points: usize, point_len: usize, fault_of: impl Fn(&[u8]) -> Invalid) {
    for at in (0..points * point_len).step_by(point_len) {
        for bad in bad_points(&bytes[at..at + point_len]) {
            assert_eq!(fault_of(&patched(bytes, at, &bad)), Invalid::Element, "{at}: {bad:02x?}");
        }
    }
    for at in (points * point_len..bytes.len()).step_by(32) {
        for bad in bad_scalars(&bytes[at..at + 32]) {
            assert_eq!(fault_of(&patched(bytes, at, &bad)), Invalid::Range, "{at}: {bad:02x?}");
        }
    }
}

fn check<S: Scheme>(signature_points: usize, proof_points: usize, point_len: usize) {
    let key = key::<S>();
    let (public, key_point_len) = (key.public_key(), 48 + 96 - point_len);
    let key_fault = |error| if let Error::Key(fault) = error { fault } else { panic!("{error:?}") };
    each_field(&key.to_bytes(), 0, point_len, |bytes| key_fault(SecretKey::from_bytes(bytes, public).unwrap_err()));
    each_field(public.as_bytes(), public.as_bytes().len() / key_point_len, key_point_len, |bytes| {
        key_fault(PublicKey::<S>::from_bytes(bytes, 7).unwrap_err())
    });
    each_field(&key.sign(HEADER, &MESSAGES).unwrap(), signature_points, point_len, |bytes| {
        fault(public.verify(HEADER, &MESSAGES, bytes))
    });
    each_field(&credential(&key).prove(&[1], NONCE).unwrap(), proof_points, point_len, |bytes| {
        fault(public.verify_proof(HEADER, &shown(&[1]), NONCE, bytes))
    });
}

#[test]
fn every_point_and_scalar_is_checked() {
    check::<Bbs>(1, 3, 48);
    check::<BbsShake256>(1, 3, 48);
    check::<BbsPlus>(1, 3, 48);
    check::<BbsPlusG2>(1, 3, 96);
    check::<Ps>(2, 2, 48);
}

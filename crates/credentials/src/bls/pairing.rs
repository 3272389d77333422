//! The pairing.

use blst::*;

use super::field::{Field, filled_by};
use super::{Affine, G1, G2, Group};

/// The lines of a Miller loop for one point of G2, which is not the identity.
pub struct Lines(Box<[blst_fp6; 68]>);

impl Lines {
    pub fn new(point: &Affine<G2>) -> Self {
        let mut lines = Box::new([blst_fp6::default(); 68]);
        // SAFETY: blst reads one point and writes 68 lines.
        unsafe { blst_precompute_lines(lines.as_mut_ptr(), point.raw()) };
        Self(lines)
    }

    pub fn of_generator() -> &'static Self {
        static LINES: std::sync::OnceLock<Lines> = std::sync::OnceLock::new();
        LINES.get_or_init(|| Self::new(&Affine::generator()))
    }
}

/// A product of pairings, before the final exponentiation. blst's loops do not expect the identity.
pub struct Miller(blst_fp12);

impl Miller {
    pub fn new(left: &Affine<G1>, right: &Affine<G2>) -> Self {
        if left.is_identity() || right.is_identity() {
            return Self::one();
        }
        // SAFETY: blst reads two points and fills one element.
        Self(unsafe { filled_by(|out| blst_miller_loop(out, right.raw(), left.raw())) })
    }

    pub fn prepared(left: &Affine<G1>, right: &Lines) -> Self {
        if left.is_identity() {
            return Self::one();
        }
        // SAFETY: blst reads 68 lines and one point, and fills one element.
        Self(unsafe { filled_by(|out| blst_miller_loop_lines(out, right.0.as_ptr(), left.raw())) })
    }

    fn one() -> Self {
        // SAFETY: blst points to a constant.
        Self(unsafe { *blst_fp12_one() })
    }

    pub fn over(self, mut divisor: Self) -> Self {
        // The final exponentiation turns the conjugate into the inverse.
        for coefficient in &mut divisor.0.fp6[1].fp2 {
            *coefficient = coefficient.negate_if(true);
        }
        Self(self.0 * divisor.0)
    }

    pub fn is_one(&self) -> bool {
        // SAFETY: blst reads one element.
        unsafe { blst_fp12_is_one(&self.0.final_exp()) }
    }

    /// The product's value in GT.
    pub fn encode(&self) -> [u8; 576] {
        self.0.final_exp().to_bendian()
    }
}

/// A group for signatures, whose public key W = x·G is in the other.
pub trait SignatureGroup: Group {
    type Other: Group;
    type Key: Send + Sync;

    fn prepare(key: Affine<Self::Other>) -> Self::Key;

    /// Whether `product` is x·`point`, that is, whether e(`point`, W) = e(`product`, G).
    fn is_times_secret(key: &Self::Key, point: &Affine<Self>, product: &Affine<Self>) -> bool;
}

impl SignatureGroup for G1 {
    type Other = G2;
    type Key = Lines;

    fn prepare(key: Affine<G2>) -> Lines {
        Lines::new(&key)
    }

    fn is_times_secret(key: &Lines, point: &Affine<G1>, product: &Affine<G1>) -> bool {
        Miller::prepared(point, key).over(Miller::prepared(product, Lines::of_generator())).is_one()
    }
}

impl SignatureGroup for G2 {
    type Other = G1;
    type Key = Affine<G1>;

    fn prepare(key: Affine<G1>) -> Affine<G1> {
        key
    }

    fn is_times_secret(key: &Affine<G1>, point: &Affine<G2>, product: &Affine<G2>) -> bool {
        Miller::new(key, point).over(Miller::new(&Affine::generator(), product)).is_one()
    }
}

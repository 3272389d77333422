//! The instructions in plain Rust, for testing the eight-lane code on any processor.
#![deny(unsafe_code)]

use core::array::from_fn;

use super::Instructions;
use crate::backend::secret_mask;
use crate::field::{Mask, Row, lanes_where};

#[derive(Clone, Copy)]
pub struct Model;

type Register = [u64; 8];

/// Defines methods that combine two registers lane by lane.
macro_rules! lanewise {
    ($($method:ident: $operation:expr;)*) => {$(
        #[inline(never)]
        fn $method(self, a: Register, b: Register) -> Register {
            let operation: fn(u64, u64) -> u64 = $operation;
            from_fn(|lane| operation(a[lane], b[lane]))
        }
    )*};
}

/// The processor drops bits above 52 silently, which is never what the arithmetic wants.
fn product_52(a: u64, b: u64) -> u128 {
    debug_assert!((a | b) >> 52 == 0, "an operand has more than 52 bits");
    u128::from(a) * u128::from(b)
}

impl Instructions for Model {
    type Register = Register;

    #[inline(never)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn set(self, lanes: Register) -> Register {
        lanes
    }

    #[inline(never)]
    fn join(self, low: &Row, high: &Row) -> Register {
        from_fn(|lane| u64::from_le_bytes([low, high][lane / 4].as_chunks().0[lane % 4]))
    }

    #[inline(never)]
    fn split(self, a: Register) -> [Row; 2] {
        from_fn(|half| from_fn(|byte| a[4 * half + byte / 8].to_le_bytes()[byte % 8]))
    }

    lanewise! {
        add: u64::wrapping_add;
        sub: u64::wrapping_sub;
        and: |a, b| a & b;
        or: |a, b| a | b;
        xor: |a, b| a ^ b;
        shl: |a, b| a << b;
        shr: |a, b| a >> b;
        rotate_right: |a, b| a.rotate_right(b as u32);
        mul_32: |a, b| u64::from(a as u32) * u64::from(b as u32);
    }

    #[inline(never)]
    fn madd_low(self, sum: Register, a: Register, b: Register) -> Register {
        from_fn(|lane| sum[lane].wrapping_add(product_52(a[lane], b[lane]) as u64 & ((1 << 52) - 1)))
    }

    #[inline(never)]
    fn madd_high(self, sum: Register, a: Register, b: Register) -> Register {
        from_fn(|lane| sum[lane].wrapping_add((product_52(a[lane], b[lane]) >> 52) as u64))
    }

    #[inline(never)]
    fn equal_lanes(self, a: Register, b: Register) -> Mask {
        lanes_where(8, |lane| a[lane] == b[lane])
    }

    #[inline(never)]
    fn blend(self, mask: Mask, a: Register, b: Register) -> Register {
        from_fn(|lane| a[lane] ^ (secret_mask((mask >> lane).into()) & (a[lane] ^ b[lane])))
    }

    #[inline(never)]
    fn permute(self, a: Register, indices: Register, b: Register) -> Register {
        indices.map(|index| [a, b][index as usize / 8][index as usize % 8])
    }

    #[inline(never)]
    fn permute_bytes(self, a: Register, indices: Register) -> Register {
        from_fn(|lane| {
            let byte = |index: u8| a[lane / 2 * 2 + usize::from(index / 8)].to_le_bytes()[usize::from(index % 8)];
            u64::from_le_bytes(indices[lane].to_le_bytes().map(byte))
        })
    }
}

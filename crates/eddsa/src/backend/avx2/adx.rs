//! One element modulo 2^255 - 19 as any 256-bit integer, multiplied with MULX and the two carry chains of ADX.
//!
//! 2^256 = 38, so whatever overflows the fourth word comes back 38-fold. No operation has bounds to keep.

use core::arch::asm;
use core::ops::{Add, Sub};

use super::Avx2;
use crate::backend::secret_mask;
use crate::curve::Edwards25519;
use crate::field::{Bytes, Field, Lanewise, MAX_LANES, Mask};

/// Little-endian words. Made only from an [`Avx2`], which proves BMI2 and ADX.
#[derive(Clone, Copy)]
pub struct Saturated([u64; 4]);

/// Adds `rdx` times the four words at `{b}` to the first four registers, and starts the fifth.
macro_rules! add_row {
    ($z0:literal $z1:literal $z2:literal $z3:literal $z4:literal) => {
        concat!(
            "xor {low:e}, {low:e}\n",
            "mulx {high}, {low}, [{b}]\n      adcx {",
            $z0,
            "}, {low}\n adox {",
            $z1,
            "}, {high}\n",
            "mulx {high}, {low}, [{b} + 8]\n  adcx {",
            $z1,
            "}, {low}\n adox {",
            $z2,
            "}, {high}\n",
            "mulx {high}, {low}, [{b} + 16]\n adcx {",
            $z2,
            "}, {low}\n adox {",
            $z3,
            "}, {high}\n",
            "mulx {",
            $z4,
            "}, {low}, [{b} + 24]\n adcx {",
            $z3,
            "}, {low}\n",
            "mov {low:e}, 0\n adox {",
            $z4,
            "}, {low}\n adcx {",
            $z4,
            "}, {low}\n",
        )
    };
}

/// Folds `z4` to `z7` onto `z0` to `z3`, then what lies above bit 255 (less than 80) 19-fold, which cannot carry out.
macro_rules! fold {
    () => {
        "mov edx, 38
        xor {low:e}, {low:e}
        mulx {high}, {low}, {z4}\n adcx {z0}, {low}\n adox {z1}, {high}
        mulx {high}, {low}, {z5}\n adcx {z1}, {low}\n adox {z2}, {high}
        mulx {high}, {low}, {z6}\n adcx {z2}, {low}\n adox {z3}, {high}
        mulx {z4}, {low}, {z7}\n adcx {z3}, {low}
        mov {low:e}, 0\n adox {z4}, {low}\n adcx {z4}, {low}
        add {z4}, {z4}\n btr {z3}, 63\n adc {z4}, {low}
        imul {z4}, {z4}, 19
        add {z0}, {z4}\n adc {z1}, {low}\n adc {z2}, {low}\n adc {z3}, {low}"
    };
}

/// A sum or a difference. After the first wrap, a second leaves the low word too far from its limit to carry.
macro_rules! wrapping {
    ($first:literal, $next:literal, $a:expr, $b:expr) => {{
        let (Saturated([mut z0, mut z1, mut z2, mut z3]), Saturated([b0, b1, b2, b3])) = ($a, $b);
        // SAFETY: the assembly touches no memory and writes only its outputs.
        unsafe {
            asm!(
                concat!($first, " {z0}, {b0}\n", $next, " {z1}, {b1}\n", $next, " {z2}, {b2}\n", $next, " {z3}, {b3}"),
                "sbb {b0}, {b0}\n and {b0:e}, 38",
                concat!($first, " {z0}, {b0}\n", $next, " {z1}, 0\n", $next, " {z2}, 0\n", $next, " {z3}, 0"),
                "sbb {b0}, {b0}\n and {b0:e}, 38",
                concat!($first, " {z0}, {b0}"),
                z0 = inout(reg) z0, z1 = inout(reg) z1, z2 = inout(reg) z2, z3 = inout(reg) z3,
                b0 = inout(reg) b0 => _, b1 = in(reg) b1, b2 = in(reg) b2, b3 = in(reg) b3,
                options(pure, nomem, nostack),
            );
        }
        Saturated([z0, z1, z2, z3])
    }};
}

impl Add for Saturated {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        wrapping!("add", "adc", self, other)
    }
}

impl Sub for Saturated {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        wrapping!("sub", "sbb", self, other)
    }
}

impl Saturated {
    const LOW_63: u64 = u64::MAX >> 1;

    /// The least non-negative residue.
    #[inline(always)]
    fn canonical(&self) -> [u64; 4] {
        let without_top = |[w0, w1, w2, w3]: [u64; 4]| Self([w0, w1, w2, w3 & Self::LOW_63]);
        let top_as_19 = |words: [u64; 4]| Self([secret_mask(words[3] >> 63) & 19, 0, 0, 0]);
        // Below 2^255 + 19, and so p or more just when 19 more reach bit 255.
        let value = without_top(self.0) + top_as_19(self.0);
        without_top((value + top_as_19((value + Self([19, 0, 0, 0])).0)).0).0
    }
}

impl Field for Saturated {
    type Curve = Edwards25519;
    type Wide = Self;
    const LANES: usize = 1;

    #[inline(always)]
    fn load<'a>(_: Avx2, bytes_of_lane: impl Fn(usize) -> &'a [u8]) -> Self {
        let word = |i: usize| u64::from_le_bytes(bytes_of_lane(0).as_chunks().0[i]);
        Self([word(0), word(1), word(2), word(3) & Self::LOW_63])
    }

    #[inline(always)]
    fn to_bytes(&self) -> [Bytes; MAX_LANES] {
        let mut bytes = [[0; 64]; MAX_LANES];
        for (bytes, word) in bytes[0].as_chunks_mut().0.iter_mut().zip(self.canonical()) {
            *bytes = word.to_le_bytes();
        }
        bytes
    }

    #[inline(always)]
    fn zero_lanes(&self) -> Mask {
        let [w0, w1, w2, w3] = self.canonical();
        Mask::from(w0 | w1 | w2 | w3 == 0)
    }

    #[inline(always)]
    fn odd_lanes(&self) -> Mask {
        self.canonical()[0] as Mask & 1
    }

    #[inline(always)]
    fn widen(&self) -> Self {
        *self
    }

    #[inline(always)]
    fn reduce(wide: Self) -> Self {
        wide
    }

    #[inline(always)]
    fn mul_wide(&self, other: &Self) -> Self {
        let (z0, z1, z2, z3);
        // SAFETY: `self` proves BMI2 and ADX. The assembly reads both operands' words and writes only its outputs.
        unsafe {
            asm!(
                "mov rdx, [{z7}]",
                "mulx {z1}, {z0}, [{b}]",
                "mulx {z2}, {low}, [{b} + 8]\n  add {z1}, {low}",
                "mulx {z3}, {low}, [{b} + 16]\n adc {z2}, {low}",
                "mulx {z4}, {low}, [{b} + 24]\n adc {z3}, {low}\n adc {z4}, 0",
                "mov rdx, [{z7} + 8]", add_row!("z1" "z2" "z3" "z4" "z5"),
                "mov rdx, [{z7} + 16]", add_row!("z2" "z3" "z4" "z5" "z6"),
                "mov rdx, [{z7} + 24]", add_row!("z3" "z4" "z5" "z6" "z7"),
                fold!(),
                z7 = inout(reg) &raw const self.0 => _, b = in(reg) &raw const other.0,
                z0 = out(reg) z0, z1 = out(reg) z1, z2 = out(reg) z2, z3 = out(reg) z3,
                z4 = out(reg) _, z5 = out(reg) _, z6 = out(reg) _, low = out(reg) _, high = out(reg) _, out("rdx") _,
                options(pure, readonly, nostack),
            );
        }
        Self([z0, z1, z2, z3])
    }

    /// The six products of different words, then one pass that doubles them and adds the four squares.
    #[inline(always)]
    fn square_wide(&self) -> Self {
        let (z0, z1, z2, z3);
        // SAFETY: `self` proves BMI2 and ADX. The assembly touches no memory and writes only its outputs.
        unsafe {
            asm!(
                // Word 0 starts in rdx, and words 1 to 3 in a1, a2 and z7. Word 0's square is set aside in z0 and high.
                "mulx {z2}, {z1}, {a1}",
                "mulx {z3}, {low}, {a2}\n add {z2}, {low}",
                "mulx {z4}, {low}, {z7}\n adc {z3}, {low}",
                "mulx {high}, {z0}, rdx",
                "mov rdx, {z7}",
                "mulx {z5}, {low}, {a1}\n adc {z4}, {low}",
                "mulx {z6}, {low}, {a2}\n adc {z5}, {low}\n adc {z6}, 0",
                "mov rdx, {a1}",
                "mulx {a1}, {low}, {a2}\n add {z3}, {low}\n adc {z4}, {a1}\n adc {z5}, 0\n adc {z6}, 0",
                "xor {a1:e}, {a1:e}",
                "adcx {z1}, {z1}\n adox {z1}, {high}",
                "mulx {high}, {low}, rdx",
                "adcx {z2}, {z2}\n adox {z2}, {low}\n adcx {z3}, {z3}\n adox {z3}, {high}",
                "mov rdx, {a2}\n mulx {high}, {low}, rdx",
                "adcx {z4}, {z4}\n adox {z4}, {low}\n adcx {z5}, {z5}\n adox {z5}, {high}",
                "mov rdx, {z7}\n mulx {z7}, {low}, rdx",
                "adcx {z6}, {z6}\n adox {z6}, {low}\n adcx {z7}, {a1}\n adox {z7}, {a1}",
                fold!(),
                inout("rdx") self.0[0] => _, a1 = inout(reg) self.0[1] => _, a2 = in(reg) self.0[2],
                z7 = inout(reg) self.0[3] => _,
                z0 = out(reg) z0, z1 = out(reg) z1, z2 = out(reg) z2, z3 = out(reg) z3,
                z4 = out(reg) _, z5 = out(reg) _, z6 = out(reg) _, low = out(reg) _, high = out(reg) _,
                options(pure, nomem, nostack),
            );
        }
        Self([z0, z1, z2, z3])
    }
}

impl Lanewise for Saturated {
    type Cpu = Avx2;
    type Cell = [[u64; 4]; 4];

    #[inline(always)]
    fn cpu(&self) -> Avx2 {
        Avx2(())
    }

    #[inline(always)]
    fn select(&self, other: &Self, mask: Mask) -> Self {
        let (mut words, mask) = (self.0, secret_mask(mask.into()));
        for i in 0..4 {
            words[i] ^= mask & (words[i] ^ other.0[i]);
        }
        Self(words)
    }

    #[inline(always)]
    fn gather<'a>(cpu: Avx2, cell_of_lane: impl Fn(usize) -> &'a Self::Cell) -> [Self; 4] {
        Self::broadcast(cpu, cell_of_lane(0))
    }

    #[inline(always)]
    fn broadcast(_: Avx2, cell: &Self::Cell) -> [Self; 4] {
        cell.map(Self)
    }

    #[inline(always)]
    fn scatter(values: &[Self; 4], cells: &mut [Self::Cell], index_of_lane: impl Fn(usize) -> usize) {
        cells[index_of_lane(0)] = values.map(|value| value.0);
    }
}

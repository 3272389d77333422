//! The compression function of SHA-512 for one stream (FIPS 180-4, section 6.4.2).
//!
//! The rounds are bound by the integer units, so the message schedule runs beside them in the vector units.

use super::Token;
use crate::hash::Sha512Block;

pub fn compress_sha512(state: &mut [u64; 8], blocks: &[Sha512Block]) {
    match Token::active() {
        #[cfg(target_arch = "x86_64")]
        Token::Avx2(cpu) => x86::compress(cpu, state, blocks),
        #[cfg(target_arch = "x86_64")]
        Token::Ifma(cpu) => x86::compress(cpu, state, blocks),
        _ => sha2::block_api::compress512(state, blocks),
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use core::arch::asm;
    use core::arch::x86_64::*;

    use super::Sha512Block;
    use crate::backend::Cpu;
    use crate::backend::avx2::Avx2;
    use crate::backend::ifma::Avx512;
    use crate::hash::SHA512_ROUND_CONSTANTS;

    /// Tokens that prove AVX2, BMI1 and BMI2.
    pub trait Wide: Cpu {}
    impl Wide for Avx2 {}
    impl Wide for Avx512 {}

    /// Where there is AVX-512, the compiler turns the schedule's shifts into rotations.
    pub fn compress(cpu: impl Wide, state: &mut [u64; 8], blocks: &[Sha512Block]) {
        cpu.run(
            #[inline(always)]
            || {
                for block in blocks {
                    // SAFETY: `cpu` proves the features.
                    unsafe { compress_block(state, block) }
                }
            },
        );
    }

    /// # Safety
    ///
    /// The processor must have AVX2, BMI1 and BMI2, here and in the functions below.
    #[inline(always)]
    unsafe fn compress_block(state: &mut [u64; 8], block: &Sha512Block) {
        // SAFETY: the caller vouches for the features. Each load and store covers two words of its own array.
        unsafe {
            let big_endian = _mm_set_epi64x(0x0809_0a0b_0c0d_0e0f, 0x0001_0203_0405_0607);
            let mut schedule = [big_endian; 8];
            for i in 0..8 {
                schedule[i] = _mm_shuffle_epi8(_mm_loadu_si128(block[16 * i..][..16].as_ptr().cast()), big_endian);
            }
            let mut rounds = Rounds { working: *state, b_xor_c: state[1] ^ state[2] };
            // Inputs are stored sixteen rounds before they are read, so that no round waits for one.
            let mut inputs = [0u64; 16];
            macro_rules! store_inputs {
                ($constants:expr, $pair:expr) => {
                    let constants = _mm_loadu_si128($constants[2 * $pair..][..2].as_ptr().cast());
                    _mm_storeu_si128(
                        inputs[2 * $pair..][..2].as_mut_ptr().cast(),
                        _mm_add_epi64(schedule[$pair], constants),
                    );
                };
            }
            macro_rules! sixteen_rounds {
                ($next_constants:expr, $($pair:literal)*) => {$(
                    rounds.one::<{ 2 * $pair }>(&inputs);
                    rounds.one::<{ 2 * $pair + 1 }>(&inputs);
                    if let Some(constants) = $next_constants {
                        schedule[$pair] = next_pair(&schedule, $pair);
                        store_inputs!(constants, $pair);
                    }
                )*};
            }
            let constants = SHA512_ROUND_CONSTANTS.as_chunks::<16>().0;
            for pair in 0..8 {
                store_inputs!(constants[0], pair);
            }
            for next in &constants[1..] {
                sixteen_rounds!(Some(next), 0 1 2 3 4 5 6 7);
            }
            sixteen_rounds!(None::<&[u64; 16]>, 0 1 2 3 4 5 6 7);
            for i in 0..8 {
                state[i] = state[i].wrapping_add(rounds.working[i]);
            }
        }
    }

    /// The two words of the schedule that come sixteen after those at `pair`.
    #[inline(always)]
    unsafe fn next_pair(schedule: &[__m128i; 8], pair: usize) -> __m128i {
        macro_rules! sigma {
            ($words:expr, $first:literal, $second:literal, $shift:literal) => {{
                let first = _mm_or_si128(_mm_srli_epi64::<$first>($words), _mm_slli_epi64::<{ 64 - $first }>($words));
                let second =
                    _mm_or_si128(_mm_srli_epi64::<$second>($words), _mm_slli_epi64::<{ 64 - $second }>($words));
                _mm_xor_si128(_mm_xor_si128(first, second), _mm_srli_epi64::<$shift>($words))
            }};
        }
        // SAFETY: the caller vouches for the features.
        unsafe {
            let far = _mm_alignr_epi8::<8>(schedule[(pair + 1) % 8], schedule[pair]);
            let middle = _mm_alignr_epi8::<8>(schedule[(pair + 5) % 8], schedule[(pair + 4) % 8]);
            let near = schedule[(pair + 7) % 8];
            let sigmas = _mm_add_epi64(sigma!(far, 1, 8, 7), sigma!(near, 19, 61, 6));
            _mm_add_epi64(_mm_add_epi64(schedule[pair], middle), sigmas)
        }
    }

    struct Rounds {
        working: [u64; 8],
        /// Half of the majority function, which the round before has left.
        b_xor_c: u64,
    }

    impl Rounds {
        /// The round in which the variable `a` is `STEP` places before the start of `working`. Left to itself the
        /// compiler would lengthen the chain from one `e` to the next, and take the input out of its vector register.
        /// An input is a schedule word plus its constant.
        #[inline(always)]
        unsafe fn one<const STEP: usize>(&mut self, inputs: &[u64; 16]) {
            let place = |variable: usize| (variable + 16 - STEP) % 8;
            let working = &mut self.working;
            // SAFETY: the caller vouches for the features. The assembly reads one input, and writes only its outputs.
            unsafe {
                asm!(
                    "add {h}, [{inputs} + {offset}]",
                    "rorx {x}, {e}, 14", "rorx {y}, {e}, 18", "xor {x}, {y}",
                    "andn {y}, {e}, {g}", "add {h}, {y}",
                    "rorx {y}, {e}, 41", "xor {x}, {y}",
                    "mov {y}, {f}", "and {y}, {e}", "add {h}, {y}",
                    "add {h}, {x}",
                    "rorx {x}, {a}, 28", "rorx {y}, {a}, 34",
                    "add {d}, {h}",
                    "xor {x}, {y}", "rorx {y}, {a}, 39", "xor {x}, {y}",
                    "mov {y}, {a}", "xor {y}, {b}", "and {majority}, {y}", "xor {majority}, {b}",
                    "add {h}, {majority}", "add {h}, {x}",
                    inputs = in(reg) inputs.as_ptr(), offset = const 8 * (STEP % 16),
                    a = in(reg) working[place(0)], b = in(reg) working[place(1)], d = inout(reg) working[place(3)],
                    e = in(reg) working[place(4)], f = in(reg) working[place(5)], g = in(reg) working[place(6)],
                    h = inout(reg) working[place(7)], majority = inout(reg) self.b_xor_c => _,
                    x = out(reg) _, y = out(reg) self.b_xor_c,
                    options(readonly, nostack),
                );
            }
        }
    }
}

//! Valgrind's client requests on x86-64.
#![allow(unsafe_code)]

const RUNNING_ON_VALGRIND: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MEMCHECK: usize = (b'M' as usize) << 24 | (b'C' as usize) << 16;
const MAKE_MEM_UNDEFINED: usize = MEMCHECK + 1;
const GET_VBITS: usize = MEMCHECK + 8;

pub fn running_on_valgrind() -> bool {
    // SAFETY: the request takes no pointer.
    unsafe { request(RUNNING_ON_VALGRIND, [0; 3]) != 0 }
}

pub fn error_count() -> usize {
    // SAFETY: the request takes no pointer.
    unsafe { request(COUNT_ERRORS, [0; 3]) }
}

/// The values stay as they are.
pub fn mark_undefined(bytes: &mut [u8]) {
    // SAFETY: the request changes only valgrind's own record of these bytes.
    unsafe { request(MAKE_MEM_UNDEFINED, [bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0]) };
}

/// How many of the bytes have an undefined bit.
pub fn undefined_bytes(bytes: &[u8]) -> Option<usize> {
    let mut bits = vec![0u8; bytes.len()];
    let arguments = [bytes.as_ptr().expose_provenance(), bits.as_mut_ptr().expose_provenance(), bytes.len()];
    // SAFETY: the request writes `bytes.len()` bytes to `bits`, which has that many.
    let succeeded = unsafe { request(GET_VBITS, arguments) } == 1;
    succeeded.then(|| bits.iter().filter(|&&byte| byte != 0).count())
}

/// Gives 0 outside valgrind.
///
/// # Safety
///
/// Any memory that the request writes must be valid for that.
unsafe fn request(code: usize, [first, second, third]: [usize; 3]) -> usize {
    let block = [code, first, second, third, 0, 0];
    let mut result = 0;
    // SAFETY: the rotations add up to two full turns and the exchange is with itself, so a processor changes only the
    // flags. Valgrind recognises the sequence, reads the block and answers in rdx; the caller vouches for the rest.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") block.as_ptr(), inout("rdx") result, options(nostack),
        );
    }
    result
}

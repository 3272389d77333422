//! Every length in CL, in bits, from the conditions of the Idemix specification.

/// A message, l_m.
pub const MESSAGE: usize = 256;
/// A challenge, l_H.
pub const CHALLENGE: usize = 256;
/// The statistical margin l_∅ of a mask, and l_r of the security reduction.
pub const MARGIN: usize = 128;
/// The prime e, l_e. It is 2^(E − 1) plus an offset.
pub const E: usize = 645;
/// That offset, l'_e.
pub const E_OFFSET: usize = 256;
/// How much longer v is than the modulus, l_v − l_n. Its top bit is set.
pub const V_EXTRA: usize = 776;
/// Each round of the key's proof lets a bad key through with probability 1/2.
pub const KEY_ROUNDS: usize = 128;

/// The mask of a secret, and the response that holds both.
///
/// A response is encoded in exactly this many bits, and that is the verifier's bound on it. Mask plus challenge times
/// secret overflows with probability 2^-128, which would only spoil that proof.
pub const fn masked(secret: usize) -> usize {
    secret + CHALLENGE + MARGIN
}

const _: () = {
    // Two responses differ by less than 2^masked, so an extracted message is far below e, and an extracted e is near
    // 2^(E − 1). Without that, (A·R, m + e) or e = 1 would be a forgery.
    assert!(E > MARGIN + CHALLENGE + MESSAGE + 4 && E > MARGIN + CHALLENGE + E_OFFSET + 2);
    assert!(E_OFFSET < E - MARGIN - CHALLENGE - 3);
    assert!(V_EXTRA > MARGIN + CHALLENGE + (MESSAGE + MARGIN + 3));
    // A proof takes e·r from v, with r longer than the modulus by the margin. The result stays positive.
    assert!(V_EXTRA > E + MARGIN);
    // The proof of a well-formed signature needs every difference of two challenges to be prime to e.
    assert!(CHALLENGE < E - 1);
};

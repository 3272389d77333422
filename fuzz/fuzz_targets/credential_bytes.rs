//! The encoded keys, signatures and proofs of every scheme: nothing panics, and nothing verifies once it is changed.
//!
//! The input is a scheme, a part, an offset and the bytes to XOR into that part of an honest sample.

#![no_main]

use std::sync::LazyLock;

use base64::prelude::*;
use tughra_credentials::*;

const MESSAGES: [&str; 7] = ["a", "b", "c", "d", "e", "f", "g"];

type Check = Box<dyn Fn(u8, usize, &[u8]) + Sync + Send>;

fn check<S: Scheme>() -> Check {
    let path = format!("{}/../crates/credentials/samples/{}/issuer.key", env!("CARGO_MANIFEST_DIR"), S::ALGORITHM);
    let file: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let bytes = |name: &str| BASE64_URL_SAFE_NO_PAD.decode(file[name].as_str().unwrap()).unwrap();
    let (public, secret) = (PublicKey::<S>::from_bytes(&bytes("public_key"), 7).unwrap(), bytes("secret_key"));
    let signature = SecretKey::from_bytes(&secret, &public).unwrap().sign(b"", &MESSAGES).unwrap();
    let proof = public.verify(b"", &MESSAGES, &signature).unwrap().prove(&[1], b"n").unwrap();

    Box::new(move |part, offset, change| {
        let honest = [public.as_bytes(), &secret, &signature, &proof][usize::from(part % 4)];
        let mut bytes = honest.to_vec();
        bytes[offset % honest.len()..].iter_mut().zip(change).for_each(|(byte, change)| *byte ^= change);
        let accepted = match part % 4 {
            0 => PublicKey::<S>::from_bytes(&bytes, 7).and_then(|key| key.verify(b"", &MESSAGES, &signature)).is_ok(),
            1 => SecretKey::from_bytes(&bytes, &public).is_ok(),
            2 => public.verify(b"", &MESSAGES, &bytes).is_ok(),
            _ => public.verify_proof(b"", &[(1, "b")], b"n", &bytes).is_ok(),
        };
        assert_eq!(accepted, bytes == honest);
    })
}

/// CL at 3072 bits is the same code as at 2048, and much slower.
static CHECKS: LazyLock<[Check; 6]> = LazyLock::new(|| {
    [check::<Bbs>(), check::<BbsShake256>(), check::<BbsPlus>(), check::<BbsPlusG2>(), check::<Ps>(), check::<Cl2048>()]
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [scheme, part, low, high, change @ ..] = input {
        CHECKS[usize::from(*scheme) % CHECKS.len()](*part, usize::from(u16::from_le_bytes([*low, *high])), change);
    }
});

//! A host program's floating-point settings change no result, and are left as they were.
#![allow(unsafe_code, reason = "the settings are in a register")]

use std::arch::asm;
use std::hint::black_box;

use fastrand::Rng;

use super::api::{self, Rule, SigningKey, Variant, VerifyingKey};
use super::{CURVE, assert_verdicts, records, signature_of};
use crate::support::ordinary;

/// Values of MXCSR: the default, the other three rounding modes, flushing to zero, every exception unmasked, and all
/// of those at once with flags already raised.
const SETTINGS: [u32; 7] = [0x1f80, 0x3f80, 0x5f80, 0x7f80, 0x9fc0, 0x0000, 0xe045];

fn swap_settings(new: u32) -> u32 {
    let mut old = 0u32;
    // SAFETY: no reserved bit is set, and the tests do no floating-point arithmetic of their own.
    unsafe { asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new, options(nostack)) };
    old
}

#[track_caller]
fn under<R>(settings: u32, work: impl Fn() -> R) -> R {
    let own = swap_settings(settings);
    let result = black_box(black_box(&work as &dyn Fn() -> R)());
    assert_eq!(swap_settings(own), settings, "the host's settings were not restored");
    result
}

#[test]
fn single_calls_ignore_the_hosts_settings() {
    let good = ordinary::records(&CURVE, &mut Rng::with_seed(41), 1, &[9]).remove(0);
    let signer = SigningKey::from_seed(&[7; api::SEED_LEN]);
    let signed = signer.sign(b"pay 5");
    for settings in SETTINGS {
        let key = under(settings, || VerifyingKey::try_from(&good.key[..])).unwrap();
        assert_eq!(under(settings, || key.validate()), Ok(()), "{settings:#x}");
        let prepared = under(settings, || key.prepare());
        for case in [&good, &good.spoiled()] {
            let signature = signature_of(case);
            let streamed = || {
                let mut stream = key.verify_stream(Rule::Strict, Variant::Pure, &signature)?;
                stream.update(&case.message);
                stream.finish()
            };
            let verdicts = [
                under(settings, || key.verify(&case.message, &signature)),
                under(settings, || prepared.verify(&case.message, &signature)),
                under(settings, streamed),
            ];
            assert_eq!(verdicts, [case.verdict(Rule::Strict); 3], "{settings:#x}");
        }
        assert_eq!(under(settings, || SigningKey::from_seed(signer.seed()).sign(b"pay 5")), signed);
        assert_eq!(under(settings, || signer.sign_many(&[&b"pay 5"[..]; 5])), [signed; 5]);
    }
}

/// The threads inherit the settings of the one that starts them.
#[test]
fn bulk_calls_ignore_the_hosts_settings() {
    let mut cases = ordinary::records(&CURVE, &mut Rng::with_seed(42), 2, &[4; 130]);
    cases[77] = cases[77].spoiled();
    let cases: Vec<_> = cases.iter().collect();
    let (records, threads) = (records(&cases), 2.try_into().unwrap());
    for settings in SETTINGS {
        assert_verdicts(&cases, Rule::Strict, &under(settings, || api::verify_many(&records, Rule::Strict)));
        let parallel = under(settings, || api::verify_many_parallel(&records, Rule::Strict, threads));
        assert_verdicts(&cases, Rule::Strict, &parallel);
    }
}

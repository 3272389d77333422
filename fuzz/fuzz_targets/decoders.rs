//! Arbitrary bytes as a key, a signature and a message: every way of verifying gives one verdict, with one reason.

#![no_main]
#![forbid(unsafe_code)]

use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::traits::IsIdentity;
use libfuzzer_sys::fuzz_target;
use tughra_eddsa::{Error, Rule, ed448, ed25519};

/// The first byte of an input.
#[derive(Clone, Copy)]
struct Options(u8);

impl Options {
    fn is_ed448(self) -> bool {
        self.0 & 1 != 0
    }

    /// The bytes then flip bits of an honest record. Chance alone would never make a valid signature.
    fn starts_honest(self) -> bool {
        self.0 & 2 != 0
    }

    /// Rare, because building the table takes as long as many verifications.
    fn prepares(self) -> bool {
        self.0 >> 2 & 7 == 7
    }

    /// The records that share the bulk call, since its strategy depends on their number.
    fn neighbours(self) -> usize {
        [0, 0, 1, 2, 3, 7, 16, 70][usize::from(self.0 >> 5)]
    }
}

/// Combines the next bytes of the input, as many as are left, with `bytes`.
fn flip<const N: usize>(input: &mut &[u8], mut bytes: [u8; N]) -> [u8; N] {
    let flips = input.split_off(..N.min(input.len())).unwrap();
    bytes.iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
    bytes
}

macro_rules! check_curve {
    ($name:ident, $curve:ident, $check_key:expr) => {
        fn $name(options: Options, mut input: &[u8]) {
            use $curve::{PUBLIC_KEY_LEN, Record, SEED_LEN, SIGNATURE_LEN, Signature, SigningKey, VerifyingKey};

            assert_eq!(Signature::try_from(input).is_ok(), input.len() == SIGNATURE_LEN);
            assert_eq!(VerifyingKey::try_from(input).err() == Some(Error::KeyLength), input.len() != PUBLIC_KEY_LEN);

            let message = input.get(PUBLIC_KEY_LEN + SIGNATURE_LEN..).unwrap_or_default();
            let signer = SigningKey::from_seed(&[7; SEED_LEN]);
            let honest = (signer.verifying_key().to_bytes(), signer.sign(message).to_bytes());
            let start = if options.starts_honest() { honest } else { ([0; PUBLIC_KEY_LEN], [0; SIGNATURE_LEN]) };
            let key_bytes = flip(&mut input, start.0);
            let signature = Signature::from_bytes(&flip(&mut input, start.1));

            let key = VerifyingKey::from_bytes(&key_bytes);
            let validity = key.as_ref().map(VerifyingKey::validate).map_err(|&error| error);
            $check_key(&key_bytes, validity);
            assert!(key.iter().all(|key| key.to_bytes() == key_bytes));
            let prepared = key.as_ref().ok().filter(|_| options.prepares()).map(VerifyingKey::prepare);

            let mut records = vec![Record::new(&honest.0, message, &honest.1); options.neighbours()];
            let position = message.len() % (records.len() + 1);
            records.insert(position, Record::new(&key_bytes, message, signature.as_bytes()));

            for &rule in Rule::ALL {
                let single = key.clone().and_then(|key| key.verify_with(rule, message, &signature));
                let mut bulk = $curve::verify_many(&records, rule);
                assert_eq!(bulk.remove(position), single, "bulk, {rule}");
                if let Some(prepared) = &prepared {
                    assert_eq!(prepared.verify_with(rule, message, &signature), single, "prepared, {rule}");
                }

                let has_rule = !options.is_ed448() || matches!(rule, Rule::Strict | Rule::Rfc8032);
                let honest_verdict = if has_rule { Ok(()) } else { Err(Error::RuleNotSupported) };
                assert!(bulk.iter().all(|&verdict| verdict == honest_verdict), "neighbours, {rule}");
                if key_bytes == honest.0 && has_rule {
                    assert_eq!(single.is_ok(), signature.to_bytes() == honest.1, "honest key, {rule}");
                }
                // The default rule refuses the keys that validation does, but for those of mixed order.
                if let (Rule::Strict, Ok(validity)) = (rule, validity) {
                    let key_fault = |verdict: Result<(), Error>| {
                        verdict.err().filter(|error| matches!(error, Error::KeyNotCanonical | Error::KeySmallOrder))
                    };
                    assert_eq!(key_fault(single), key_fault(validity));
                }
            }
        }
    };
}

check_curve!(check_ed25519, ed25519, agrees_with_dalek);
check_curve!(check_ed448, ed448, refuses_stray_bits);

/// The outer result is that of decoding a key, and the inner that of validating it.
type Validity = Result<Result<(), Error>, Error>;

fn agrees_with_dalek(key: &[u8; 32], validity: Validity) {
    let point = CompressedEdwardsY(*key).decompress();
    let is_valid = point.map(|point| point.compress().0 == *key && !point.is_identity() && point.is_torsion_free());
    assert_eq!(validity.ok().map(|validity| validity.is_ok()), is_valid);
}

fn refuses_stray_bits(key: &[u8; 57], validity: Validity) {
    assert_eq!(validity == Err(Error::KeyStrayBits), key[56] & 0x7f != 0);
}

fuzz_target!(|input: &[u8]| {
    if let [options, input @ ..] = input {
        let options = Options(*options);
        if options.is_ed448() { check_ed448(options, input) } else { check_ed25519(options, input) }
    }
});

//! Messages that come piece by piece.

use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};

use fastrand::Rng;
use tughra_eddsa::ReadError;

use super::api::{Error, Prehasher, Rule, Variant};
use super::{VARIANTS, prehash, random_key};
use crate::support::{heap, random_bytes};

const LENS: [usize; 9] = [0, 1, 127, 128, 136, 1000, 65_535, 65_536, 140_001];
const TWO_PASS_VARIANTS: [Variant<'_>; 2] = [Variant::Pure, Variant::Context(b"ledger")];

/// Pieces of any size from nothing to several blocks.
fn in_pieces(rng: &mut Rng, mut message: &[u8], mut take: impl FnMut(&[u8])) {
    while !message.is_empty() {
        let most = rng.choice([2, 140, 600]).unwrap();
        take(message.split_off(..rng.usize(..=most.min(message.len()))).unwrap());
    }
}

/// A file that gives short reads and is often interrupted.
struct Unsteady {
    content: Cursor<Vec<u8>>,
    rng: Rng,
    /// What it holds once it has been read to its end.
    later: Option<Vec<u8>>,
    /// Reading fails when it has come to the end this often.
    ends_until_failure: usize,
    seekable: bool,
}

impl Unsteady {
    fn new(content: &[u8]) -> Self {
        let (content, rng) = (Cursor::new(content.to_vec()), Rng::with_seed(19));
        Self { content, rng, later: None, ends_until_failure: usize::MAX, seekable: true }
    }
}

impl Read for Unsteady {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ends_until_failure == 0 {
            return Err(ErrorKind::TimedOut.into());
        }
        if self.rng.u8(..3) == 0 {
            return Err(ErrorKind::Interrupted.into());
        }
        let most = buffer.len().min(self.rng.usize(1..700));
        let len = self.content.read(&mut buffer[..most])?;
        if len == 0 {
            self.ends_until_failure -= 1;
            if let Some(later) = self.later.take() {
                *self.content.get_mut() = later;
            }
        }
        Ok(len)
    }
}

impl Seek for Unsteady {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        if self.seekable { self.content.seek(to) } else { Err(ErrorKind::NotSeekable.into()) }
    }
}

#[test]
fn the_prehasher_gives_the_digest_however_it_is_fed() {
    let mut rng = Rng::with_seed(20);
    for len in LENS {
        let message = random_bytes(&mut rng, len);
        let (mut updated, mut written) = (Prehasher::new(), Prehasher::default());
        in_pieces(&mut rng, &message, |piece| updated.update(piece));
        in_pieces(&mut rng, &message, |piece| written.write_all(piece).unwrap());
        assert_eq!([updated.finish(), written.finish()], [prehash(&message); 2], "{len} bytes");
    }
}

#[test]
fn a_digest_stands_for_its_message() {
    let signer = random_key(&mut Rng::with_seed(21));
    let (key, prepared) = (signer.verifying_key(), signer.verifying_key().prepare());
    for context in [&b""[..], b"ledger"] {
        let signature = signer.sign_digest(context, &prehash(b"pay 5")).unwrap();
        assert_eq!(signer.sign_variant(Variant::Prehash(context), b"pay 5"), Ok(signature));
        for (context, message, expected) in [
            (context, b"pay 5", Ok(())),
            (context, b"pay 6", Err(Error::Mismatch)),
            (b"other", b"pay 5", Err(Error::Mismatch)),
        ] {
            assert_eq!(key.verify_digest(Rule::Strict, context, &prehash(message), &signature), expected);
            assert_eq!(prepared.verify_digest(Rule::Strict, context, &prehash(message), &signature), expected);
        }
    }
}

#[test]
fn a_stream_verifies_in_pieces_of_any_size() {
    let mut rng = Rng::with_seed(22);
    let signer = random_key(&mut rng);
    for variant in VARIANTS {
        for len in LENS {
            let message = random_bytes(&mut rng, len);
            let signature = signer.sign_variant(variant, &message).unwrap();
            let mut stream = signer.verifying_key().verify_stream(Rule::Strict, variant, &signature).unwrap();
            let (first, second) = message.split_at(len / 2);
            in_pieces(&mut rng, first, |piece| stream.update(piece));
            in_pieces(&mut rng, second, |piece| stream.write_all(piece).unwrap());
            assert_eq!(stream.clone().finish(), Ok(()), "{variant:?}, {len} bytes");
            stream.update(&[0]);
            assert_eq!(stream.finish(), Err(Error::Mismatch), "{variant:?}, {len} bytes and one more");
        }
    }
}

#[test]
fn a_reader_is_signed_from_its_position_despite_short_and_interrupted_reads() {
    let mut rng = Rng::with_seed(23);
    let signer = random_key(&mut rng);
    for variant in VARIANTS {
        for (len, start) in LENS.into_iter().zip([0, 5, 200].into_iter().cycle()) {
            let content = random_bytes(&mut rng, start + len);
            let expected = signer.sign_variant(variant, &content[start..]).unwrap();
            let mut unsteady = Unsteady::new(&content);
            unsteady.content.set_position(start as u64);
            let steady = unsteady.content.clone();
            assert_eq!(signer.sign_reader(variant, steady).unwrap(), expected, "{variant:?}, {len} bytes");
            assert_eq!(signer.sign_reader(variant, unsteady).unwrap(), expected, "{variant:?}, {len} bytes");
        }
    }
}

#[test]
fn a_message_that_changes_between_passes_is_not_signed() {
    let mut rng = Rng::with_seed(24);
    let signer = random_key(&mut rng);
    for len in [1, 300, 70_000] {
        let before = random_bytes(&mut rng, len);
        let changed_at = |position: usize| {
            let mut after = before.clone();
            after[position] ^= 1;
            after
        };
        let (grown, shrunk) = ([&before[..], &[0]].concat(), before[..len - 1].to_vec());
        for after in [changed_at(0), changed_at(len / 2), changed_at(len - 1), grown, shrunk, Vec::new()] {
            for variant in TWO_PASS_VARIANTS {
                let result =
                    signer.sign_reader(variant, Unsteady { later: Some(after.clone()), ..Unsteady::new(&before) });
                assert!(matches!(result, Err(ReadError::MessageChanged)), "{variant:?}, {len} bytes: {result:?}");
            }
        }
    }
}

#[test]
fn prehash_reads_once_and_never_seeks() {
    let (signer, variant) = (random_key(&mut Rng::with_seed(25)), Variant::Prehash(b"ledger"));
    let pipe = Unsteady { seekable: false, ends_until_failure: 1, ..Unsteady::new(b"pay 5") };
    assert_eq!(signer.sign_reader(variant, pipe).unwrap(), signer.sign_variant(variant, b"pay 5").unwrap());
}

#[test]
fn a_failure_to_read_or_seek_is_passed_on() {
    let signer = random_key(&mut Rng::with_seed(26));
    let failure = |variant, reader| match signer.sign_reader(variant, reader) {
        Err(ReadError::Io(error)) => error.kind(),
        other => panic!("{variant:?}: {other:?}"),
    };
    let failing_in_pass = |pass: usize| Unsteady { ends_until_failure: pass - 1, ..Unsteady::new(b"pay 5") };
    for variant in VARIANTS {
        assert_eq!(failure(variant, failing_in_pass(1)), ErrorKind::TimedOut);
    }
    for variant in TWO_PASS_VARIANTS {
        assert_eq!(failure(variant, failing_in_pass(2)), ErrorKind::TimedOut);
        assert_eq!(failure(variant, Unsteady { seekable: false, ..Unsteady::new(b"pay 5") }), ErrorKind::NotSeekable);
    }
}

#[test]
fn a_long_message_is_never_held_in_memory() {
    let (signer, message) = (random_key(&mut Rng::with_seed(27)), vec![7; 2 << 20]);
    for variant in [Variant::Pure, Variant::Prehash(b"")] {
        let (verdict, usage) = heap::measure(|| {
            let signature = signer.sign_reader(variant, Cursor::new(&message)).unwrap();
            let mut stream = signer.verifying_key().verify_stream(Rule::Strict, variant, &signature)?;
            message.chunks(4096).for_each(|piece| stream.update(piece));
            stream.finish()
        });
        assert_eq!(verdict, Ok(()));
        assert!(usage.peak < 512 << 10, "{variant:?}: {usage:?}");
    }
}

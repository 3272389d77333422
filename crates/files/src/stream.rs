//! Reading data of any length, while another thread hashes what has been read.

use std::io::{self, Read, Seek, Write};
use std::sync::mpsc;
use std::thread;

use crate::{Error, Result};

/// Less than this is hashed where it was read, without a thread.
const SMALL_BYTES: usize = 1 << 20;
/// Each piece wakes a thread, which is slow in a virtual machine.
const PIECE_BYTES: usize = 4 << 20;
const PIECES: usize = 3;

/// Overwrites the buffer, cuts it short where the data ends, and says whether there may be more.
/// `read_to_end` would zero it each time, which costs as much as the reading.
fn fill(buffer: &mut Vec<u8>, data: &mut dyn Read) -> Result<bool> {
    let mut filled = 0;
    while filled < buffer.len() {
        match data.read(&mut buffer[filled..]) {
            Ok(0) => {
                buffer.truncate(filled);
                return Ok(false);
            }
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(Error::Read(error)),
        }
    }
    Ok(true)
}

/// Gives all the data to `hash`, in order.
pub fn feed(data: &mut dyn Read, mut hash: impl FnMut(&[u8]) + Send) -> Result<()> {
    let mut first = vec![0; SMALL_BYTES];
    let mut has_more = fill(&mut first, data)?;
    hash(&first);
    if !has_more {
        return Ok(());
    }
    let (send_full, full) = mpsc::channel::<Vec<u8>>();
    let (send_empty, empty) = mpsc::channel();
    // Only these buffers go round, which bounds the memory.
    let mut buffers = (0..PIECES).map(|_| vec![0; PIECE_BYTES]).chain(empty);
    thread::scope(move |scope| {
        let hasher = move || {
            for piece in full {
                hash(&piece);
                _ = send_empty.send(piece);
            }
        };
        thread::Builder::new().spawn_scoped(scope, hasher).map_err(Error::Read)?;
        // A closed channel means that the hasher has panicked, which the scope passes on.
        while has_more && let Some(mut piece) = buffers.next() {
            has_more = fill(&mut piece, data)?;
            _ = send_full.send(piece);
        }
        Ok(())
    })
}

/// A copy that can be read twice. It has no name, so nothing is left of it however the process ends.
pub fn spool(data: &mut dyn Read) -> Result<impl Read + Seek + use<>> {
    let mut copy = tempfile::spooled_tempfile(SMALL_BYTES);
    let mut piece = vec![0; PIECE_BYTES];
    loop {
        let has_more = fill(&mut piece, data)?;
        copy.write_all(&piece).map_err(Error::Spool)?;
        if !has_more {
            return copy.seek(io::SeekFrom::Start(0)).map(|_| copy).map_err(Error::Spool);
        }
    }
}

/// SHA-512, which is Ed25519's prehash.
pub fn sha512(data: &mut dyn Read) -> Result<[u8; 64]> {
    let mut hash = tughra_eddsa::ed25519::Prehasher::new();
    feed(data, |piece| hash.update(piece))?;
    Ok(hash.finish())
}

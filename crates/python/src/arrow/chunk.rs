//! The cells of one Arrow array, read in place.

use std::slice;

use super::abi::Array;
use crate::column::Cell;

/// How values lie in an array's buffers, after the first, which is the validity bitmap.
#[derive(Clone, Copy)]
pub enum Layout {
    Null,
    /// Values of this many bytes, end to end.
    Fixed(usize),
    /// Offsets of this many bytes, then the data.
    Offsets(usize),
    /// Views, any number of data buffers, then the sizes of those.
    Views,
}

const VIEW_BYTES: usize = 16;
const MAX_INLINE_BYTES: usize = 12;

/// An array's buffers as slices, so that a damaged offset or index is a null and never a wild read.
#[derive(Default)]
pub struct Chunk<'a> {
    pub len: usize,
    /// The place in the buffers of the first row.
    offset: usize,
    /// Empty if no row is null.
    validity: &'a [u8],
    /// Values, offsets or views. Absent for the null type.
    entries: Option<(Layout, &'a [u8])>,
    data: Vec<&'a [u8]>,
}

impl<'a> Chunk<'a> {
    /// Gives nothing if the counts cannot be those of such an array.
    ///
    /// # Safety
    ///
    /// The array has this layout, and its buffers are as long as its length, last offset and sizes imply. The
    /// interface gives no way to check that.
    pub unsafe fn new(array: &'a Array, layout: Layout) -> Option<Self> {
        let (len, offset) = (usize::try_from(array.length).ok()?, usize::try_from(array.offset).ok()?);
        let (end, count) = (offset.checked_add(len)?, usize::try_from(array.n_buffers).ok()?);
        let entry_bytes = match (layout, count) {
            _ if len == 0 => return Some(Self::default()),
            (Layout::Null, _) => return Some(Self { len, ..Self::default() }),
            (Layout::Fixed(width), 2) => end.checked_mul(width)?,
            (Layout::Offsets(width), 3) => end.checked_add(1)?.checked_mul(width)?,
            (Layout::Views, 3..) => end.checked_mul(VIEW_BYTES)?,
            _ => return None,
        };
        // SAFETY: `buffers` has `n_buffers` pointers.
        let pointers = unsafe { borrow(array.buffers, count)? };
        // SAFETY: each call below asks for a length that the layout prescribes, and the array outlives the slices.
        let buffer = |index: usize, bytes: usize| unsafe { borrow(pointers[index], bytes) };

        let has_nulls = array.null_count != 0 && !pointers[0].is_null();
        let validity = buffer(0, if has_nulls { end.div_ceil(8) } else { 0 })?;
        let entries = buffer(1, entry_bytes)?;
        let data = match layout {
            Layout::Offsets(width) => vec![buffer(2, signed(entries, width, end)?)?],
            Layout::Views => {
                let sizes = buffer(count - 1, (count - 3) * 8)?;
                (0..count - 3).map(|index| buffer(2 + index, signed(sizes, 8, index)?)).collect::<Option<_>>()?
            }
            _ => Vec::new(),
        };
        Some(Self { len, offset, validity, entries: Some((layout, entries)), data })
    }

    pub fn cell(&self, row: usize) -> Cell<'a> {
        let at = (row < self.len).then(|| self.offset + row)?;
        if self.validity.get(at / 8).is_some_and(|byte| byte >> (at % 8) & 1 == 0) {
            return None;
        }
        match self.entries? {
            (Layout::Null, _) => None,
            (Layout::Fixed(width), values) => values.get(at * width..)?.get(..width),
            (Layout::Offsets(width), offsets) => {
                self.data[0].get(signed(offsets, width, at)?..signed(offsets, width, at + 1)?)
            }
            (Layout::Views, views) => {
                // The length, then the bytes themselves or else a prefix, a buffer and a place in it.
                let view = views.get(at * VIEW_BYTES..)?;
                match signed(view, 4, 0)? {
                    len @ ..=MAX_INLINE_BYTES => view.get(4..4 + len),
                    len => self.data.get(signed(view, 4, 2)?)?.get(signed(view, 4, 3)?..)?.get(..len),
                }
            }
        }
    }
}

/// One of the integers of 4 or 8 bytes in a buffer, which need not be aligned. Nothing if it is negative.
fn signed(buffer: &[u8], width: usize, index: usize) -> Option<usize> {
    let bytes = buffer.get(index * width..)?;
    match width {
        4 => i32::from_ne_bytes(*bytes.first_chunk()?).try_into().ok(),
        _ => i64::from_ne_bytes(*bytes.first_chunk()?).try_into().ok(),
    }
}

/// An empty buffer may have any pointer, even null.
///
/// # Safety
///
/// A pointer that is not null leads to `count` items, which last for `'a`.
unsafe fn borrow<'a, T>(pointer: *const T, count: usize) -> Option<&'a [T]> {
    if count == 0 {
        return Some(&[]);
    }
    let is_possible = !pointer.is_null() && pointer.is_aligned() && std::alloc::Layout::array::<T>(count).is_ok();
    // SAFETY: the caller's promise, and the checks above.
    is_possible.then(|| unsafe { slice::from_raw_parts(pointer, count) })
}

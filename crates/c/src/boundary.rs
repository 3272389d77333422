//! What every call does with pointers and panics.

use std::alloc::Layout;
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice};

use crate::status::{
    Failure, TUGHRA_ERROR_INTERNAL, TUGHRA_ERROR_OUTPUT_LENGTH, TUGHRA_ERROR_POINTER, TUGHRA_OK, tughra_status,
};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) fn status(outcome: Outcome) -> tughra_status {
    outcome.map_or_else(|failure| failure.0, |()| TUGHRA_OK)
}

/// Keys are immutable, so a panic leaves nothing half changed.
pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> tughra_status {
    panic::catch_unwind(AssertUnwindSafe(call)).map_or(TUGHRA_ERROR_INTERNAL, status)
}

/// All that can be checked of a pointer to `count` items. With none, any pointer will do.
pub(crate) fn check<T>(pointer: *const T, count: usize) -> Outcome {
    let fits = Layout::array::<T>(count).is_ok_and(|layout| pointer.addr().checked_add(layout.size()).is_some());
    if count == 0 || (!pointer.is_null() && pointer.is_aligned() && fits) {
        Ok(())
    } else {
        Err(TUGHRA_ERROR_POINTER.into())
    }
}

/// # Safety
///
/// A pointer that passes [`check`] leads to `count` items, which do not change for `'a`.
pub(crate) unsafe fn input<'a, T>(pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    check(pointer, count)?;
    // SAFETY: the caller's promise.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(pointer, count) } })
}

/// # Safety
///
/// As for [`input`], with one item.
pub(crate) unsafe fn object<'a, T>(pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: the caller's promise.
    Ok(&unsafe { input(pointer, 1) }?[0])
}

/// Copies out a finished result. No reference to the buffer is made, so it may be uninitialised or overlap an input.
///
/// # Safety
///
/// A pointer that passes [`check`] leads to room for `count` items.
pub(crate) unsafe fn output<T: Copy>(result: &[T], pointer: *mut T, count: usize) -> Outcome {
    check(pointer, count)?;
    if count != result.len() {
        return Err(TUGHRA_ERROR_OUTPUT_LENGTH.into());
    } else if count > 0 {
        // SAFETY: the caller's promise.
        unsafe { ptr::copy(result.as_ptr(), pointer, count) };
    }
    Ok(())
}

/// Stores a new object, or null if it could not be made.
///
/// # Safety
///
/// As for [`output`], with one item.
pub(crate) unsafe fn create<T>(slot: *mut *mut T, make: impl FnOnce() -> Outcome<T>) -> tughra_status {
    if let Err(failure) = check(slot, 1) {
        return failure.0;
    }
    let mut made = ptr::null_mut();
    let status = guard(|| make().map(|value| made = Box::into_raw(Box::new(value))));
    // SAFETY: the caller's promise.
    unsafe { slot.write(made) };
    status
}

/// # Safety
///
/// The pointer is null, or came from [`create`] and is not used again.
pub(crate) unsafe fn destroy<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller's promise.
        drop(unsafe { Box::from_raw(pointer) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_null_object() {
        assert_eq!(guard(|| panic!("a bug")), TUGHRA_ERROR_INTERNAL);
        let mut slot = ptr::dangling_mut::<u8>();
        // SAFETY: the slot is a live pointer.
        assert_eq!(unsafe { create(&mut slot, || panic!("a bug")) }, TUGHRA_ERROR_INTERNAL);
        assert!(slot.is_null());
    }
}

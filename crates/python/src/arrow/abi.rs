//! The structs of <https://arrow.apache.org/docs/format/CDataInterface.html> and its stream interface.
//!
//! A value owns what it points to, and releases that when dropped. Without a `release` it is empty.

use std::ffi::{c_char, c_int, c_void};

#[repr(C)]
#[derive(Default)]
pub struct Schema {
    pub format: *const c_char,
    pub name: *const c_char,
    pub metadata: *const c_char,
    pub flags: i64,
    pub n_children: i64,
    pub children: *mut *mut Schema,
    pub dictionary: *mut Schema,
    pub release: Option<unsafe extern "C" fn(*mut Schema)>,
    pub private_data: *mut c_void,
}

#[repr(C)]
#[derive(Default)]
pub struct Array {
    pub length: i64,
    pub null_count: i64,
    pub offset: i64,
    pub n_buffers: i64,
    pub n_children: i64,
    pub buffers: *const *const u8,
    pub children: *mut *mut Array,
    pub dictionary: *mut Array,
    pub release: Option<unsafe extern "C" fn(*mut Array)>,
    pub private_data: *mut c_void,
}

#[repr(C)]
#[derive(Default)]
pub struct Stream {
    pub get_schema: Option<unsafe extern "C" fn(*mut Stream, *mut Schema) -> c_int>,
    pub get_next: Option<unsafe extern "C" fn(*mut Stream, *mut Array) -> c_int>,
    pub get_last_error: Option<unsafe extern "C" fn(*mut Stream) -> *const c_char>,
    pub release: Option<unsafe extern "C" fn(*mut Stream)>,
    pub private_data: *mut c_void,
}

/// One of the three structs.
pub trait Owned: Default {
    /// The name of a capsule that holds one.
    const CAPSULE: &std::ffi::CStr;

    fn is_empty(&self) -> bool;
}

macro_rules! owned {
    ($($kind:ident in $capsule:literal),*) => {$(
        impl Owned for $kind {
            const CAPSULE: &std::ffi::CStr = $capsule;

            fn is_empty(&self) -> bool {
                self.release.is_none()
            }
        }

        impl Drop for $kind {
            fn drop(&mut self) {
                if let Some(release) = self.release {
                    // SAFETY: this is the one owner, and it releases once.
                    unsafe { release(self) }
                }
            }
        }

        // SAFETY: the interface ties nothing to a thread.
        unsafe impl Send for $kind {}
    )*};
}
owned!(Schema in c"arrow_schema", Array in c"arrow_array", Stream in c"arrow_array_stream");

// SAFETY: through a shared reference an array is only read, and the interface makes its data immutable.
unsafe impl Sync for Array {}

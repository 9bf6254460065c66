//! The host's allocator, for `lua/heap.h`.
#![expect(unsafe_code)]

use std::alloc::{self, Layout};

/// Enough for any of Lua's objects.
const ALIGNMENT: usize = 8;

#[unsafe(no_mangle)]
unsafe extern "C" fn cabinet_allocate(bytes: usize) -> *mut u8 {
    // SAFETY: Lua never asks for no bytes.
    Layout::from_size_align(bytes, ALIGNMENT)
        .map_or(std::ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cabinet_reallocate(block: *mut u8, old_bytes: usize, new_bytes: usize) -> *mut u8 {
    // SAFETY: Lua passes a block with the size that it has, and a new size within its memory limit.
    unsafe { alloc::realloc(block, Layout::from_size_align_unchecked(old_bytes, ALIGNMENT), new_bytes) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cabinet_free(block: *mut u8, bytes: usize) {
    // SAFETY: Lua passes a block with the size that it has.
    unsafe { alloc::dealloc(block, Layout::from_size_align_unchecked(bytes, ALIGNMENT)) }
}

//! Prefetching: asking the processor for memory before it is needed.

/// Prefetches the start of a value, if there is one. It asks for up to two cache lines, since the
/// value may straddle them.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: Option<&T>) {
    let Some(value) = value else { return };
    let start = std::ptr::from_ref(value).cast::<u8>();
    fetch(start);
    if size_of_val(value) > 16 {
        fetch(start.wrapping_add(size_of_val(value).min(65) - 1));
    }
}

/// Stable Rust has no safe prefetch, and a plain load in its place makes the processor wait.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[expect(unsafe_code)]
fn fetch(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: the call is unsafe only because it needs SSE, which every x86-64 processor has. A
    // prefetch changes no memory, and cannot fault whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn fetch(_: *const u8) {}

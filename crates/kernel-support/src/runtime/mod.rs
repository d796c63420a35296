//! The symbols that `cuda_std` and `core` expect someone else to define.

/// Defines functions of libdevice, NVIDIA's library of mathematics, under the names that it gives them.
macro_rules! libdevice {
    ($($name:ident ($($argument:ident: $ty:ty),*) $(-> $returned:ty)? = $body:expr;)*) => {$(
        #[unsafe(export_name = concat!("__nv_", stringify!($name)))]
        unsafe extern "C" fn $name($($argument: $ty),*) $(-> $returned)? {
            $body
        }
    )*};
}

mod bits;
mod math;
pub mod panic;
mod rounded;
mod special;
mod thread;

use core::ffi::c_void;

unsafe extern "C" {
    fn vprintf(format: *const u8, arguments: *const c_void) -> i32;
}

/// Prints `text`, which ends in a zero byte. It goes in as an argument, never as the format, so
/// that a `%` in it prints as itself.
#[inline(never)]
pub fn print(text: &str) {
    assert!(text.ends_with('\0'));
    let arguments = [text.as_ptr()];
    // SAFETY: the format takes one string, and both end in a zero byte.
    unsafe { vprintf(c"%s".as_ptr().cast(), arguments.as_ptr().cast()) };
}

/// rustc defines this only when it links a program, and it links no kernel.
#[rustc_std_internal_symbol]
fn __rust_no_alloc_shim_is_unstable_v2() {}

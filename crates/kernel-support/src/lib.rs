//! What the course adds to `cuda_std`.
//!
//! Kernels use [`safe`], [`warp`], [`half`], [`tensor`], [`hopper`], [`for_types`], [`launch_bounds`]
//! and [`requires!`]. On the host everything compiles, so that editors and clippy work, and nothing runs.
//!
//! The feature `runtime` adds what `cuda_std` expects a compiler to supply. Only the copy that
//! `kernel-builder` makes has it, and all device code can name that copy `kernel_runtime`.

#![no_std]
#![cfg_attr(
    target_os = "cuda",
    allow(internal_features, unused_features),
    feature(
        asm_experimental_arch,
        const_type_name,
        core_intrinsics,
        link_llvm_intrinsics,
        rustc_attrs,
        stdarch_nvptx
    )
)]

/// Inline PTX, which like `asm!` is `unsafe`. On the host it is a panic.
#[cfg(target_os = "cuda")]
#[doc(hidden)]
#[macro_export]
macro_rules! ptx {
    ($($arguments:tt)*) => { ::core::arch::asm!($($arguments)*) };
}

#[cfg(not(target_os = "cuda"))]
#[doc(hidden)]
#[macro_export]
macro_rules! ptx {
    ($($arguments:tt)*) => {
        panic!("this runs only in a kernel")
    };
}

/// The same, with the `unsafe` inside. It is only for the course's own crates.
#[doc(hidden)]
#[macro_export]
macro_rules! __vouched_ptx {
    ($($arguments:tt)*) => {{
        #[allow(unused_unsafe)]
        unsafe { $crate::ptx!($($arguments)*) }
    }};
}

/// What `ptx!` means in the rest of this crate.
macro_rules! ptx {
    ($($arguments:tt)*) => { $crate::__vouched_ptx!($($arguments)*) };
}

/// Declares functions that `kernel-builder` defines, in `ir/builtins.rs`. On the host they panic.
#[doc(hidden)]
#[macro_export]
macro_rules! __builtins {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $returned:ty;)*) => {
        #[cfg(target_os = "cuda")]
        unsafe extern "C" {$(
            #[link_name = concat!($crate::symbol!(builtin_prefix), stringify!($name))]
            safe fn $name($($argument: $ty),*) -> $returned;
        )*}
        $(
            #[cfg(not(target_os = "cuda"))]
            fn $name($(_: $ty),*) -> $returned {
                panic!("this runs only in a kernel")
            }
        )*
    };
}

pub mod half;
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub mod hopper;
#[cfg(all(target_os = "cuda", feature = "runtime"))]
#[doc(hidden)]
pub mod note;
#[cfg(all(target_os = "cuda", feature = "runtime"))]
#[doc(hidden)]
pub mod runtime;
pub mod safe;
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub mod tensor;
pub mod warp;

#[doc(hidden)]
pub use kernel_abi::symbol;
#[doc(hidden)]
pub use kernel_macros::{address_space, kernel, kernel_on_host};
pub use kernel_macros::{for_types, launch_bounds};

/// Asks for the 128-byte line that holds `address` to be brought into the L2 cache, and does not wait.
/// It is only a hint, and changes no result.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub fn prefetch<T>(address: *const T) {
    ptx!("prefetch.L2 [{}];", in(reg64) address.addr(), options(readonly, nostack));
}

/// Names the oldest GPU architecture that this module's kernels run on: `requires!(sm_80);`.
///
/// Without it a module targets `sm_70`.
#[macro_export]
macro_rules! requires {
    ($architecture:ident) => {
        #[cfg(target_os = "cuda")]
        ::kernel_runtime::note!(word($crate::symbol!(requires)).word(stringify!($architecture)));
    };
}

/// 2 to the power of `x`, in one instruction and right to about 22 bits. Below 2⁻¹²⁶ it gives 0.
#[inline(always)]
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub fn exp2(x: f32) -> f32 {
    let power;
    ptx!("ex2.approx.ftz.f32 {}, {};", out(reg32) power, in(reg32) x, options(nomem, pure, nostack));
    power
}

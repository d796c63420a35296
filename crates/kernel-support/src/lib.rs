//! What the course adds to `cuda_std`.
//!
//! Kernels use [`warp`], [`tensor`], [`hopper`], [`launch_bounds`] and [`requires!`]. The rest is
//! what `cuda_std` expects a compiler to supply. On the host everything compiles, so that editors
//! and clippy work, and nothing runs.

#![no_std]
#![cfg_attr(
    target_os = "cuda",
    allow(internal_features),
    feature(
        asm_experimental_arch,
        const_type_name,
        core_intrinsics,
        link_llvm_intrinsics,
        rustc_attrs,
        stdarch_nvptx
    )
)]

/// Inline PTX. On the host it is a panic.
#[cfg(target_os = "cuda")]
#[doc(hidden)]
#[macro_export]
macro_rules! ptx {
    ($($arguments:tt)*) => { unsafe { ::core::arch::asm!($($arguments)*) } };
}

#[cfg(not(target_os = "cuda"))]
#[doc(hidden)]
#[macro_export]
macro_rules! ptx {
    ($($arguments:tt)*) => {
        panic!("this runs only in a kernel")
    };
}

#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub mod hopper;
#[cfg(target_os = "cuda")]
#[doc(hidden)]
pub mod note;
#[cfg(target_os = "cuda")]
#[doc(hidden)]
pub mod runtime;
#[cfg_attr(not(target_os = "cuda"), allow(unused))]
pub mod tensor;
pub mod warp;

pub use kernel_macros::launch_bounds;
#[doc(hidden)]
pub use kernel_macros::{address_space, kernel};

/// Names the oldest GPU architecture that this module's kernels run on: `requires!(sm_80);`.
///
/// Without it a module targets `sm_70`.
#[macro_export]
macro_rules! requires {
    ($architecture:ident) => {
        #[cfg(target_os = "cuda")]
        $crate::note!(word($crate::note::symbol!(requires)).word(stringify!($architecture)));
    };
}

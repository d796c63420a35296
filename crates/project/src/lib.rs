//! Kernels and the host code that launches them, in one file.
//!
//! `kernel-builder` compiles the module under `#[project::kernels]` for the device. The host
//! compiles the whole file, and this crate's dependencies are what it needs for that.

pub use kernel_macros::kernels;

/// What those kernels see as `cuda_std` on the host.
#[doc(hidden)]
pub use cuda_std;

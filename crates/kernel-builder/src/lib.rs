//! Compiles a Rust file of `cuda_std` kernels to PTX, with rustc's own NVPTX target.
//!
//! This does the job of rust-cuda's `cuda_builder`, and is shaped after it:
//!
//! ```ignore
//! KernelBuilder::new("src/kernels.rs").copy_to("kernels.ptx").build()?;
//! ```
//!
//! `docs/toolchain.md` describes each step and why it is there.

mod adapt;
mod builder;
#[cfg(test)]
mod code;
mod compile;
mod error;
mod fingerprint;
mod ir;
mod launchers;
pub mod one_file;
mod package;
mod paths;
mod process;
mod ptx;
mod released;
mod runtime;
pub mod setup;
pub mod tools;

pub use builder::{Flavour, KernelBuilder, Ptx};
pub use error::{Error, Result};
pub use kernel_abi::header::{Kernel, Parameter, Passing};
pub use launchers::embed;
pub use package::{Package, Status, build_folder, toolchain_stamp};
pub use paths::{course_root, work_dir};

//! Compiles `cuda_std` kernels to PTX, from a file or a crate, with rustc's own NVPTX target.
//!
//! A build script calls one of these:
//!
//! | call | gives |
//! |---|---|
//! | [`build_crate`] | a typed launcher for each kernel of a crate |
//! | [`build_folder`] | the same for each file in a folder |
//! | [`CudaBuilder`] | a file of PTX, as rust-cuda's `cuda_builder` does |
//!
//! `docs/toolchain.md` describes each step and why it is there.

mod adapt;
mod architecture;
mod builder;
mod cargo;
#[cfg(test)]
mod code;
mod compile;
mod cuda_builder;
mod diagnostics;
mod error;
mod file;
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

pub use architecture::NvvmArch;
pub use builder::{Flavour, KernelBuilder, Ptx};
pub use cuda_builder::{CudaBuilder, CudaBuilderError, DebugInfo, EmitOption};
pub use error::{Error, Result};
pub use kernel_abi::header::{Kernel, Parameter, Passing};
pub use launchers::embed;
pub use package::{Package, Status, build_crate, build_folder, toolchain_stamp};
pub use paths::{course_root, work_dir};

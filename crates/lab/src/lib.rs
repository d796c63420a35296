//! The labs, their checker, and `cargo lab`'s commands.
//!
//! This crate depends on no kernel and no lab, so it builds whatever state they are in.

mod built;
pub mod cargo;
mod catalog;
pub mod chapters;
pub mod checker;
pub mod doctor;
mod files;
mod progress;
pub mod project;
pub mod run;
pub mod tutor;

pub use built::{Built, committed_kernels, ensure_tools, refresh_ptx};
pub use catalog::{
    Catalog, EARLIER_SKELETONS, Lab, LabKind, WrongAnswer, all, find, outline, split,
};
pub use checker::Verdict;
pub use kernel_builder::course_root as root;

//! The labs, their checker, and `cargo lab`'s commands.
//!
//! This crate depends on no kernel and no lab, so it builds whatever state they are in.

pub mod bench;
mod built;
pub mod cargo;
mod catalog;
pub mod chapters;
pub mod checker;
pub mod doctor;
mod document;
mod files;
mod par;
mod progress;
pub mod project;
pub mod run;
pub mod tutor;
pub mod variant;

pub use built::{Built, committed_kernels, ensure_tools, refresh_ptx};
pub use catalog::{Catalog, EARLIER_SKELETONS, Grade, Lab, LabKind, all, find, outline, split};
pub use checker::{Pass, Verdict};
pub use document::{Contents, Document};
pub use files::{fingerprint, own_folder};
pub use kernel_builder::course_root as root;
pub use progress::Passes;

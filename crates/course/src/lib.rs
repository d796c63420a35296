//! What all chapters share, so that each `main.rs` can read like a table of contents.

mod chapter;
mod compare;
pub mod experiment;
mod files;
pub mod output;
pub mod recorded;
mod sizing;
pub mod sweep;
mod table;
pub mod timing;

pub use chapter::{
    Args, Chapter, allow_long_kernels, exit_code, expect_a_finding, host_vec, section, simulate,
    traffic, varies,
};
pub use compare::{Mismatch, check_against_cpu, first_mismatch, preview, relative_error};
pub use files::is_same_file;
pub use table::{Table, grouped};

// Programs written against the release look for these here.
#[cfg(feature = "npy")]
#[doc(hidden)]
pub use npy_file as npy;
#[doc(hidden)]
pub use testing;

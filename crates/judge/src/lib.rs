//! What the checks in `solutions/checks/` share, and the `main` of the program that runs one.
//!
//! Every lab needs this crate, so it depends on no kernel and no library.

mod answer;
pub mod cost;
mod expect;
mod inputs;
mod measure;
pub mod parallel;
mod program;
mod replay;
pub mod technique;
mod trial;

pub use answer::{Answer, Case};
pub use bytemuck;
pub use expect::{expect_close, expect_values};
pub use inputs::{LONG, SHAPES, SIZES, random, random_bytes, random_whole};
pub use measure::{Line, Measure, Seen};
pub use program::{Aim, Order, PASSED, Report, Submission, host_lab, kernel_lab, on_each_device};
pub use replay::{FailedCase, SavedLaunch};
pub use testing::checked_simulator;
pub use trial::Trial;
